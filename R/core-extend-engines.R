#' Add a kind of model of your own
#'
#' A kind of model is an *engine*: it fits a preprocessed matrix, and predicts from one. The package
#' supplies the rest of [what every model does][cuvette_model]: formulas, replicates, preprocessing,
#' transformed responses, tuning, validation, intervals, flags, class probabilities, plots, reports
#' and storage.
#'
#' Write a function `fit_<kind>()` that passes the user's data to `model_input()`, and the result to
#' `train_model()`. Then write methods for the class `cuvette_<kind>`:
#'
#' * `engine_fit()` returns a named list of all that prediction needs. These become fields of the
#'   model, and must be plain values, without functions or environments. It finds its settings in
#'   `model$settings`, with a value in place of each that was left `NULL`. It runs in every fold.
#' * `engine_predict()` returns a matrix with a row for each row of `x`, and a column for each
#'   response or class. For classes, the values rank them, and the package learns from held-out
#'   samples how to turn them into probabilities.
#' * `engine_search()` is optional. It returns a named list with the candidate values for each
#'   setting that is to be tuned, the simplest model first. `search_range()` adds values that are
#'   tried only if the best lies at an edge.
#' * `engine_describe()` is optional. It returns further fields, which no fold needs. Those with
#'   values for each training sample go in a list `by_sample`, so that [strip_data()] removes them.
#'
#' The methods must be there whenever the model is used, also on the workers of a future plan, so a
#' package is the best place for them.
#'
#' @inheritParams cuvette_model
#' @param ... Further arguments of the user's call: `data`, `formula` and `seed`.
#' @param .response String: `"numeric"`, `"classes"`, `"any"` of the two, or `"none"`.
#' @param .gaps Logical: can the engine take missing cells?
#' @param .call The environment of the function that errors should name.
#' @param kind String: the name of the kind.
#' @param input The result of `model_input()`.
#' @param settings Named list of the engine's own settings.
#' @param model The model: its `settings` and, after `engine_fit()`, the fields that it returned.
#' @param data For `model_input()`, a data frame. For the engine, the preprocessed training samples,
#'   as a list: the matrix `x`, its `axis`, the response `y` (a matrix or a factor), and the
#'   `groups` of replicates, if there are any.
#' @param size Whole number: the rows in the smallest training set of the folds.
#' @param tuning `NULL` if nothing was tuned. Else a list whose table `candidates` has the settings
#'   that were tried, and their errors.
#' @returns `train_model()` returns a [model][cuvette_model] of class `cuvette_<kind>`.
#' @seealso [cuvette_steps], to add a preprocessing step.
#' @examples
#' fit_ridge <- function(x, y = NULL, penalty = NULL, ...) {
#'   train_model("ridge", model_input(x, y, ..., .response = "numeric"), list(penalty = penalty))
#' }
#' engine_fit.cuvette_ridge <- function(model, data) {
#'   x <- scale(data$x, scale = FALSE)
#'   inner <- crossprod(x) + diag(model$settings$penalty, ncol(x))
#'   slopes <- solve(inner, crossprod(x, data$y))
#'   list(slopes = slopes, intercept = colMeans(data$y) - drop(colMeans(data$x) %*% slopes))
#' }
#' engine_predict.cuvette_ridge <- function(model, x) {
#'   sweep(x %*% model$slopes, 2, model$intercept, "+")
#' }
#' engine_search.cuvette_ridge <- function(model, data, size) {
#'   list(penalty = search_range(10^(1:-3), more = list(10^(-4:-7))))
#' }
#' for (generic in c("engine_fit", "engine_predict", "engine_search")) {
#'   .S3method(generic, "cuvette_ridge")
#' }
#'
#' fit <- fit_ridge(fat ~ spectra, meat[1:150, ], prep = prep_snv())
#' fit
#' predict(fit, meat[151:153, ], interval = "prediction")
#' @name cuvette_engines
#' @export
engine_fit <- function(model, data) {
  UseMethod("engine_fit")
}

#' @rdname cuvette_engines
#' @export
engine_predict <- function(model, x) {
  UseMethod("engine_predict")
}

#' @rdname cuvette_engines
#' @export
engine_search <- function(model, data, size) {
  UseMethod("engine_search")
}

#' @export
engine_search.cuvette_model <- function(model, data, size) {
  if (has_trait(model, "linear")) ncomp_search(model, data, size)
}

#' @rdname cuvette_engines
#' @export
engine_describe <- function(model, data, tuning) {
  UseMethod("engine_describe")
}

#' @export
engine_describe.cuvette_model <- function(model, data, tuning) {
  if (has_trait(model, "linear")) {
    return(describe_regression(model, data, tuning))
  }
  if (!is_plain(unclass(model))) {
    abort_input("{.fn engine_fit} must return no function or environment.", "engine")
  }
  list(validation = tuning$candidates)
}
