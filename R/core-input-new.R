# New data, put into the columns that a model was trained on.

# Returns a data object without a response. Missing cells stay; infinite ones are an error.
match_new_data <- function(blueprint, newdata, call = rlang::caller_env(), arg = "newdata") {
  newdata <- as_molecule_table(newdata, blueprint$terms[["molecules"]])
  table <- if (is.data.frame(newdata)) newdata
  given <- new_columns(blueprint, newdata, call, arg)
  if (!is.null(table)) {
    check_same_units(blueprint$units, table_units(table, NULL, arg, call), call, arg)
  }
  x <- match_columns(given, blueprint, call, arg)
  check_cells(x, gaps = TRUE, arg, call)
  own_axis <- isTRUE(blueprint$resampled) && !is.null(colnames(x)) && !is.null(blueprint$columns)
  list(
    x = x, axis = if (own_axis) column_axis(colnames(x))$axis else blueprint$axis,
    units = blueprint$units, samples = row_labels(blueprint, newdata)
  )
}

# A column that the model uses names no samples, whatever it is called.
row_labels <- function(blueprint, newdata) {
  label <- if (is.data.frame(newdata)) name_column(newdata)
  variables <- if (!is.null(label)) c(blueprint$columns, term_variables(blueprint$terms))
  sample_names(newdata, if (!isTRUE(label %in% variables)) label)
}

check_same_units <- function(known, given, call, arg) {
  for (side in names(given)) {
    other <- given[[side]][!tolower(given[[side]]) %in% tolower(known[[side]])]
    if (length(known[[side]]) > 0 && length(other) > 0) {
      abort_input(c(
        "The model was fitted to spectra in {.val {known[[side]]}}, but {.arg {arg}} is in
         {.val {other}}.",
        i = "Convert the spectra or, if both mean the same, correct the column {.var {side}_unit}."
      ), "units", call)
    }
  }
}

new_columns <- function(blueprint, newdata, call, arg) {
  terms <- blueprint$terms
  if (is.matrix(newdata) && has_expressions(terms)) {
    newdata <- matrix_as_variables(newdata, term_variables(terms))
  }
  if (!is.list(newdata)) {
    return(new_matrix(blueprint, newdata, call, arg))
  }
  # Plain columns and a lone matrix can be found under other names; nothing else can.
  if (!is.null(terms) && (has_expressions(terms) || all(terms$labels %in% names(newdata)))) {
    operands <- evaluate_terms(terms, newdata, arg = arg, call = call)
    return(bind_columns(term_values(terms, operands, call), arg, call))
  }
  bind_columns(candidate_columns(blueprint, as.list(newdata), call, arg), arg, call)
}

matrix_as_variables <- function(x, variables) {
  if (length(variables) == 1 && !variables %in% colnames(x)) {
    return(stats::setNames(list(x), variables))
  }
  as.data.frame(x)
}

# A bare vector is one sample, unless the model has one variable.
new_matrix <- function(blueprint, newdata, call, arg = "newdata") {
  if (is_numeric_data(newdata) && is.null(dim(newdata)) && blueprint$width > 1) {
    newdata <- matrix(newdata, nrow = 1, dimnames = list(NULL, names(newdata)))
  }
  as_numeric_matrix(newdata, arg, call)
}

# The columns of a table that can be meant, so that labels and results beside them do no harm.
candidate_columns <- function(blueprint, columns, call, arg) {
  wanted <- blueprint$columns
  if (!is.null(wanted) && all(wanted %in% names(columns))) {
    return(columns[names(columns) %in% wanted])
  }
  wide <- stats::setNames(column_shapes_cpp(columns)$wide, names(columns))
  check_no_stand_in(blueprint, names(columns)[wide], call, arg)
  if (!isTRUE(blueprint$mixed) && (sum(wide) == 1 || isTRUE(wide["spectra"]))) {
    return(columns[if (sum(wide) == 1) wide else "spectra"])
  }
  if (is.null(wanted)) {
    return(columns[!names(columns) %in% name_column(columns)])
  }
  numeric_columns(columns, wanted)
}

# A matrix that was there in training, and was not chosen, is no stand-in for the one that was.
check_no_stand_in <- function(blueprint, matrices, call, arg) {
  wanted <- blueprint$terms$labels
  if (length(wanted) == 1 && any(matrices %in% blueprint$unused)) {
    abort_input("{.arg {arg}} lacks {listing('column', wanted)}.", "columns", call)
  }
}

numeric_columns <- function(columns, wanted) {
  usable <- are_numeric(columns) | names(columns) %in% wanted
  on_axis <- usable & on_common_axis(names(columns))
  columns[if (!is.null(parse_axis(wanted)) && any(on_axis)) on_axis else usable]
}

match_columns <- function(x, blueprint, call, arg = "newdata") {
  wanted <- blueprint$columns
  given <- colnames(x)
  if (is.null(wanted) || is.null(given) || identical(wanted, given)) {
    if (ncol(x) != blueprint$width) {
      abort_input(c(
        "{.arg {arg}} has {ncol(x)} column{?s}, but the model needs {blueprint$width}.",
        i = "Columns without names are matched by position."
      ), "columns", call)
    }
    return(x)
  }
  if (isTRUE(blueprint$resampled) && !is.null(match_axis(wanted, given))) {
    return(x)
  }
  check_unique_columns(given[given != ""], wanted, arg, call)
  at <- match(repair_names(wanted), repair_names(given))
  if (anyNA(at)) {
    at <- match_by_axis(wanted, given, at, blueprint$needed %||% TRUE, call, arg)
  }
  if (identical(at, seq_len(ncol(x)))) x else x[, at, drop = FALSE]
}

# A column that is not `needed`, because the first step cuts it away, may be absent.
match_by_axis <- function(wanted, given, by_name, needed, call, arg) {
  at <- match_axis(wanted, given)
  if (!anyNA((at %||% by_name)[needed])) {
    return(at %||% by_name)
  }
  abort_input(c(
    "{.arg {arg}} lacks {listing('column', wanted[needed][is.na((at %||% by_name)[needed])])}.",
    i = if (!is.null(at)) "The model has {describe_axis(wanted)}, and {.arg {arg}}
                           {describe_axis(given)}."
  ), "columns", call)
}
