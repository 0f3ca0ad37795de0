# A model after fitting: its format, its checks, and its training data.

# Raise it when a stored field changes, and migrate older models in check_model().
format_version <- 1L

check_model <- function(model, arg = rlang::caller_arg(model), call = rlang::caller_env()) {
  if (!inherits(model, "cuvette_model")) {
    abort_argument(model, "a model from a fit_*() function", arg, call)
  }
  if (model$format_version > format_version) {
    abort_input(c(
      "This model was saved by a newer version of cuvette, in format {model$format_version}.",
      i = "This version reads formats up to {format_version}: update the package."
    ), "version", call)
  }
}

# For a function that takes one kind of model, such as "pca".
check_kind <- function(model, kind, arg = rlang::caller_arg(model), call = rlang::caller_env()) {
  if (!inherits(model, paste0("cuvette_", kind))) {
    abort_argument(model, paste0("a model from fit_", kind, "()"), arg, call)
  }
  check_model(model, arg, call)
}

has_data <- function(model) {
  !is.null(model[["data"]])
}

training_data <- function(model, call = rlang::caller_env()) {
  model[["data"]] %||% abort_input(
    "This needs the training data, which {.fn strip_data} removed from the model.",
    "stripped", call
  )
}

#' Remove the training data from a model
#'
#' A model keeps its training data, as [lm()] does, so that it can be validated and plotted.
#' Strip it to share or deploy a smaller model. Predictions, their intervals and the flags for new
#' samples stay as they were; fitted values, validation and plots of the samples are lost.
#'
#' What a model needs for prediction stays, and may reveal samples: the support vectors and
#' landmarks of [fit_svr()] are training rows.
#'
#' @param fit A model from a `fit_*()` function.
#' @returns The model without its data.
#' @examples
#' fit <- fit_pls(fat ~ spectra, meat, ncomp = 10)
#' small <- strip_data(fit)
#' c(object.size(fit), object.size(small))
#' predict(small, meat[1:2, ], interval = "prediction")
#' @export
strip_data <- function(fit) {
  check_model(fit)
  if (!has_data(fit)) {
    return(fit)
  }
  fit <- strip_model(fit)
  fit$data <- NULL
  fit
}

# Stores what prediction would compute from the data on request, and drops values by sample.
strip_model <- function(model) {
  UseMethod("strip_model")
}

#' @export
strip_model.cuvette_model <- function(model) {
  if (!is.null(model$blueprint$responses)) {
    model$held_out_errors <- held_out_errors(model)
  }
  model
}
