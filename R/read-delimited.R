# Delimited text as a sheet. The separator is chosen here, and fread() splits the cells.

separators <- c("\t", ";", "|", ",", " ")

# A whole file as text, for tables that are not spectra. The caller's own `sep`, `decimal` and
# `encoding` arguments are checked here.
read_delimited <- function(file, sep = NULL, decimal = NULL, encoding = "UTF-8",
                           call = rlang::caller_env()) {
  check_text_options(sep, decimal, encoding, call)
  with_file_call(call = call, {
    source <- with_start_text(open_file(file), encoding)
    check_is_text(source)
    delimited_sheet(text_lines(all_bytes(source), encoding), file, sep, decimal)
  })
}

check_text_options <- function(sep, decimal, encoding, call) {
  if (!is.null(sep)) check_choice(sep, separators, call = call)
  if (!is.null(decimal)) check_choice(decimal, c(".", ","), call = call)
  check_encoding(encoding, call)
}

delimited_sheet <- function(text, file, sep, decimal) {
  sep <- sep %||% find_separator(text)
  lines <- which(starts_record(text, sep, file))
  if (length(lines) < length(text)) {
    text <- vapply(split(text, findInterval(seq_along(text), lines)), paste, "", collapse = "\n")
  }
  filled <- has_cells(text, sep)
  if (!any(filled)) {
    abort_file(file, "the file is empty: all its lines are blank.")
  }
  text <- without_comment_mark(unname(text[filled]), sep)
  if (sep == " ") {
    text <- tidy_spaces(text)
  }
  widths <- record_widths(text, sep)
  if (lacks_corner(text, widths)) {
    text[1] <- paste0("\"\"", sep, text[1])
    widths[1] <- widths[1] + 1L
  }
  origin <- list(lines = lines[filled], widths = widths, file = file, sep = sep)
  new_sheet(split_cells(text, origin), origin, decimal)
}

has_cells <- function(text, sep) {
  grepl(paste0("[^\\s\"", sep, "]"), text, perl = TRUE)
}

record_widths <- function(text, sep) {
  count_byte_cpp(without_quotes(text, sep), sep) + 1L
}

# A whole cell in quotation marks, between any of the characters in `sep`.
quoted_cell <- function(sep) {
  blanks <- if (sep == " ") "" else " *"
  sprintf("(?<![^%s])%s\"(?:[^\"]++|\"\")*+\"%s(?![^%s])", sep, blanks, blanks, sep)
}

replace_in_quoted <- function(text, pattern, replacement) {
  quoted <- which(count_byte_cpp(text, "\"") > 0)
  replace(text, quoted, gsub(pattern, replacement, text[quoted], perl = TRUE))
}

without_quotes <- function(text, sep) {
  replace_in_quoted(text, quoted_cell(sep), "q")
}

# The separator that leaves most digits in cells that are numbers; failing that, the one in most
# lines. Counting cells would split "400,5;0,12" at its commas.
find_separator <- function(text) {
  text <- substr(text[even_positions(length(text), 60)], 1, 400)
  text <- gsub("(?<![^\t;|, ])\"[-+]?[0-9][-+0-9.,eE]*\"", "0", text, perl = TRUE)
  text <- gsub("^ +| +$", "", without_quotes(text, paste(separators, collapse = "")), perl = TRUE)
  any_number <- "^\\s*[-+]?(\\d*|[1-9]\\d{0,2}([.,]\\d{3})+)[.,]?\\d+([eE][-+]?\\d+)?\\s*$"
  scores <- vapply(separators, function(sep) {
    held <- text[count_byte_cpp(text, sep) > 0]
    if (length(held) == 0) {
      return(0)
    }
    cells <- unlist(strsplit(held, sep, fixed = TRUE))
    numbers <- cells[grepl(any_number, cells, perl = TRUE)]
    digits <- sum(nchar(gsub("[^0-9]", "", numbers, perl = TRUE)))
    # Spaces and commas also stand inside titles, names and notes.
    digits * (if (sep %in% c(" ", ",")) 0.8 else 1) + if (sep == " ") 0 else length(held) / 100
  }, 0)
  separators[which.max(scores)]
}

# FALSE for a line that continues a quoted cell.
starts_record <- function(text, sep, file) {
  starts <- rep(TRUE, length(text))
  odd <- which(count_byte_cpp(text, "\"") %% 2 == 1)
  opens <- grepl(sprintf("(^|[%s]) *\"", sep), without_quotes(text[odd], sep), perl = TRUE)
  for (i in which(opens)) {
    if (starts[odd[i]]) {
      if (i == length(odd)) abort_file(file, "a quotation mark is never closed.", odd[i])
      starts[(odd[i] + 1):odd[i + 1]] <- FALSE
    }
  }
  starts
}

# NumPy writes its header as a comment, and Renishaw puts a mark and a spare tab at each name.
without_comment_mark <- function(text, sep) {
  last <- match(FALSE, startsWith(text, "#"), 1) - 1
  if (last == 1 || any(grepl("\\p{L}", text[last], perl = TRUE))) {
    header <- sub(sprintf("^# +(?=[^ %s])", sep), "", text[last], perl = TRUE)
    text[last] <- gsub("\t\t#", "\t#", header, fixed = TRUE)
  }
  text
}

# Runs of blanks are one separator. A unit in brackets stays with the word before it, and so do the
# words of a label in a header whose labels stand further apart.
tidy_spaces <- function(text) {
  text <- gsub("^[ \t]+|[ \t]+$", "", text, perl = TRUE)
  worded <- which(grepl("^[^-+.0-9]", text, perl = TRUE) & count_byte_cpp(text, "\"") == 0)
  spread <- grepl("\t|  ", text[worded]) &
    !grepl("(^|\t|  )[-+.0-9]| [-+]?[0-9]*[.,][0-9]", text[worded])
  words <- "(?<![^ \t])([^ \t]+(?: [^ \t]+)+)"
  with_unit <- "(?<![^ \t])(\\p{L}[^ ]* [(\\[][^)\\]]*[)\\]])(?![^ \t])"
  text[worded[spread]] <- gsub(words, "\"\\1\"", text[worded[spread]], perl = TRUE)
  text[worded[!spread]] <- gsub(with_unit, "\"\\1\"", text[worded[!spread]], perl = TRUE)
  gsub("[ \t]+", " ", text, perl = TRUE)
}

# write.table() leaves out the cell above the row names, which would shift the header.
lacks_corner <- function(text, widths) {
  length(text) > 1 && all(startsWith(text, "\"")) && all(widths[-1] == widths[1] + 1) &&
    !endsWith(text[2], "\"")
}

# A data frame, whatever data.table's options are. `...` gives fread() its input.
fread_table <- function(sep, ..., threads = 1) {
  data.table::fread(...,
    sep = sep, fill = TRUE, encoding = "UTF-8", data.table = FALSE, logical01 = FALSE,
    keepLeadingZeros = TRUE, integer64 = "double", showProgress = FALSE, verbose = FALSE,
    nThread = threads
  )
}

# A character matrix with a row for each of the records in `text`.
split_cells <- function(text, origin) {
  width <- max(origin$widths, 2)
  if (as.double(width) * length(text) > 1e6 + 50 * sum(nchar(text, "bytes"))) {
    abort_sheet(
      origin, which.max(origin$widths),
      "it is not a table: a few lines are far longer than the rest."
    )
  }
  # A mark that encloses no cell, as in 5" pipe, is hidden: fread() may crash in guessing at it.
  text <- replace_in_quoted(text, paste0(quoted_cell(origin$sep), "(*SKIP)(*FAIL)|\""), "\036")
  # fread() sizes the table from a sample of lines, so a line of full width goes first.
  top <- paste(rep("x", width), collapse = origin$sep)
  table <- suppressWarnings(fread_table(origin$sep,
    text = paste(c(top, text, ""), collapse = "\n"), header = TRUE, skip = 0,
    colClasses = "character", na.strings = NULL
  ))
  if (nrow(table) != length(text)) {
    abort_sheet(origin, min(nrow(table) + 1, length(text)), "its lines cannot be split into cells.")
  }
  cells <- replace_in_quoted(trim_cells(unlist(table, use.names = FALSE)), "\"\"", "\"")
  hidden <- which(count_byte_cpp(cells, "\036") > 0)
  matrix(replace(cells, hidden, chartr("\036", "\"", cells[hidden])), length(text))
}
