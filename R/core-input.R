# The one way in for training data: fit_*(x, y) or fit_*(formula, data).
#
# Returns `data` (x, y, groups, samples), the `blueprint` by which new data are matched, and
# whether x has `gaps`.
#   response  "none", "numeric", "classes" or "any". `y` becomes a named matrix or a factor.
#             "table" is numeric, but may have constant columns.
#   gaps      whether x may have missing cells.
#   groups    a quosure, evaluated in `data`.
#   ...       the fitter's dots, which may hold `formula` and `seed`.
training_input <- function(x, y = NULL, data = NULL, ..., formula = NULL, seed = NULL,
                           groups = NULL, response = "any", gaps = FALSE,
                           call = rlang::caller_env()) {
  check_no_dots(..., call = call)
  seed <- check_count(seed, min = 0, null = TRUE, call = call)
  if (!is.null(formula)) {
    data <- data %||% if (!missing(x)) x
    x <- formula
  }
  rlang::check_required(x, call = call)
  if (inherits(x, "formula")) {
    if (!is.null(data) && !is.null(y)) {
      abort_input("With a formula and {.arg data}, name all other arguments.", "argument", call)
    }
    input <- formula_input(x, data %||% y, groups, call)
  } else {
    input <- matrix_input(x, y, data, groups, call)
  }
  blueprint <- list(
    terms = input$terms, response = input$response, columns = colnames(input$x),
    width = ncol(input$x), mixed = input$mixed, unused = input$unused
  )
  x <- with_repaired_names(input$x)
  gaps <- check_predictors(x, gaps, call)
  y <- as_response(input$y, input$response$labels %||% "y", nrow(x), response, call)
  groups <- check_groups(input$groups, nrow(x), call)
  data <- list(x = x, y = y, groups = groups, samples = input$samples)
  list(data = data, blueprint = blueprint, gaps = gaps, seed = seed)
}

check_no_data <- function(data, call) {
  if (!is.null(data)) {
    abort_input("{.arg data} goes with a formula, but {.arg x} is not one.", "argument", call)
  }
}

matrix_input <- function(x, y, data, groups, call) {
  check_no_data(data, call)
  groups <- evaluate_groups(groups, if (is.data.frame(x)) x, call)
  groups$values <- groups$values %||% repeated_samples(x)
  samples <- sample_names(x)
  if (is.data.frame(x) && !is_spectra_table(x)) {
    labels <- if (!is.numeric(.subset2(x, "sample"))) "sample"
    x <- structure(unclass(x)[!names(x) %in% c(labels, groups$column)], class = "list")
    bound <- bind_columns(x, "x", call)
    warn_response_among(bound, y)
    return(list(x = bound, y = y, groups = groups$values, samples = samples, mixed = is_mixed(x)))
  }
  list(x = as_numeric_matrix(x, "x", call), y = y, groups = groups$values, samples = samples)
}

formula_input <- function(formula, data, groups, call) {
  if (is.matrix(data)) {
    data <- as.data.frame(data)
  }
  if (!is.null(data) && !is.list(data)) {
    abort_argument(data, "a data frame", "data", call)
  }
  env <- environment(formula) %||% globalenv()
  groups <- evaluate_groups(groups, data, call)
  samples <- sample_names(data)
  groups$values <- groups$values %||% repeated_samples(data)
  resolved <- resolve_dollars(formula, data, env)
  data <- resolved$data
  parts <- formula_parts(resolved$formula, data, groups$column, call)
  columns <- evaluate_terms(parts$predictors, data, env, call = call)
  y <- if (!is.null(parts$response)) evaluate_terms(parts$response, data, env, call = call)[[1]]
  list(
    x = bind_columns(columns, "data", call), y = y, groups = groups$values,
    samples = samples, terms = freeze_terms(parts$predictors, columns, data, env, call),
    response = parts$response, mixed = is_mixed(columns),
    unused = setdiff(names(data)[column_shapes_cpp(as.list(data))$wide], names(columns))
  )
}

warn_response_among <- function(x, y) {
  alike <- if (is.numeric(y) && length(y) == nrow(x) && nrow(x) > 0) which(x[1, ] == y[1])
  copies <- names(Filter(function(j) isTRUE(all(x[, j] == y)), alike))
  if (length(copies) > 0) {
    warn_fit("The response is also among the predictors, as {listing('column', copies)}.", "leak")
  }
}

# A matrix beside other columns: no step along the axis may run across them.
is_mixed <- function(columns) {
  length(columns) > 1 && any(column_shapes_cpp(columns)$wide)
}

# Returns whether there are gaps.
check_predictors <- function(x, gaps, call) {
  if (nrow(x) < 2 || ncol(x) < 1) {
    abort_input(
      "{.arg x} needs at least 2 rows and 1 column; it has {nrow(x)} and {ncol(x)}.", "size", call
    )
  }
  gaps <- check_cells(x, gaps, "x", call)
  if (gaps) {
    check_observed(x, "x", call)
  }
  gaps
}
