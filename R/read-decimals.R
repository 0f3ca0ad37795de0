# How the cells of a sheet write their numbers.

# Numbers with `decimal` as their mark, and with or without separators of thousands.
number_pattern <- function(decimal, grouped) {
  group <- paste0("[ '\u2019\u00a0\u202f", if (grouped) setdiff(c(".", ","), decimal), "]")
  sprintf(
    "^[-+\u2212]?(?:(?:[0-9]+|[1-9][0-9]{0,2}(?:%s[0-9]{3})+)(?:%s)?|[%s][0-9]+)%s$",
    group, fraction_pattern(decimal), decimal, "(?:[eE][-+]?[0-9]+)?"
  )
}

# Programs write "7." for 7, but "7," is a number in a sentence.
fraction_pattern <- function(decimal) {
  if (decimal == ".") "[.][0-9]*" else ",[0-9]+"
}

# Numbers that need no more than their mark changed. Their patterns run several times as fast.
is_plain_number <- function(cells, decimal) {
  pattern <- sprintf("^[-+]?[0-9]+(?:%s)?(?:[eE][-+]?[0-9]+)?$", fraction_pattern(decimal))
  grepl(pattern, cells, perl = TRUE, useBytes = TRUE)
}

# list(decimal, grouped, settled): the mark, whether the other mark separates thousands, and
# whether a cell or the user gave the mark. Cells that can be read in only one way decide;
# "1,234" can be read in two.
find_decimal <- function(sheet, decimal) {
  if (!is.null(decimal)) {
    return(list(decimal = decimal, grouped = TRUE, settled = TRUE))
  }
  if (sheet$sep != ";" && !any(count_byte_cpp(sheet$cells, ",") > 0)) {
    pointed <- utils::tail(sheet$cells[count_byte_cpp(sheet$cells, ".") > 0], 100)
    settled <- any(is_plain_number(pointed, "."))
    return(list(decimal = ".", grouped = FALSE, settled = settled))
  }
  marked <- grep("[.,]", sheet$cells, perl = TRUE, useBytes = TRUE)
  cells <- sheet$cells[marked]
  point <- grepl(number_pattern(".", TRUE), cells, perl = TRUE)
  comma <- grepl(number_pattern(",", TRUE), cells, perl = TRUE)
  votes <- c(sum(point & !comma), sum(comma & !point))
  # Semicolons separate cells where the comma is the decimal mark.
  usual <- if (sheet$sep == ";") "," else "."
  decimal <- if (votes[1] == votes[2]) usual else c(".", ",")[which.max(votes)]
  unsure <- which(point & comma & !grepl(usual, cells, fixed = TRUE))[1]
  if (all(votes == 0) && !is.na(unsure)) {
    abort_ambiguous_mark(sheet, arrayInd(marked[unsure], dim(sheet$cells))[1], cells[unsure])
  }
  both <- grepl("[.].*,|,.*[.]", cells, perl = TRUE) & if (decimal == ".") point else comma
  list(decimal = decimal, grouped = any(both), settled = any(point | comma))
}

abort_ambiguous_mark <- function(sheet, row, cell) {
  abort_sheet(
    sheet, row, "the mark in {.val {cell}} may separate decimals or thousands.",
    "Give the decimal mark: {.code decimal = \".\"} or {.code decimal = \",\"}."
  )
}

# Cells of `sheet` as numbers, in the same shape; NA where a cell is blank or not a number.
cells_to_numbers <- function(cells, sheet) {
  valid <- is_plain_number(cells, sheet$decimal)
  text <- cells
  dressed <- which(!valid & nzchar(cells))
  if (length(dressed) > 0) {
    pattern <- number_pattern(sheet$decimal, sheet$grouped)
    valid[dressed] <- grepl(pattern, cells[dressed], perl = TRUE)
    dressed <- dressed[valid[dressed]]
    signed <- sub("\u2212", "-", cells[dressed], fixed = TRUE)
    text[dressed] <- gsub(sprintf("[^-+0-9eE%s]", sheet$decimal), "", signed, perl = TRUE)
  }
  text <- if (sheet$decimal == ",") sub(",", ".", text[valid], fixed = TRUE) else text[valid]
  numbers <- rep(NA_real_, length(cells))
  numbers[valid] <- as.numeric(text)
  numbers[is.infinite(numbers)] <- NA
  dim(numbers) <- dim(cells)
  numbers
}

missing_cells <- c(
  "", "NA", "na", "NaN", "nan", "NAN", "-nan", "N/A", "n/a", "#N/A", "NULL", "null", "None"
)

is_missing_cell <- function(cells) {
  structure(cells %in% missing_cells, dim = dim(cells))
}

# What stands where a spreadsheet or a program failed to write a number.
is_failed_number <- function(cells) {
  cells %in% missing_cells[-1] | grepl("^(#[A-Z/0]+[!?]|[-+]?[Ii]nf(inity)?)$", cells, perl = TRUE)
}
