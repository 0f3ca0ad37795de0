# The one way in for training data: fit_*(x, y), fit_*(formula, data) or data |> fit_*(formula).

#' @rdname cuvette_engines
#' @export
model_input <- function(x, y = NULL, ..., prep = NULL, scale = FALSE, groups = NULL, folds = NULL,
                        transform = NULL, prior = NULL, .response = "any", .gaps = FALSE,
                        .call = rlang::caller_env()) {
  force(.call)
  steps <- as_steps(prep, .call)
  fills <- fills_gaps(steps)
  input <- read_input(
    x, y, ...,
    .response = .response, .gaps = if (fills) "filled" else .gaps,
    .groups = rlang::enquo(groups), .folds = rlang::enquo(folds), .call = .call
  )
  if (input$gaps && isFALSE(.gaps) && !fills) {
    check_cells(input$data$x, FALSE, "x", .call)
  }
  y <- if (.response != "table") input$data$y
  check_unused(c(folds = is.null(y) && !is.null(input$folds)), "there is no response", .call)
  input$settings <- list(
    prep = steps, scale = check_flag(scale, "scale", .call),
    folds = as_folds(input$folds, input$data, .call),
    transform = check_transform(transform, y, .call), gaps = input$gaps && !fills
  )
  input$settings$prior <- check_prior(prior, y, .call)
  input
}

# Returns the `data` object, the `blueprint` by which new data are matched, and whether x has
# `gaps`; also the `seed`, the values of `folds` and the user's `call`.
#   .response  "none", "numeric", "classes" or "any"; "table" is numeric but may have constant
#              columns, and is no response; "members" are classes, of which one is enough.
#   .gaps      whether cells may be missing; "filled" if a step will fill them.
#   .groups    a quosure, as `.folds` is; NULL for a method that has no use for replicates.
read_input <- function(x, y = NULL, ..., data = NULL, formula = NULL, seed = NULL,
                       .response = "none", .gaps = FALSE, .groups = NULL, .folds = NULL,
                       .call = rlang::caller_env()) {
  source <- with_molecule_table(input_source(x, y, data, formula, list(...), .call))
  earlier <- if (is_input(source$x)) source$x
  table <- source$table %||% earlier$data$table
  groups <- evaluate_column(.groups, table, "groups", .call, earlier$data$x)
  folds <- evaluate_column(.folds, table, "folds", .call, earlier$data$x)
  input <- earlier %||% new_input(source, c(groups$column, folds$column), .response, .gaps, .call)
  if (!is.null(earlier) && !is.null(source$y)) {
    input <- with_new_response(input, source$y, .response, .call)
  }
  if (!is.null(groups$values) || (!is.null(.groups) && is.null(earlier))) {
    input$data$groups <- input$data$grouping <- NULL
    given <- groups$values %||% if (is_design(source$table)) FALSE
    input$data <- with_groups(input$data, given, .call)
  }
  by_column <- list(groups = groups$column %||% earlier$blueprint$by_column$groups)
  input$blueprint$by_column <- drop_null(c(by_column, list(folds = folds$column)))
  seed <- check_count(seed, min = 0, null = TRUE, call = .call)
  input[c("seed", "folds", "call")] <- list(seed, folds$values, .call)
  input
}

# For update(): the rows keep their names, units and replicates.
with_new_response <- function(input, y, response, call) {
  y <- in_sample_order(y, input$data$samples, call)
  input$data$y <- as_response(y, "y", nrow(input$data$x), response, call)
  input$data$second <- NULL
  input$blueprint["response"] <- list(NULL)
  input
}

is_input <- function(x) {
  inherits(x, "cuvette_input")
}

as_input <- function(data, blueprint, gaps = FALSE) {
  `class<-`(list(data = data, blueprint = blueprint, gaps = gaps), "cuvette_input")
}

# list(formula, table) or list(x, y, table), whichever of the arguments hold them.
input_source <- function(x, y, data, formula, dots, call) {
  if (missing(x) && is.null(formula)) {
    abort_input("{.arg x} is absent but must be supplied.", "argument", call)
  }
  if (is.null(formula) && !inherits(x, "formula") && !inherits(y, "formula")) {
    check_no_extras(dots, call)
    if (!is.null(data)) {
      abort_input("{.arg data} goes with a formula, but {.arg x} is not one.", "argument", call)
    }
    return(list(x = x, y = y, table = if (is.data.frame(x)) x))
  }
  formula_source(list(formula, if (!missing(x)) x, y, data), dots, call)
}

# A formula and its table may come in any order.
formula_source <- function(arguments, dots, call) {
  spare <- (names(dots) %||% "") == "" & vapply(dots, is.data.frame, NA)
  check_no_extras(dots[!spare], call)
  given <- drop_null(c(arguments, dots[spare]))
  at <- which(vapply(given, inherits, NA, "formula"))[1]
  if (is.na(at)) {
    abort_argument(arguments[[1]], "a formula", "formula", call)
  }
  if (length(given) > 2) {
    abort_input("With a formula and {.arg data}, name all other arguments.", "argument", call)
  }
  list(formula = given[[at]], table = as_table(if (length(given) == 2) given[[3 - at]], call))
}

check_no_extras <- function(dots, call) {
  if (length(dots) > 0) {
    do.call(check_no_dots, c(lapply(dots, function(...) NULL), list(call = call)))
  }
}

as_table <- function(data, call) {
  if (!is.null(data) && !is.list(data) && !is.matrix(data)) {
    abort_argument(data, "a data frame", "data", call)
  }
  if (is.matrix(data)) as.data.frame(data) else data
}

# `skip` are the columns that hold groups or folds.
new_input <- function(source, skip, response, gaps, call) {
  table <- source$table
  label <- if (!is.null(table)) name_column(table)
  found <- if (is.null(source$formula)) {
    table_predictors(source, c(label, skip), response != "none", call)
  } else {
    formula_predictors(source$formula, table, c(label, skip), call)
  }
  # A column that the formula names is a variable, whatever it is called.
  label <- if (!isTRUE(label %in% found$used)) label
  if (isTRUE(label %in% c("X", "...1")) && !is_spectra_table(table)) {
    inform_fit("Taking the first column, {.val {label}}, for the names of the rows.", "names")
  }
  x <- with_repaired_names(found$x)
  gaps <- check_predictors(x, gaps, call)
  samples <- sample_names(table %||% source$x, label)
  y <- if (is.null(source$formula)) in_sample_order(found$y, samples, call) else found$y
  along <- predictor_axis(found, table, call)
  data <- list(
    x = x, axis = along$axis, units = along$units,
    y = as_response(y, found$response$labels %||% "y", nrow(x), response, call),
    samples = samples, table = other_columns(table, found)
  )
  as_input(data, gaps = gaps, blueprint = list(
    terms = found$terms, response = found$response, columns = colnames(found$x), width = ncol(x),
    mixed = found$mixed, unused = found$unused, axis = along$axis, units = along$units
  ))
}

# Without a response, a factor in a table is the label that the user wants to see apart, and would
# part the samples by itself.
table_predictors <- function(source, skip, factors, call) {
  x <- source$x
  if (!is.data.frame(x) || is_spectra_table(x)) {
    return(list(x = as_numeric_matrix(x, "x", call), y = source$y, mixed = FALSE))
  }
  operands <- unclass(x)[if (is.null(skip)) TRUE else !names(x) %in% skip]
  read <- with_molecule_terms(list(labels = names(operands)), operands, call)
  terms <- read$terms
  terms$levels <- if (factors) operand_levels(read$operands, call)
  terms <- if (has_expressions(terms)) terms
  columns <- term_values(terms, read$operands, call)
  bound <- bind_columns(columns, "x", call)
  warn_response_among(bound, source$y)
  list(
    x = bound, y = source$y, terms = terms, columns = columns, mixed = is_mixed(columns),
    plain = setdiff(names(columns), terms$molecules)
  )
}

formula_predictors <- function(formula, table, skip, call) {
  env <- environment(formula) %||% globalenv()
  resolved <- resolve_dollars(formula, table, env)
  table <- resolved$data
  parts <- formula_parts(resolved$formula, table, skip, call)
  operands <- evaluate_terms(parts$predictors, table, env, call = call)
  terms <- freeze_terms(parts$predictors, operands, table, env, call)
  read <- with_molecule_terms(terms, operands, call)
  terms <- read$terms
  terms$levels <- operand_levels(read$operands, call)
  columns <- term_values(terms, read$operands, call)
  matrices <- names(table)[column_shapes_cpp(as.list(table))$wide]
  list(
    x = bind_columns(columns, "data", call), terms = terms, response = parts$response,
    y = if (!is.null(parts$response)) evaluate_terms(parts$response, table, env, call = call)[[1]],
    columns = columns, mixed = is_mixed(columns), plain = setdiff(names(columns), terms$molecules),
    used = c(term_variables(terms), term_variables(parts$response)),
    unused = matrices[!matrices %in% names(columns)]
  )
}

predictor_axis <- function(found, table, call) {
  along <- if (found$mixed) mixed_axis(found$columns) else column_axis(colnames(found$x))
  units <- if (is.null(table)) along$units else table_units(table, along$units, "data", call)
  list(axis = along$axis, units = units)
}

# What x does not hold already, but for matrices that the model has no use for.
other_columns <- function(table, found) {
  if (is.null(table) || (identical(names(table), found$plain) && !found$mixed)) {
    return(NULL)
  }
  columns <- unclass(table)[found$mixed | !names(table) %in% found$plain]
  columns[!column_shapes_cpp(columns)$wide | names(columns) %in% found$used]
}

# A matrix beside other columns: no step along the axis may run across them.
is_mixed <- function(columns) {
  length(columns) > 1 && any(column_shapes_cpp(columns)$wide)
}

# The axis of the widest matrix, with NA for the columns beside it.
mixed_axis <- function(columns) {
  widths <- vapply(columns, NCOL, 1L)
  widest <- which.max(widths)
  found <- column_axis(colnames(columns[[widest]]))
  own <- rep(seq_along(widths), widths) == widest
  found$axis <- replace(rep(NA_real_, sum(widths)), own, found$axis %||% seq_len(sum(own)))
  found
}

warn_response_among <- function(x, y) {
  alike <- if (is.numeric(y) && length(y) == nrow(x) && nrow(x) > 0) which(x[1, ] == y[1])
  copies <- names(Filter(function(j) isTRUE(all(x[, j] == y)), alike))
  if (length(copies) > 0) {
    warn_fit("The response is also among the predictors, as {listing('column', copies)}.", "leak")
  }
}

# Returns whether there are gaps.
check_predictors <- function(x, gaps, call) {
  if (nrow(x) < 2 || ncol(x) < 1) {
    abort_input(
      "{.arg x} needs at least 2 rows and 1 column; it has {nrow(x)} and {ncol(x)}.", "size", call
    )
  }
  found <- check_cells(x, !isFALSE(gaps), "x", call)
  if (found) {
    check_observed(x, "x", call, filled = identical(gaps, "filled"))
  }
  found
}
