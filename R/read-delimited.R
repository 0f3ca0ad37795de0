# The one reader of delimited text. It splits a file into cells and settles how numbers are
# written; which rows are titles, header, data or footer is for the caller to say.

max_file_bytes <- 1e9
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

# `problem` and `hint` are cli templates.
abort_file <- function(file, problem, line = NULL, hint = NULL, call = rlang::caller_env(),
                       envir = parent.frame()) {
  place <- paste0(encodeString(file, quote = "\""), if (!is.null(line)) paste0(", line ", line))
  message <- c(paste("Cannot read {file_place}:", problem), i = hint)
  abort_input(message, "file", call, rlang::env(envir, file_place = place))
}

read_bytes <- function(file, call) {
  size <- file.size(file)
  if (is.na(size) || dir.exists(file) || file.access(file, 4) != 0) {
    abort_file(file, "there is no such file, or it may not be read.", call = call)
  }
  if (size == 0) {
    abort_file(file, "the file is empty (0 bytes).", call = call)
  }
  if (size > max_file_bytes) {
    abort_file(file, "it has {size} bytes, and the limit is 1 GB.", call = call)
  }
  readBin(normalizePath(file), "raw", size)
}

text_lines <- function(bytes, file, encoding, call) {
  if (encoding != "UTF-8") {
    bytes <- iconv(list(bytes), encoding, "UTF-8", sub = "\032", toRaw = TRUE)[[1]]
  }
  hint <- "If it is text, save it as UTF-8 or give its {.arg encoding}, such as
           {.val windows-1252} or {.val UTF-16}."
  zero <- grepRaw(as.raw(0), bytes, fixed = TRUE)
  if (length(zero) > 0) {
    abort_file(file, "it is not {encoding} text (see byte {zero}).", hint = hint, call = call)
  }
  connection <- rawConnection(bytes)
  on.exit(close(connection))
  lines <- readLines(connection, warn = FALSE, encoding = "UTF-8")
  # Old instruments end a file with the same character that marks a failed conversion.
  lines <- lines[seq_len(length(lines) - identical(lines[length(lines)], "\032"))]
  invalid <- which(count_byte_cpp(lines, "\032") > 0 | !validUTF8(lines))
  if (length(invalid) > 0) {
    abort_file(file, "it is not {encoding} text.", invalid[1], hint, call)
  }
  c(sub("\ufeff", "", utils::head(lines, 1), fixed = TRUE), lines[-1])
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
  text <- substr(text[unique(round(seq(1, length(text), length.out = 60)))], 1, 400)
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

# Numbers with `decimal` as their mark, and with or without separators of thousands.
number_pattern <- function(decimal, grouped) {
  group <- paste0("[ '\u00a0\u202f", if (grouped) setdiff(c(".", ","), decimal), "]")
  sprintf(
    "^[-+\u2212]?(?:(?:[0-9]+|[1-9][0-9]{0,2}(?:%s[0-9]{3})+)(?:[%s][0-9]*)?|[%s][0-9]+)%s$",
    group, decimal, decimal, "(?:[eE][-+]?[0-9]+)?"
  )
}

# Cells that can be read in only one way decide. "1,234" can be read in two.
find_decimal <- function(sheet, decimal, call) {
  if (!is.null(decimal)) {
    return(list(decimal = decimal, grouped = TRUE, settled = TRUE))
  }
  marked <- grep("[.,]", sheet$cells, perl = TRUE)
  cells <- sheet$cells[marked]
  point <- grepl(number_pattern(".", TRUE), cells, perl = TRUE)
  comma <- grepl(number_pattern(",", TRUE), cells, perl = TRUE)
  votes <- c(sum(point & !comma), sum(comma & !point))
  # Semicolons separate cells where the comma is the decimal mark.
  usual <- if (sheet$sep == ";") "," else "."
  decimal <- if (votes[1] == votes[2]) usual else c(".", ",")[which.max(votes)]
  unsure <- which(point & comma & !grepl(usual, cells, fixed = TRUE))[1]
  if (all(votes == 0) && !is.na(unsure)) {
    line <- sheet$lines[arrayInd(marked[unsure], dim(sheet$cells))[1]]
    abort_ambiguous_mark(sheet$file, cells[unsure], line, call)
  }
  both <- grepl("[.].*,|,.*[.]", cells, perl = TRUE) & if (decimal == ".") point else comma
  list(decimal = decimal, grouped = any(both), settled = any(point | comma))
}

abort_ambiguous_mark <- function(file, cell, line, call) {
  abort_file(
    file, "the mark in {.val {cell}} may separate decimals or thousands.", line,
    "Give the decimal mark: {.code decimal = \".\"} or {.code decimal = \",\"}.", call
  )
}

# Cells of `sheet` as numbers, in the same shape; NA where a cell is blank or not a number.
cells_to_numbers <- function(cells, sheet) {
  valid <- grepl(number_pattern(sheet$decimal, sheet$grouped), cells, perl = TRUE)
  text <- gsub(sprintf("[^-+0-9eE\u2212%s]", sheet$decimal), "", cells[valid], perl = TRUE)
  numbers <- rep(NA_real_, length(cells))
  numbers[valid] <- as.numeric(chartr(",\u2212", ".-", text))
  dim(numbers) <- dim(cells)
  numbers
}

missing_cells <- c("", "NA", "NaN", "nan", "N/A", "n/a", "#N/A")

is_missing_cell <- function(cells) {
  structure(cells %in% missing_cells, dim = dim(cells))
}
