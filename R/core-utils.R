# Small operations on lists, matrices and tables, which know nothing of chemometrics.

# A data frame from a named list, without the checks, renaming and cost of data.frame().
new_table <- function(columns, row_names = NULL) {
  table <- c(unclass(columns))
  for (j in seq_along(table)) {
    if (!is.null(names(table[[j]])) && !is.matrix(table[[j]])) {
      names(table[[j]]) <- NULL
    }
  }
  if (is.null(row_names) || anyNA(row_names) || anyDuplicated(row_names)) {
    row_names <- .set_row_names(NROW(table[[1]]))
  }
  `attributes<-`(table, list(names = names(table), row.names = row_names, class = "data.frame"))
}

take_rows <- function(x, rows) {
  if (!is.matrix(x)) {
    return(x[rows])
  }
  # R takes several times as long over the rows of a large matrix, and every fold needs them.
  if (length(x) < 2e4 || !is.double(x) || !is.integer(rows) || !isTRUE(all(rows > 0))) {
    return(x[rows, , drop = FALSE])
  }
  taken <- take_rows_cpp(x, rows)
  if (!is.null(dimnames(x))) {
    dimnames(taken) <- list(rownames(x)[rows], colnames(x))
  }
  taken
}

in_given_order <- function(labels) {
  factor(labels, levels = unique(labels))
}

without_empty_columns <- function(table) {
  Filter(function(column) !all(is.na(column)), table)
}

# An index of the lowest cell of each row.
lowest_cells <- function(x) {
  cbind(seq_len(nrow(x)), max.col(-x, "first"))
}

drop_null <- function(items) {
  items[!vapply(items, is.null, NA)]
}

# At most `count` positions from 1 to `n`, evenly spread.
even_positions <- function(n, count) {
  if (count >= n) seq_len(n) else as.integer(round(seq.int(1, n, length.out = count)))
}

# For each row, the first row that equals it.
first_copies <- function(x) {
  first_copies_cpp(x, x[, 0, drop = FALSE])
}

# The columns of a matrix as a named list.
matrix_columns <- function(x, prefix = "") {
  stats::setNames(lapply(seq_len(ncol(x)), function(j) x[, j]), paste0(prefix, colnames(x)))
}

# Whether saveRDS() stores a value whole, and nothing besides.
is_plain <- function(x) {
  if (is.function(x) || typeof(x) %in% c("environment", "externalptr", "S4")) {
    return(FALSE)
  }
  attributes <- attributes(x)[names(attributes(x)) != "names"]
  all(vapply(c(if (is.list(x)) unclass(x), attributes), is_plain, NA))
}

with_dimnames <- function(x, rows, columns) {
  `dimnames<-`(x, list(rows, columns))
}

# Each column of a matrix times, or plus, its own value.
scale_columns <- function(x, factors) {
  x * by_column(factors, x)
}

shift_columns <- function(x, offsets) {
  x + by_column(offsets, x)
}

by_column <- function(values, x) {
  if (length(values) == 1) values[[1]] else rep.int(values, rep.int(nrow(x), length(values)))
}

# diff(), which takes as long as a small product.
steps_of <- function(values) {
  values[-1] - values[-length(values)]
}
