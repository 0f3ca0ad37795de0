#' Predict new samples
#'
#' Columns are matched by name, and spectra by their position on the axis, so `900`, `"900 nm"`
#' and `X900` are one column; positions may differ by 2% of a step. Other columns are ignored.
#' Input without names is matched by position. The model's preprocessing is repeated as learned.
#' Spectra whose `x_unit` or `y_unit` differs from that of the training table are an error.
#'
#' A row with a missing cell gives `NA`, unless the model was itself fitted to data with gaps.
#' [fit_pca()] always estimates such cells, and scores the row.
#'
#' Large input, such as the pixels of an image, is taken in blocks of rows, so that little memory is
#' needed besides that of the input and the result.
#'
#' @section Intervals:
#' Unless a model's own page says otherwise, intervals come from the errors of held-out samples. A
#' tuned model uses those of its tuning, enlarged to allow for the choice. Any other model holds out
#' its samples once, when an interval is first asked for; [strip_data()] stores the result.
#'
#' * The width is that of a t interval, as far as the ranks of the errors agree with it. Replicates
#'   count once.
#' * Where the errors grow with the response, as under relative noise, so do the intervals.
#' * They widen for a sample beyond the usual range of T2 or Q (see [latent_models]).
#' * If the training responses crowd against zero and none is negative, a lower limit is negative
#'   only where the prediction is.
#'
#' @section Samples unlike the training data:
#' `predict()` warns of samples that are more than twice as far away as a 99% limit of T2 or Q, and
#' further than any training sample. It also warns if most samples of a batch are beyond a limit,
#' as after a change of instrument. For plain numbers of more than 32 samples it first tries 32 of
#' them, and those with an unusual prediction, and goes on only if these give cause. The limits are
#' approximate, since they cost no refit; use [augment()][augment.cuvette_model] to test every
#' sample at a stated level.
#'
#' @param object A model from a `fit_*()` function.
#' @param newdata A matrix or data frame, or a vector for one sample. The default is the training
#'   data.
#' @param interval String: `"none"` or `"prediction"`; for a response surface also `"confidence"`.
#' @param level Number between 0 and 1: the share of samples that an interval should cover. For
#'   [fit_simca()] it is the share of members to accept, by default that of the model.
#' @param type String. Besides the `"response"`, a model of classes gives their probabilities
#'   (`"prob"`) or its own values by class (`"scores"`). A [model with scores][latent_models] gives
#'   those as `"components"`.
#' @param ... Not used.
#' @returns One result for each row, in order and in the units of the response: a numeric vector,
#'   a matrix for several responses, or a factor. With an interval, a data frame of `fit`, `lwr`
#'   and `upr`, each a matrix if there are several responses. A model without a response gives
#'   its scores. The other types are matrices.
#' @references Rocke DM, Lorenzato S (1995). A two-component model for measurement error in
#'   analytical chemistry. *Technometrics* 37, 176-184.
#' @examples
#' fit <- fit_pls(fat ~ spectra, meat[1:150, ], ncomp = 10, prep = prep_snv())
#' predict(fit, meat[151:153, ], interval = "prediction")
#' @export
predict.cuvette_model <- function(object, newdata = NULL, interval = "none", level = 0.95,
                                  type = "response", ...) {
  check_no_dots(...)
  model <- open_model(object)
  types <- outcome_types(model$outcome)
  by_row <- row_types(model)
  if (!missing(type)) {
    type <- check_choice(type, union(names(types), names(by_row)))
  }
  interval <- check_interval(model, interval, type, !missing(level))
  model <- with_acceptance_level(model, level, !missing(level))
  call <- rlang::current_env()
  if (type %in% names(by_row)) {
    found <- for_new_rows(model, newdata, call = call, function(data) {
      list(x = for_usable_rows(model, data, function(data) by_row[[type]](model, data$x)))
    })
    return(`rownames<-`(found$values$x, found$samples))
  }
  if (interval != "none") {
    level <- check_number(level, 0, 1, open = TRUE)
  }
  watched <- !is.null(newdata) && has_response(model)
  compute <- function(data) {
    outputs <- predict_prepared(model, data$x)
    if (interval == "none") {
      return(list(outputs = outputs, grade = if (watched) screen_domain(model, data, outputs)))
    }
    domain <- domain_distances(model, data)
    bounds <- prediction_bounds(model, data, outputs, level, interval, domain)
    c(list(outputs = outputs, grade = domain$grade), bounds)
  }
  found <- for_new_rows(
    model, newdata, compute, call, interval == "none" && is_one_product(model, newdata)
  )
  values <- found$values
  if (watched) {
    warn_domain(values$grade, found$samples)
  }
  warn_infinite(model, values$outputs, found$samples)
  if (interval == "none") {
    return(types[[type]](values$outputs, found$samples))
  }
  bounds <- lapply(values[c("lwr", "upr")], as_responses, outcome = model$outcome)
  new_table(c(list(fit = types$response(values$outputs)), bounds), found$samples)
}

# The types of prediction besides those of the outcome, each a function of the model and the
# preprocessed rows that returns a matrix.
row_types <- function(model) {
  UseMethod("row_types")
}

#' @export
row_types.cuvette_model <- function(model) {
  if (has_trait(model, "latent")) list(components = component_scores)
}

check_interval <- function(model, interval, type, level_given, call = rlang::caller_env()) {
  if (identical(interval, "none") && !level_given) {
    return(interval)
  }
  choices <- c("none", "prediction", if (has_trait(model, "exact")) "confidence")
  interval <- check_choice(interval, choices, call = call)
  if (interval != "none" && (!has_numbers(model) || type != "response")) {
    abort_input("Only the prediction of a numeric response has an interval.", "argument", call)
  }
  check_level_used(model, interval, type, level_given, call)
  interval
}

check_level_used <- function(model, interval, type, given, call) {
  if (has_members(model)) {
    fixed <- !type %in% names(outcome_types(model$outcome))
    check_unused(c(level = given && fixed), "this `type` does not depend on it", call)
  } else {
    check_unused(c(level = given && interval == "none"), "there is no `interval`", call)
  }
}

with_acceptance_level <- function(model, level, given, call = rlang::caller_env()) {
  if (given && has_members(model)) {
    model$settings$level <- check_number(level, 0.5, 1, open = TRUE, call = call)
  }
  model
}

# Checking every row of a large batch would cost more than predicting its numbers. So a spread of
# rows is looked at first, with those that are outside the training range by a fifth of that range.
# A class always sounds sure, and is always checked. Returns the grades of domain_distances().
screen_domain <- function(model, data, outputs, probes = 32) {
  n <- nrow(outputs)
  range <- model$outcome[["range"]]
  if (n > probes && !is.null(range)) {
    off <- abs(shift_columns(outputs, (range[1, ] + range[2, ]) / -2))
    cells <- which(off > by_column(0.7 * (range[2, ] - range[1, ]), off))
    rows <- unique(c(even_positions(n, probes), (cells - 1L) %% n + 1L))
    grade <- domain_distances(model, data_rows(data, rows))$grade
    if (!any(grade == 2) && !has_drifted(grade)) {
      return(integer(n))
    }
  }
  domain_distances(model, data)$grade
}

warn_infinite <- function(model, outputs, samples) {
  rows <- if (isTRUE(model$outcome[["power"]] < 0)) which(rowSums(outputs <= 0) > 0)
  if (length(rows) > 0) {
    warn_fit(c(
      "The prediction is infinite for {listing('sample', samples[rows] %||% rows)}.",
      i = "It lies past what a negative power can stand for. Try a milder {.arg transform}."
    ), "range")
  }
}

#' @rdname predict.cuvette_model
#' @export
fitted.cuvette_model <- function(object, ...) {
  predict(object, ...)
}

#' @rdname predict.cuvette_model
#' @export
residuals.cuvette_model <- function(object, ...) {
  check_no_dots(...)
  model <- open_model(object)
  if (!has_numbers(model)) {
    abort_input("Only a model of a numeric response has residuals.", "argument")
  }
  as_responses(model$outcome, training_data(model)$y, model$data$samples) - fitted(model)
}

# The data after the model's preprocessing; the training data if `newdata` is NULL.
prepared_input <- function(model, newdata, call = rlang::caller_env()) {
  data <- if (is.null(newdata)) training_data(model, call) else new_rows(model, newdata, call)
  apply_prep(model[["prep"]], data)
}

# `newdata` as a data object.
new_rows <- function(model, newdata, call) {
  UseMethod("new_rows")
}

#' @export
new_rows.cuvette_model <- function(model, newdata, call) {
  match_new_data(model$blueprint, newdata, call)
}

# Calls `compute` on the data of the rows that the model can take, and gives the others NA.
for_usable_rows <- function(model, data, compute) {
  x <- data$x
  skipped <- incomplete_rows(x)
  if (length(skipped) > 0 && isTRUE(model$settings$gaps)) {
    skipped <- skipped[rowSums(!is.na(x[skipped, , drop = FALSE])) == 0]
  }
  if (length(skipped) == 0 && nrow(x) > 0) {
    return(compute(data))
  }
  usable <- setdiff(seq_len(nrow(x)), skipped)
  # With no row to use, a row of zeros shows the shape of the result.
  data <- data_rows(data, if (length(usable) > 0) usable else NA_integer_)
  if (length(usable) == 0) {
    data$x[] <- 0
  }
  result <- if (length(usable) > 0) compute(data) else quietly(compute(data))
  at <- match(seq_len(nrow(x)), usable)
  if (is.list(result)) lapply(result, take_rows, at) else take_rows(result, at)
}

# The engine's outputs for preprocessed rows.
predict_prepared <- function(model, x) {
  if (length(model[["chosen"]]) > 0) {
    model$settings[names(model$chosen)] <- model$chosen
  }
  for_usable_rows(model, list(x = x), function(data) {
    outputs <- engine_predict(model, data$x)
    outputs <- if (is.matrix(outputs)) outputs else matrix(outputs)
    if (is.null(model[["correction"]])) outputs else corrected_outputs(model$correction, outputs)
  })
}

# The same for data before the steps.
predict_outputs <- function(model, data) {
  predict_prepared(model, apply_prep(model[["prep"]], data)$x)
}

# In the user's units, or as probabilities.
predict_values <- function(model, data) {
  outcome_values(model$outcome, predict_outputs(model, data))
}

# The same for a matrix with the columns of the training data.
predict_matrix <- function(model, x) {
  predict_values(model, list(x = x, axis = model$blueprint$axis))
}
