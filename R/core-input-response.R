# The response: a double matrix with a name for each column, or a factor.

as_response <- function(y, label, rows, kind, call) {
  if (kind == "none") {
    if (!is.null(y)) {
      abort_input("This method takes no response: write {.code ~ a + b}.", "formula", call)
    }
    return(NULL)
  }
  y <- y %||% if (kind == "members") rep(unlabeled_class, rows)
  if (is.null(y)) {
    abort_input("There is no response: give {.arg y}, or a formula {.code y ~ x}.", "missing", call)
  }
  if (is.data.frame(y) && ncol(y) == 1) {
    return(as_response(y[[1]], names(y), rows, kind, call))
  }
  if (NROW(y) != rows) {
    abort_input("{.arg x} has {rows} rows, but {.arg {label}} has {NROW(y)}.", "size", call)
  }
  if (kind %in% c("classes", "members") || is_class_labels(y)) {
    return(as_classes(y, label, kind, call))
  }
  as_numeric_response(y, label, call, constants = kind == "table")
}

is_class_labels <- function(y) {
  is.factor(y) || is.character(y) || is.logical(y)
}

as_numeric_response <- function(y, label, call, constants = FALSE) {
  y <- as_numeric_matrix(y, label, call)
  names <- colnames(y) %||% if (ncol(y) == 1) label else paste0(label, seq_len(ncol(y)))
  dimnames(y) <- list(NULL, repair_names(names))
  check_cells(y, arg = label, call = call)
  constant <- colnames(y)[column_moments_cpp(y, runtime())$sd == 0]
  if (length(constant) > 0 && !constants) {
    abort_input(
      "There is no variation to model in {listing('response', constant)}.", "constant", call
    )
  }
  y
}

as_classes <- function(y, label, kind, call) {
  if (is.character(y) && !kind %in% c("classes", "members")) {
    check_not_numbers(y, label, call)
  }
  if (kind %in% c("numeric", "table")) {
    abort_input(
      "{.arg {label}} must be numeric: this model does not predict classes.", "type", call
    )
  }
  if (!is.atomic(y) || NCOL(y) > 1) {
    abort_argument(y, "one column of class labels", label, call)
  }
  if (anyNA(y)) {
    abort_input("{.arg {label}} is missing in {listing('row', which(is.na(y)))}.", "missing", call)
  }
  y <- factor(unname(y))
  if (kind == "members") {
    return(as_membership(y))
  }
  if (nlevels(y) < 2) {
    abort_input("{.arg {label}} needs at least 2 classes; it has {nlevels(y)}.", "constant", call)
  }
  y
}

# One "n.d." in a file turns a column of results into text, which must not become classes.
check_not_numbers <- function(y, label, call) {
  if (mean(grepl("^\\s*[-+<>]?[0-9]*[.,]?[0-9]+([eE][-+]?[0-9]+)?\\s*$", y)) < 0.5) {
    return(invisible())
  }
  odd <- which(is.na(suppressWarnings(as.numeric(y))))
  abort_input(c(
    "{.arg {label}} holds numbers as text.",
    x = if (length(odd) > 0) "Not a number: {listing('row', odd)}, such as {.val {y[odd[1]]}}.",
    i = "Convert it with {.fn as.numeric}, or with {.fn factor} if these are classes."
  ), "type", call)
}

# A factor as one column of 0 and 1 for each class.
response_matrix <- function(y) {
  if (!is.factor(y)) {
    return(y)
  }
  indicators <- matrix(0, length(y), nlevels(y), dimnames = list(NULL, levels(y)))
  indicators[cbind(seq_along(y), as.integer(y))] <- 1
  indicators
}
