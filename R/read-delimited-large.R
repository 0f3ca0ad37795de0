# A sheet of delimited text that is mostly numbers. Making a string of every cell would take ten
# times as long as reading it, so fread() converts the bulk of a large table itself.

# As read_delimited(), with the matrix `numbers`. Its `cells` are NA for numbers that were never
# text: use cell_text().
read_number_sheet <- function(records, decimal, call) {
  bulk <- bulk_rows(records)
  sheet <- if (length(bulk) > 0) read_in_two_parts(records, bulk, decimal, call)
  sheet %||% with_numbers(as_sheet(records, decimal, call))
}

with_numbers <- function(sheet) {
  sheet$numbers <- cells_to_numbers(sheet$cells, sheet)
  sheet
}

# Rows of the usual width that hold mostly digits, less a few that show the header and the mark.
bulk_rows <- function(records) {
  usual <- which.max(tabulate(records$widths))
  rows <- which(records$widths == usual & grepl("[0-9]", records$text, perl = TRUE))
  shown <- c(1:3, round(length(rows) * c(0.3, 0.6, 1)))
  if (as.double(usual) * length(rows) > 1000) rows[-shown]
}

# NULL if the few rows do not settle how numbers are written.
read_in_two_parts <- function(records, bulk, decimal, call) {
  by_row <- c("text", "lines", "widths")
  part <- function(rows) replace(records, by_row, lapply(records[by_row], `[`, rows))
  sheet <- tryCatch(as_sheet(part(-bulk), decimal, call), cuvette_error_file = function(e) NULL)
  if (!isTRUE(sheet$settled) || sheet$decimal == sheet$sep || sheet$margin > 0) {
    return(NULL)
  }
  table <- split_records(part(bulk), call,
    dec = sheet$decimal, na.strings = NULL, keepLeadingZeros = TRUE, integer64 = "character",
    colClasses = if (ncol(sheet$cells) > 2) list(character = label_columns(sheet$cells))
  )
  typed <- vapply(table, is.numeric, NA)
  numbers <- matrix(NA_real_, length(records$text), max(ncol(sheet$cells), length(table)))
  numbers[-bulk, seq_len(ncol(sheet$cells))] <- cells_to_numbers(sheet$cells, sheet)
  numbers[bulk, which(typed)] <- as.double(unlist(table[typed], use.names = FALSE))
  cells <- matrix(NA_character_, nrow(numbers), ncol(numbers))
  cells[is.na(numbers)] <- ""
  cells[-bulk, seq_len(ncol(sheet$cells))] <- sheet$cells
  if (!all(typed)) {
    text <- tidy_cells(lapply(table[!typed], as.character))
    cells[bulk, which(!typed)] <- text
    numbers[bulk, which(!typed)] <- cells_to_numbers(text, sheet)
  }
  sheet[c("cells", "numbers", "lines", "widths")] <- c(list(cells, numbers), records[by_row[-1]])
  sheet
}

# The first column, and those beside an axis in the header. As numbers, the samples "1.10" and
# "1.1" would be one.
label_columns <- function(cells) {
  for (row in seq_len(min(nrow(cells), 100))) {
    on_axis <- on_common_axis(cells[row, ])
    if (mean(on_axis) > 0.5) {
      return(union(1, which(!on_axis)))
    }
  }
  1
}

cell_text <- function(sheet, rows, columns) {
  text <- sheet$cells[rows, columns]
  text[is.na(text)] <- sprintf("%.15g", sheet$numbers[rows, columns][is.na(text)])
  text
}
