# The one reader of delimited text. It splits a file into cells; which rows are titles,
# header, data or footer is for the caller to say.

separators <- c("\t", ";", "|", ",", " ")

# Returns a sheet, list(cells, lines, widths, margin, file, sep, decimal, grouped, settled).
#   cells    a character matrix, trimmed and unquoted, "" where empty. Blank rows, and blank
#            columns at either side, are left out.
#   lines    the line of the file on which each row starts.
#   widths   the cells that each row was written with, after the `margin` of blank columns.
#   grouped  whether the other mark separates thousands.
#   settled  whether a cell, or the user, gave the decimal mark.
# The caller's own `sep`, `decimal` and `encoding` arguments are checked here, and named in errors.
read_delimited <- function(file, sep = NULL, decimal = NULL, encoding = "UTF-8",
                           call = rlang::caller_env()) {
  check_text_options(sep, decimal, encoding, call)
  as_sheet(read_records(file, sep, encoding, call), decimal, call)
}

check_text_options <- function(sep, decimal, encoding, call) {
  if (!is.null(sep)) check_choice(sep, separators, call = call)
  if (!is.null(decimal)) check_choice(decimal, c(".", ","), call = call)
  check_string(encoding, call = call)
  if (inherits(try(iconv("", encoding, "UTF-8"), silent = TRUE), "try-error")) {
    abort_argument(encoding, "an encoding such as \"UTF-8\" or \"latin1\"", "encoding", call)
  }
}

# list(text, lines, widths, file, sep): a string for each row that holds anything.
read_records <- function(file, sep, encoding, call, bytes = read_bytes(file, call)) {
  text <- text_lines(bytes, file, encoding, call)
  sep <- sep %||% find_separator(text)
  lines <- which(starts_record(text, sep, file, call))
  if (length(lines) < length(text)) {
    text <- vapply(split(text, findInterval(seq_along(text), lines)), paste, "", collapse = "\n")
  }
  filled <- grepl(paste0("[^\\s\"", sep, "]"), text, perl = TRUE)
  if (!any(filled)) {
    abort_file(file, "the file is empty: all its lines are blank.", call = call)
  }
  text <- unname(text[filled])
  if (sep == " ") {
    text <- gsub("^ | $", "", gsub("[ \t]+", " ", text, perl = TRUE), perl = TRUE)
  }
  # Separators inside quotes count too, so a width is an upper bound.
  widths <- count_byte_cpp(text, sep) + 1L
  list(text = text, lines = lines[filled], widths = widths, file = file, sep = sep)
}

# The separator that leaves most digits in cells that are numbers; failing that, the one in most
# lines. Counting cells would split "400,5;0,12" at its commas.
find_separator <- function(text) {
  text <- substr(text[even_positions(length(text), 60)], 1, 400)
  text <- gsub("\"[^\"]*\"", "q", text, perl = TRUE)
  inner <- gsub("^ +| +$", "", text, perl = TRUE)
  scores <- vapply(separators, function(sep) {
    held <- text[count_byte_cpp(inner, sep) > 0]
    if (length(held) == 0) {
      return(0)
    }
    cells <- unlist(strsplit(held, sep, fixed = TRUE))
    numbers <- cells[grepl("^\\s*[-+]?[0-9.,]*[0-9]([eE][-+]?[0-9]+)?\\s*$", cells, perl = TRUE)]
    digits <- sum(nchar(gsub("[^0-9]", "", numbers, perl = TRUE)))
    # Spaces also stand inside titles, names and notes.
    if (sep == " ") 0.8 * digits else digits + length(held) / 100
  }, 0)
  separators[which.max(scores)]
}

# FALSE for a line that continues a quoted cell.
starts_record <- function(text, sep, file, call) {
  starts <- rep(TRUE, length(text))
  quotes <- count_byte_cpp(text, "\"")
  quoted <- which(quotes > 0)
  if (length(quoted) == 0) {
    return(starts)
  }
  opening <- sprintf("(^|[%s]) *\"", sep)
  closed <- gsub(paste0(opening, "(?:[^\"]++|\"\")*+\""), "\\1q", text[quoted], perl = TRUE)
  odd <- which(quotes %% 2 == 1)
  for (first in quoted[grepl(opening, closed, perl = TRUE)]) {
    if (starts[first]) {
      last <- odd[findInterval(first, odd) + 1]
      if (is.na(last)) {
        abort_file(file, "a quotation mark is never closed.", first, call = call)
      }
      starts[(first + 1):last] <- FALSE
    }
  }
  starts
}

# A data frame with a row for each record. `...` goes to fread().
split_records <- function(records, call, ...) {
  sep <- records$sep
  text <- records$text
  # fread() sizes the table from a sample of lines, so a header of full width goes first.
  width <- max(records$widths, 2)
  if (as.double(width) * length(text) > 1e6 + 50 * sum(nchar(text, "bytes"))) {
    abort_file(records$file, "it is not a table: a few lines are far longer than the rest.",
      records$lines[which.max(nchar(text, "bytes"))],
      call = call
    )
  }
  table <- tryCatch(
    suppressWarnings(data.table::fread(
      text = paste(c(paste0("V", seq_len(width), collapse = sep), text, ""), collapse = "\n"),
      sep = sep, header = TRUE, skip = 0, fill = TRUE, encoding = "UTF-8", data.table = FALSE,
      showProgress = FALSE, nThread = 1, ...
    )),
    error = function(e) if (any(grepl("\"", text, fixed = TRUE))) NULL else stop(e)
  )
  if (NROW(table) != length(text)) {
    abort_file(records$file, "the quotation marks from here on do not enclose whole cells.",
      records$lines[c(grep("\"", text, fixed = TRUE), 1)[1]],
      call = call
    )
  }
  table
}

# A list of character columns as a matrix.
tidy_cells <- function(table) {
  cells <- unlist(table, use.names = FALSE)
  cells[is.na(cells)] <- ""
  untidy <- grep("^[\\h\\v]|[\\h\\v]$|\"\"", cells, perl = TRUE)
  trimmed <- gsub("^[\\h\\v]+|[\\h\\v]+$", "", cells[untidy], perl = TRUE)
  cells[untidy] <- gsub("\"\"", "\"", trimmed, fixed = TRUE)
  matrix(cells, ncol = length(table))
}

as_sheet <- function(records, decimal, call) {
  cells <- tidy_cells(split_records(records, call, colClasses = "character", na.strings = NULL))
  used <- which(colSums(cells != "") > 0)
  if (length(used) == 0) {
    abort_file(records$file, "the file is empty: all its cells are blank.", call = call)
  }
  sheet <- c(list(cells = cells[, min(used):max(used), drop = FALSE]), records[-1])
  sheet$margin <- min(used) - 1L
  sheet$widths <- sheet$widths - sheet$margin
  c(sheet, find_decimal(sheet, decimal, call))
}
