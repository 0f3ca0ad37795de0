#' Predict new samples
#'
#' Columns are matched by name, and spectra by their position on the axis, so `900`, `"900 nm"`
#' and `X900` are one column; positions may differ by 2% of a step. Other columns are ignored.
#' Input without names is matched by position. The model's preprocessing is repeated as learned.
#'
#' A row with a missing cell gives `NA`, unless the model was itself fitted to data with gaps.
#' [fit_pca()] always estimates such cells, and scores the row.
#'
#' Unless a model's own page says otherwise, an interval is the prediction plus and minus a
#' quantile of the absolute out-of-fold errors of the training samples, with the chosen settings.
#' It holds for samples like those; [augment()][augment.cuvette_model] flags the others. The
#' errors are computed on request, and stored by [strip_data()].
#'
#' @param object A model from a `fit_*()` function.
#' @param newdata A matrix or data frame, or a vector for one sample. The default is the training
#'   data.
#' @param interval String: `"none"` or `"prediction"`.
#' @param level Number between 0 and 1: the share of samples that an interval should cover.
#' @param type String. For classes, `"scores"` gives the value by which each class is ranked, in
#'   place of the `"response"`.
#' @param ... Not used.
#' @returns One result for each row, in order and in the units of the response: a numeric vector,
#'   a matrix for several responses, or a factor. With an interval, a data frame of `fit`, `lwr`
#'   and `upr`, each a matrix if there are several responses. A model without a response gives
#'   its scores.
#' @examples
#' fit <- fit_pls(fat ~ spectra, meat[1:150, ], ncomp = 10, prep = prep_snv())
#' predict(fit, meat[151:153, ], interval = "prediction")
#' @export
predict.cuvette_model <- function(object, newdata = NULL, interval = "none", level = 0.95,
                                  type = "response", ...) {
  check_no_dots(...)
  interval <- check_choice(interval, c("none", "prediction"))
  level <- check_number(level, 0, 1, open = TRUE)
  type <- check_choice(type, c("response", if (has_classes(object)) "scores"))
  input <- prepared_input(object, newdata)
  values <- predict_prepared(object, input$x)
  if (interval == "none") {
    return(as_prediction(object, values, input$samples, type))
  }
  if (is.null(object$blueprint$responses)) {
    abort_input("Only a model of a numeric response gives intervals.", "argument")
  }
  half <- interval_half_width(object, input$x, level)
  bounds <- list(fit = values, lwr = values - half, upr = values + half)
  new_table(lapply(bounds, as_prediction, model = object), input$samples)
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
  if (is.null(object$blueprint$responses)) {
    abort_input("Only a model of a numeric response has residuals.", "argument")
  }
  as_prediction(object, training_data(object)$y, object$data$samples) - fitted(object)
}

# list(x, samples) after the model's preprocessing; of the training rows if `newdata` is NULL.
prepared_input <- function(model, newdata, call = rlang::caller_env()) {
  check_model(model, call = call)
  input <- if (is.null(newdata)) {
    training_data(model, call)
  } else {
    new_input(model$blueprint, newdata, call)
  }
  list(x = apply_prep(model[["prep"]], input$x), samples = input$samples)
}

# Calls `compute` on the rows that the model can take, and gives the others NA.
for_usable_rows <- function(model, x, compute) {
  skipped <- incomplete_rows(x)
  if (isTRUE(model$settings$gaps)) {
    skipped <- skipped[rowSums(!is.na(x[skipped, , drop = FALSE])) == 0]
  }
  if (length(skipped) == 0 && nrow(x) > 0) {
    return(compute(x))
  }
  usable <- setdiff(seq_len(nrow(x)), skipped)
  # With no row to use, a row of zeros shows the shape of the result.
  result <- compute(if (length(usable) > 0) x[usable, , drop = FALSE] else matrix(0, 1, ncol(x)))
  at <- match(seq_len(nrow(x)), usable)
  if (is.list(result)) lapply(result, take_rows, at) else take_rows(result, at)
}

predict_prepared <- function(model, x) {
  for_usable_rows(model, x, function(x) predict_rows(model, x))
}

predict_matrix <- function(model, x) {
  predict_prepared(model, apply_prep(model[["prep"]], x))
}

as_prediction <- function(model, values, samples = NULL, type = "response") {
  blueprint <- model$blueprint
  if (has_classes(model) && type == "response") {
    return(stats::setNames(winning_class(values, blueprint$classes), samples))
  }
  if (length(blueprint$responses) == 1) {
    return(stats::setNames(as.vector(values), samples))
  }
  columns <- blueprint$responses %||% blueprint$classes %||% colnames(values)
  dimnames(values) <- list(samples, columns)
  values
}

winning_class <- function(scores, classes) {
  structure(max.col(scores, "first"), levels = classes, class = "factor")
}
