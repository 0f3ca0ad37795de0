# From what users pass to a double matrix, one row a sample.

# Returns `x` itself where it can: even naming a large matrix makes R copy it.
as_numeric_matrix <- function(x, arg = "x", call = rlang::caller_env()) {
  if (is.data.frame(x)) {
    return(bind_columns(if (is_spectra_table(x)) x["spectra"] else x, arg, call))
  }
  if (any(!is_numeric_data(x), length(dim(x)) > 2, inherits(x, "dist"))) {
    abort_argument(x, "a numeric matrix or a data frame", arg, call)
  }
  if (!is.matrix(x)) {
    return(matrix(as.double(x), dimnames = if (!is.null(names(x))) list(names(x), NULL)))
  }
  if (is.object(x)) {
    attributes(x) <- list(dim = dim(x), dimnames = dimnames(x))
  }
  if (!is.double(x)) {
    storage.mode(x) <- "double"
  }
  x
}

is_numeric_data <- function(x) {
  is.numeric(x) || is.logical(x)
}

# The other columns of such a table describe the samples, and are not measurements.
is_spectra_table <- function(x) {
  is.data.frame(x) && is.matrix(.subset2(x, "spectra"))
}

# `columns` is a named list of vectors and matrices. A lone matrix keeps its column names, which
# may be an axis; among others, they get its name as a prefix.
bind_columns <- function(columns, arg, call) {
  columns <- unclass(columns)
  shapes <- column_shapes_cpp(columns)
  text <- !are_numeric(columns, shapes)
  if (any(text)) {
    abort_input(c(
      "{.arg {arg}} must be numeric, but has text or other values in
       {listing('column', names(columns)[text])}.",
      i = "Leave such columns out. To use a factor, name it in a formula."
    ), "type", call)
  }
  if (length(columns) == 0) {
    abort_input("{.arg {arg}} has no columns.", "size", call)
  }
  check_same_rows(shapes$rows, names(columns), call)
  wide <- shapes$wide
  if (length(columns) == 1 && wide) {
    return(as_numeric_matrix(columns[[1]], arg, call))
  }
  # Large integers from data.table are doubles only in name.
  classed <- !wide & !shapes$plain
  columns[classed] <- lapply(columns[classed], as.double)
  labels <- names(columns)
  if (any(wide)) {
    labels <- as.list(labels)
    labels[wide] <- Map(function(name, column) {
      paste0(name, ".", colnames(column) %||% seq_len(ncol(column)))
    }, labels[wide], columns[wide])
    labels <- unlist(labels)
  }
  bind_columns_cpp(columns, NROW(columns[[1]]), length(labels), list(NULL, labels))
}

are_numeric <- function(columns, shapes = column_shapes_cpp(columns)) {
  replace(shapes$plain, !shapes$plain, vapply(columns[!shapes$plain], is_numeric_data, NA))
}

check_same_rows <- function(rows, names, call) {
  odd <- which(rows != rows[1])[1]
  if (!is.na(odd)) {
    abort_input(
      "{.var {names[1]}} has {rows[[1]]} row{?s}, but {.var {names[odd]}} has
       {rows[[odd]]}.", "size", call
    )
  }
}

variable_names <- function(x) {
  colnames(x) %||% paste0("V", seq_len(ncol(x)))
}

# cbind() leaves blank and repeated names.
repair_names <- function(names) {
  blank <- which(is.na(names) | names == "")
  if (length(blank) > 0) {
    names[blank] <- paste0("V", blank)
  }
  if (anyDuplicated(names)) make.unique(names) else names
}

with_repaired_names <- function(x) {
  repaired <- column_axis(colnames(x))$repaired
  if (!is.null(repaired)) {
    colnames(x) <- repaired
  }
  x
}

# "rows 2 and 5, column "b"", for a logical matrix of the cells at fault.
describe_cells <- function(bad) {
  columns <- which(colSums(bad) > 0)
  paste0(
    listing("row", unname(which(rowSums(bad) > 0))),
    if (ncol(bad) > 1) paste0(", ", listing("column", colnames(bad)[columns] %||% columns))
  )
}

# Beyond this, the squares of a column's values could not be summed.
largest_cell <- 1e140

# Refuses infinite or huge cells, and missing ones unless `gaps`. Returns whether any is missing.
check_cells <- function(x, gaps = FALSE, arg = "x", call = rlang::caller_env()) {
  if (all_between_cpp(if (is.double(x)) x else as.double(x), -largest_cell, largest_cell)) {
    return(FALSE)
  }
  largest <- observed_cells_cpp(as.matrix(x))$largest
  if (is.infinite(largest)) {
    abort_input(
      "{.arg {arg}} has infinite values in {describe_cells(is.infinite(x))}.", "infinite", call
    )
  }
  if (largest > largest_cell) {
    abort_input(c(
      "{.arg {arg}} has values too large to square in
       {describe_cells(!is.na(x) & abs(x) > largest_cell)}.",
      i = "Change their units, or use {.code NA} if they stand for missing values."
    ), "infinite", call)
  }
  if (!gaps) {
    abort_input(c(
      "{.arg {arg}} has missing values in {describe_cells(is.na(x))}.",
      i = "No row is dropped for you: remove these rows or fill them in.",
      i = if (arg == "x") "{.fn prep_impute} fills them as a step of a model."
    ), "missing", call)
  }
  TRUE
}

# Where gaps are allowed, every row and column still needs a value. A column that is to be `filled`
# becomes a constant.
check_observed <- function(x, arg = "x", call = rlang::caller_env(), filled = FALSE) {
  observed <- observed_cells_cpp(x)
  rows <- which(observed$by_row == 0)
  if (length(rows) > 0) {
    abort_input("{.arg {arg}} has no values in {listing('row', rows)}.", "missing", call)
  }
  columns <- variable_names(x)[observed$by_column == 0]
  if (length(columns) > 0 && !filled) {
    abort_input("{.arg {arg}} has no values in {listing('column', columns)}.", "missing", call)
  }
}

incomplete_rows <- function(x) {
  if (all_finite_cpp(x)) integer() else unname(which(!is.finite(rowSums(x))))
}
