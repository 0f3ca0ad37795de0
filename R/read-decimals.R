# How the cells of a sheet write their numbers.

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
