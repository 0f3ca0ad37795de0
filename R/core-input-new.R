# New data, put into the columns that a model was trained on.

# Returns list(x, samples). Missing cells stay; infinite ones are an error.
new_input <- function(blueprint, newdata, call = rlang::caller_env()) {
  x <- match_columns(new_columns(blueprint, newdata, call), blueprint, call)
  check_cells(x, gaps = TRUE, "newdata", call)
  list(x = x, samples = sample_names(newdata))
}

new_columns <- function(blueprint, newdata, call) {
  terms <- blueprint$terms
  if (is.matrix(newdata) && length(terms$calls) > 0) {
    newdata <- matrix_as_variables(newdata, term_variables(terms))
  }
  if (!is.list(newdata)) {
    return(new_matrix(blueprint, newdata, call))
  }
  # Plain columns and a lone matrix can be found under other names; nothing else can.
  if (!is.null(terms) && (length(terms$calls) > 0 || all(terms$labels %in% names(newdata)))) {
    columns <- evaluate_terms(terms, newdata, arg = "newdata", call = call)
    return(bind_columns(columns, "newdata", call))
  }
  bind_columns(candidate_columns(blueprint, as.list(newdata), call), "newdata", call)
}

matrix_as_variables <- function(x, variables) {
  if (length(variables) == 1 && !variables %in% colnames(x)) {
    return(stats::setNames(list(x), variables))
  }
  as.data.frame(x)
}

# A bare vector is one sample, unless the model has one variable.
new_matrix <- function(blueprint, newdata, call) {
  if (is_numeric_data(newdata) && is.null(dim(newdata)) && blueprint$width > 1) {
    newdata <- matrix(newdata, nrow = 1, dimnames = list(NULL, names(newdata)))
  }
  as_numeric_matrix(newdata, "newdata", call)
}

# The columns of a table that can be meant, so that labels and results beside them do no harm.
candidate_columns <- function(blueprint, columns, call) {
  wanted <- blueprint$columns
  if (!is.null(wanted) && all(wanted %in% names(columns))) {
    return(columns[names(columns) %in% wanted])
  }
  wide <- stats::setNames(column_shapes_cpp(columns)$wide, names(columns))
  check_no_stand_in(blueprint, names(columns)[wide], call)
  if (!isTRUE(blueprint$mixed) && (sum(wide) == 1 || isTRUE(wide["spectra"]))) {
    return(columns[if (sum(wide) == 1) wide else "spectra"])
  }
  if (is.null(wanted)) {
    return(columns[names(columns) != "sample"])
  }
  numeric_columns(columns, wanted)
}

# A matrix that was there in training, and was not chosen, is no stand-in for the one that was.
check_no_stand_in <- function(blueprint, matrices, call) {
  wanted <- blueprint$terms$labels
  if (length(wanted) == 1 && any(matrices %in% blueprint$unused)) {
    abort_input("{.arg newdata} lacks {listing('column', wanted)}.", "columns", call)
  }
}

numeric_columns <- function(columns, wanted) {
  usable <- are_numeric(columns) | names(columns) %in% wanted
  on_axis <- usable & on_common_axis(names(columns))
  columns[if (!is.null(parse_axis(wanted)) && any(on_axis)) on_axis else usable]
}

match_columns <- function(x, blueprint, call) {
  wanted <- blueprint$columns
  given <- colnames(x)
  if (is.null(wanted) || is.null(given) || identical(wanted, given)) {
    if (ncol(x) != blueprint$width) {
      abort_input(c(
        "{.arg newdata} has {ncol(x)} column{?s}, but the model needs {blueprint$width}.",
        i = "Columns without names are matched by position."
      ), "columns", call)
    }
    return(x)
  }
  if (isTRUE(blueprint$resampled) && !is.null(match_axis(wanted, given))) {
    return(x)
  }
  check_unique_columns(given[given != ""], wanted, "newdata", call)
  at <- match(repair_names(wanted), repair_names(given))
  if (anyNA(at)) {
    at <- match_by_axis(wanted, given, at, call)
  }
  if (identical(at, seq_len(ncol(x)))) x else x[, at, drop = FALSE]
}

match_by_axis <- function(wanted, given, by_name, call) {
  at <- match_axis(wanted, given)
  if (!is.null(at) && !anyNA(at)) {
    return(at)
  }
  abort_input(c(
    "{.arg newdata} lacks {listing('column', wanted[is.na(at %||% by_name)])}.",
    i = if (!is.null(at)) "The model has {describe_axis(wanted)}, and {.arg newdata}
                           {describe_axis(given)}."
  ), "columns", call)
}
