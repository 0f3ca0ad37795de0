# A large table of numbers. Making a string of every cell takes ten times as long as reading it, so
# only the first lines become text, and fread() takes the rest straight from the file as numbers.
# Where the rest is anything but a plain table, the result is NULL and the caller reads all of it as
# text. So a bad cell gives the same error in a file of any size.

large_sheet <- function(source, sep, decimal, encoding) {
  check_file_size(source$file, source$size)
  path <- normalizePath(source$file)
  if (encoding != "UTF-8") {
    path <- withr::local_tempfile()
    writeBin(decode_text(list(all_bytes(source)), encoding, raw = TRUE)[[1]], path)
  }
  first <- first_lines(path)
  if (is.null(first)) {
    return(NULL)
  }
  sheet <- tryCatch(
    delimited_sheet(text_lines(first$bytes, "UTF-8"), source$file, sep, decimal),
    cuvette_error_file = function(error) NULL
  )
  if (is.null(sheet) || !ends_in_table(sheet)) {
    return(NULL)
  }
  rest <- read_numbers(path, sheet, first$count, length(first$bytes), label_columns(sheet))
  shape <- if (!is.null(rest) && is_plain_rest(rest, sheet)) shape_of_rest(rest, sheet, path, first)
  if (!is.null(shape)) with_table_rest(sheet, rest, shape)
}

# list(bytes, count): the whole lines of the first 4 kB and on, down to a row of numbers with two
# lines above it. NULL if the file is too short to gain by it.
first_lines <- function(path) {
  size <- file.size(path)
  for (part in Filter(function(part) 2 * part < size, 2^c(12, 14, 16, 18, 20, 22))) {
    bytes <- read_start(path, part)
    ends <- grepRaw("\n", bytes, fixed = TRUE, all = TRUE)
    count <- max(3, sum(ends <= part / 2))
    if (length(ends) >= count && is_mostly_digits(bytes[ends[count - 1]:ends[count]])) {
      return(list(bytes = bytes[seq_len(ends[count])], count = count))
    }
  }
  NULL
}

is_mostly_digits <- function(bytes) {
  mean(bytes >= charToRaw("0") & bytes <= charToRaw("9")) > 0.2
}

ends_in_table <- function(sheet) {
  last <- nrow(sheet$cells)
  last > 1 && sheet$decimal != sheet$sep && sheet$margin == 0 && sheet$counts[last] > 1 &&
    all(sheet$widths[last - 0:1] == sheet$widths[last])
}

# The columns of a file after `skip` lines of `offset` bytes, as numbers where fread() can make them
# so; NULL if it objects. `format` has the `sep` and the `decimal` mark. Quotation marks stay in the
# cells, since fread() may crash on those that are out of place.
read_numbers <- function(path, format, skip = 0, offset = 0, text_columns = NULL) {
  # fread() passes over zero bytes, which would join the lines around a hole in the file.
  if (has_byte_cpp(enc2native(path), offset, as.raw(0))) {
    return(NULL)
  }
  troubled <- FALSE
  # To leave fread() at a warning would skip its cleaning up.
  table <- withCallingHandlers(
    tryCatch(error = function(error) NULL, fread_table(format$sep,
      file = path, header = FALSE, skip = skip, dec = format$decimal, blank.lines.skip = FALSE,
      quote = "", na.strings = "NA", threads = runtime()$threads,
      colClasses = if (length(text_columns) > 0) list(character = text_columns)
    )),
    warning = function(warning) {
      troubled <<- TRUE
      invokeRestart("muffleWarning")
    }
  )
  table <- unclass(table)
  # fread() takes "#REF!", "#NAME?" and their like for NA.
  failed <- anyNA(table, TRUE) && has_byte_cpp(enc2native(path), offset, charToRaw("!?"))
  if (!troubled && !failed) table
}

# The columns that may hold names. As numbers, the samples "1.10" and "1.1" would be one.
label_columns <- function(sheet) {
  last <- nrow(sheet$cells)
  width <- min(sheet$widths[last], ncol(sheet$cells))
  top <- match(TRUE, sheet$counts >= sheet$counts[last] / 2)
  labels <- lapply(max(1, top - 1):top, function(row) {
    positions <- positions_in_row(sheet, row)$columns
    if (length(positions) > width / 2) {
      c(if (sheet$widths[row] < width) 1, setdiff(seq_len(width), positions))
    } else {
      which(labels_sample(sheet$cells[row, ]))
    }
  })
  intersect(c(unlist(labels), which(is.na(sheet$numbers[last, ]))), seq_len(width))
}

# Whether fread() found the columns of the first lines, and made nothing but numbers and text.
is_plain_rest <- function(rest, sheet) {
  if (length(rest) != sheet$widths[nrow(sheet$cells)] || length(rest[[1]]) == 0) {
    return(FALSE)
  }
  types <- vapply(rest, typeof, "", USE.NAMES = FALSE)
  spare <- unlist(rest[-seq_len(ncol(sheet$cells))], use.names = FALSE)
  # A decimal mark that the first lines did not show has to be chosen from all cells.
  marked <- function() {
    any(types == "double", grepl("[.,]", unlist(rest[types == "character"]), useBytes = TRUE))
  }
  all(
    is.na(unlist(rest[types == "logical"], use.names = FALSE)), !vapply(rest, is.object, NA),
    is.na(spare) | spare == "", sheet$settled || sheet$sep == "," || !marked()
  )
}

# list(rows, lines, widths) of the rows that are not blank. fread() fills up a short line, such as
# a footer, so a gap in the last column calls for a look at the lines themselves.
shape_of_rest <- function(rest, sheet, path, first) {
  last <- rest[[min(length(rest), ncol(sheet$cells))]]
  gaps <- which(is.na(last) | if (is.character(last)) last == "" else FALSE)
  rows <- seq_along(last)
  widths <- rep(length(rest), length(last))
  if (length(gaps) > 0) {
    text <- text_lines(read_start(path, file.size(path)), "UTF-8")[-seq_len(first$count)]
    short <- if (sheet$sep == " ") tidy_spaces(text[gaps]) else text[gaps]
    widths[gaps] <- record_widths(short, sheet$sep)
    rows <- setdiff(rows, gaps[!has_cells(text[gaps], sheet$sep)])
    # At the very end, "NA" is a gap and an empty cell may be a cut, but fread() gives NA for both.
    ending <- rows[rows > max(0, setdiff(rows, gaps))]
    open_end <- any(widths[ending] >= ncol(sheet$cells))
    if (open_end || !has_cells(text[1], sheet$sep) || length(text) < length(last)) {
      return(NULL)
    }
  }
  list(rows = rows, lines = first$count + rows, widths = widths[rows])
}

with_table_rest <- function(sheet, rest, shape) {
  sheet$lines <- c(sheet$lines, shape$lines)
  sheet$widths <- c(sheet$widths, shape$widths)
  sheet$below <- vector("list", ncol(sheet$cells))
  if (length(shape$rows) < length(rest[[1]])) {
    rest <- lapply(rest, `[`, shape$rows)
  }
  rest <- unname(rest)[seq_len(ncol(sheet$cells))]
  rest[lengths(rest) == 0] <- list(rep(NA_real_, length(shape$rows)))
  for (j in which(vapply(rest, is.character, NA))) {
    text <- as_valid_text(decode_text(replace(rest[[j]], is.na(rest[[j]]), "NA"), "UTF-8"))
    # A separator or a line break within quotation marks has cut a cell in two.
    if (any(startsWith(without_quotes(text, sheet$sep), "\""))) {
      return(NULL)
    }
    text <- replace_in_quoted(text, "^\"(.*)\"$", "\\1")
    sheet$below[[j]] <- trim_cells(replace_in_quoted(text, "\"\"", "\""))
    rest[[j]] <- cells_to_numbers(sheet$below[[j]], sheet)
  }
  rest <- lapply(rest, as.double)
  found <- count_numbers_cpp(rest)
  sheet$numbers <- stack_numbers(sheet$numbers, rest)
  sheet$counts <- c(sheet$counts, found$counts)
  # fread() takes "#DIV/0!" and its like for NaN.
  if (!found$odd) sheet
}
