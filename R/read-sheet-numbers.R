# The numbers of a large sheet: a matrix of its first rows, and under it the columns that fread()
# made. They are indexed like one matrix, which would take as long to build as the spectra.

stack_numbers <- function(top, below) {
  structure(list(top = top, below = below), class = "cuvette_stacked")
}

#' @export
dim.cuvette_stacked <- function(x) {
  dim(x$top) + c(length(x$below[[1]]), 0L)
}

#' @export
`[.cuvette_stacked` <- function(x, i, j, drop = TRUE) {
  rows <- seq_len(nrow(x))
  columns <- seq_len(ncol(x))
  cells <- take_cells(x, if (missing(i)) rows else rows[i], if (missing(j)) columns else columns[j])
  if (drop) drop(cells) else cells
}

# `numbers[rows, columns]` of a matrix or a stack, or the transpose of that.
take_cells <- function(numbers, rows, columns, transpose = FALSE) {
  parts <- if (is.object(numbers)) numbers else list(top = numbers, below = list())
  take_cells_cpp(parts$top, parts$below, rows, columns, transpose)
}

# The numbers at pairs of `rows` and `columns`.
numbers_at <- function(sheet, rows, columns) {
  cells <- take_cells(sheet$numbers, unique(rows), unique(columns))
  cells[cbind(match(rows, unique(rows)), match(columns, unique(columns)))]
}
