# A sheet is the grid of cells of a text file or a worksheet. It says nothing about which rows are
# titles, header, data or footer. Blank rows, and blank columns at either side, are left out.
#
#   cells     a character matrix, trimmed and unquoted: "" where empty, and NA for a number that
#             was never text. Of a large file it has only the first rows.
#   below     for a large file, the text of each column under those rows; NULL for one of numbers.
#   numbers   a matrix of all rows, or see stack_numbers(); NA where a cell is no number.
#   counts    the numbers in each row.
#   lines     the line of the file on which each row starts.
#   widths    the cells that each row was written with, after the `margin` of blank columns.
#   file, tab, sep   the file, the name of a worksheet, and the separator of text.
#   decimal, grouped, settled   see find_decimal().

# `origin` has the lines, widths, file and separator of the `cells`.
new_sheet <- function(cells, origin, decimal) {
  filled <- is.na(cells) | cells != ""
  rows <- which(rowSums(filled) > 0)
  if (length(rows) == 0) {
    abort_sheet(origin, NULL, "it is empty: all its cells are blank.", class = "no_spectra")
  }
  used <- range(which(colSums(filled) > 0))
  sheet <- origin
  sheet$cells <- cells[rows, used[1]:used[2], drop = FALSE]
  sheet$margin <- used[1] - 1L
  sheet$lines <- origin$lines[rows]
  sheet$widths <- origin$widths[rows] - sheet$margin
  sheet <- c(sheet, find_decimal(sheet, decimal))
  with_numbers(sheet, cells_to_numbers(sheet$cells, sheet))
}

with_numbers <- function(sheet, numbers) {
  sheet$numbers <- numbers
  sheet$counts <- rowSums(!is.na(numbers))
  sheet
}

# The text of the cells at `rows` and `columns`, of which the shorter is recycled.
cell_text <- function(sheet, rows, columns) {
  if (length(rows) == 0 || length(columns) == 0) {
    return(character())
  }
  at <- cbind(rows, columns)
  top <- at[, 1] <= nrow(sheet$cells)
  text <- rep(NA_character_, nrow(at))
  text[top] <- sheet$cells[at[top, , drop = FALSE]]
  for (j in intersect(at[!top, 2], which(lengths(sheet$below) > 0))) {
    here <- !top & at[, 2] == j
    text[here] <- sheet$below[[j]][at[here, 1] - nrow(sheet$cells)]
  }
  typed <- which(is.na(text))
  if (length(typed) == 0) {
    return(text)
  }
  numbers <- numbers_at(sheet, at[typed, 1], at[typed, 2])
  text[typed] <- replace(sprintf("%.15g", numbers), is.na(numbers), "")
  text
}

row_text <- function(sheet, row) {
  cell_text(sheet, row, seq_len(ncol(sheet$numbers)))
}

# A title, which the separator may have cut into cells.
row_words <- function(sheet, row) {
  cells <- row_text(sheet, row)
  paste(cells[cells != ""], collapse = " ")
}

# Text that goes into a result, from the `rows` of the sheet, or all from one row.
returned_text <- function(sheet, text, rows) {
  lost <- which(has_lost_character(text))[1]
  if (!is.na(lost)) {
    abort_sheet(
      sheet, rep_len(rows, length(text))[lost],
      "{.val {shorten(text[lost])}} has a byte that is no character in the encoding.", encoding_hint
    )
  }
  gsub(zero_character, "", text, fixed = TRUE)
}

abort_sheet <- function(sheet, row, problem, hint = NULL, class = NULL, envir = parent.frame()) {
  place <- sheet$lines[row]
  if (!is.null(sheet$tab)) {
    place <- c(paste("sheet", quote_path(sheet$tab)), sprintf("row %.0f", place))
  }
  abort_file(sheet$file, problem, place, hint, class = class, envir = envir)
}

trim_cells <- function(text) {
  text[is.na(text)] <- ""
  untidy <- grep("^[\\h\\v]|[\\h\\v]$", text, perl = TRUE)
  replace(text, untidy, gsub("^[\\h\\v]+|[\\h\\v]+$", "", text[untidy], perl = TRUE))
}
