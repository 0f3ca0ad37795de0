#' Values and flags for each sample
#'
#' Use `augment()` to find the samples that a model fits badly or knows nothing about, among the
#' training rows or new ones. `glance()` gives one row for the whole model.
#'
#' @param x A model from a `fit_*()` function.
#' @param newdata A matrix or data frame, as for [predict()][predict.cuvette_model]. The default
#'   is the training data.
#' @param level Number between 0 and 1: the share of ordinary samples that each limit should
#'   pass. The default is high because several limits apply to every sample.
#' @param ... Not used.
#' @returns `augment()` gives a data frame with a row for each sample:
#' * `sample`: its name, or its row number.
#' * `.observed`, `.fitted` and `.resid`, as far as they are known; matrices for several responses.
#' * The model's own measures, listed on its help page.
#' * `.outlier`: the sample does not follow the model. A training sample is also flagged when it
#'   is misclassified, or when its residual is beyond the normal quantile for `level`.
#' * `.extrapolation`: the sample lies outside the region that the training data cover.
#'
#' `glance()` gives the size of the data, the settings in use and the *training* error.
#' @examples
#' fit <- fit_pls(fat ~ spectra, meat, ncomp = 10, prep = prep_snv())
#' subset(augment(fit), .outlier)
#' glance(fit)
#' @export
augment.cuvette_model <- function(x, newdata = NULL, level = 0.99, ...) {
  check_no_dots(...)
  level <- check_number(level, 0, 1, open = TRUE)
  input <- prepared_input(x, newdata)
  training <- is.null(newdata)
  measures <- for_usable_rows(x, input$x, function(rows) diagnose_rows(x, rows, training, level))
  values <- NULL
  if (has_response(x)) {
    observed <- if (training) x$data$y else observed_response(x, newdata)
    values <- response_columns(x, predict_prepared(x, input$x), observed)
    if (training) {
      measures$.outlier <- measures$.outlier | badly_fitted(values, level)
    }
  }
  new_table(c(list(sample = input$samples %||% seq_len(nrow(input$x))), values, measures))
}

# A list of vectors for the preprocessed rows, ending with `.outlier` and `.extrapolation`.
# `training` says whether they are the rows that the model was fitted to.
diagnose_rows <- function(model, x, training, level) {
  UseMethod("diagnose_rows")
}

observed_response <- function(model, newdata) {
  response <- model$blueprint$response
  given <- if (is.list(newdata)) names(newdata)
  if (is.null(response) || !all(term_variables(response) %in% given)) {
    return(NULL)
  }
  y <- evaluate_terms(response, newdata, arg = "newdata", call = NULL)[[1]]
  if (has_classes(model)) as.factor(y) else as_numeric_matrix(y, response$labels, NULL)
}

response_columns <- function(model, predicted, observed) {
  fitted <- as_prediction(model, predicted)
  if (is.null(observed)) {
    return(list(.fitted = fitted))
  }
  if (has_classes(model)) {
    return(list(.observed = observed, .fitted = fitted))
  }
  observed <- as_prediction(model, observed)
  list(.observed = observed, .fitted = fitted, .resid = observed - fitted)
}

badly_fitted <- function(values, level) {
  if (is.factor(values$.observed)) {
    return(values$.observed != values$.fitted)
  }
  residuals <- as.matrix(values$.resid)
  # In an exact fit, rounding is no residual.
  exact <- 1e-8 * apply(as.matrix(values$.observed), 2, stats::sd)
  limit <- pmax(stats::qnorm((1 + level) / 2) * sqrt(colMeans(residuals^2)), exact)
  rowSums(abs(residuals) > rep(limit, each = nrow(residuals))) > 0
}

#' @rdname augment.cuvette_model
#' @export
glance.cuvette_model <- function(x, ...) {
  check_model(x)
  settings <- lapply(chosen_settings(x), setting_as_cell)
  errors <- NULL
  if (has_response(x) && has_data(x)) {
    errors <- training_errors(x)
    errors <- errors[intersect(c("rmse", "r2", "accuracy"), names(errors))]
    errors <- lapply(errors, function(value) if (length(value) > 1) t(value) else value)
    names(errors) <- paste0("training_", names(errors))
  }
  new_table(c(list(samples = x$samples, variables = x$blueprint$width), settings, errors))
}

setting_as_cell <- function(value) {
  if (length(value) == 1) value else paste(value, collapse = ", ")
}

# A row for each response.
training_errors <- function(model) {
  data <- training_data(model)
  error_table(list(error_measures(data$y, predict_matrix(model, data$x))), colnames(data$y))
}
