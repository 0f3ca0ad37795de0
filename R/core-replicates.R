# Which rows are replicates of one sample.

# Rows with the same name in the text column `sample` are replicates.
repeated_samples <- function(data) {
  names <- if (is.data.frame(data) && !is.numeric(.subset2(data, "sample"))) data[["sample"]]
  if (anyDuplicated(names) && !anyNA(names) && any(names != names[1])) names
}

# `groups` is a vector, or a column of `data` by name, quoted or not. That column is no predictor.
evaluate_groups <- function(groups, data, call) {
  if (is.null(groups) || rlang::quo_is_null(groups)) {
    return(NULL)
  }
  expr <- rlang::quo_get_expr(groups)
  values <- eval(expr, data, rlang::quo_get_env(groups))
  if (rlang::is_string(values)) {
    if (!values %in% names(data)) {
      abort_input("{.arg groups} names {.val {values}}, which is not a column.", "columns", call)
    }
    return(list(values = data[[values]], column = values))
  }
  if (rlang::is_call(expr, c("$", "[["))) {
    expr <- expr[[3]]
  }
  list(values = values, column = if (is.name(expr) || is.character(expr)) as.character(expr))
}

check_groups <- function(groups, rows, call) {
  if (is.null(groups)) {
    return(NULL)
  }
  if (!is.atomic(groups) || length(groups) != rows) {
    abort_argument(
      groups, paste("a vector with one value for each of", rows, "rows"), "groups", call
    )
  }
  if (anyNA(groups)) {
    abort_input(
      "{.arg groups} is missing in {listing('row', which(is.na(groups)))}.", "missing", call
    )
  }
  match(groups, unique(groups))
}

# Groups numbered from 1 in order of appearance: those given, joined by exact copies.
replicate_groups <- function(data) {
  y <- data$y %||% matrix(0, nrow(data$x), 0)
  copies <- first_copies_cpp(data$x, if (is.factor(y)) matrix(as.double(y)) else y)
  join_groups(list(copies, data$groups), nrow(data$x))
}

join_groups <- function(labelings, n) {
  labelings <- drop_null(labelings)
  merge_groups_cpp(lapply(labelings, function(labels) match(labels, labels)), n)
}
