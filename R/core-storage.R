# A model after fitting: its format, its checks, and its training data.

# Raise it when a stored field changes, and add a migration to open_model().
format_version <- 2L

# Every function that a user hands a model starts here, and goes on with the model returned.
open_model <- function(model, arg = rlang::caller_arg(model), call = rlang::caller_env()) {
  if (!inherits(model, "cuvette_model")) {
    abort_argument(model, "a model from a fit_*() function", arg, call)
  }
  if (model$format_version > format_version) {
    abort_input(c(
      "This model was saved by a newer version of cuvette, in format {model$format_version}.",
      i = "This version reads formats up to {format_version}: update the package."
    ), "version", call)
  }
  if (model$format_version == 1) migrate_model(model) else model
}

# For a function that takes one kind of model, such as "pca".
open_kind <- function(model, kind, arg = rlang::caller_arg(model), call = rlang::caller_env()) {
  if (!inherits(model, paste0("cuvette_", kind))) {
    abort_argument(model, paste0("a model from fit_", kind, "()"), arg, call)
  }
  open_model(model, arg, call)
}

# A model, a result that may hold models, or anything else.
open_stored <- function(object, call = rlang::caller_env()) {
  if (inherits(object, "cuvette_model")) open_model(object, "x", call) else migrate_result(object)
}

# The parts that cost passes over the data wait until they are needed: "held_out", "intervals",
# "alarm" and "limits". A model is a plain value, so they are then kept beside it for the session,
# and in it only by strip_data().
part_of <- function(model, part) {
  model[[part]] %||% remembered(model, part, find_part(model, part))
}

find_part <- function(model, part) {
  UseMethod("find_part")
}

#' @export
find_part.cuvette_model <- function(model, part) {
  switch(part,
    held_out = find_held_out(model),
    intervals = find_intervals(model),
    alarm = find_alarm(model),
    limits = find_limits(model)
  )
}

# `value` is evaluated only if it is not among those of the last few models. The key leaves out the
# bulk of the data, which it would keep alive.
remembered <- function(model, part, value) {
  key <- unclass(model)
  x <- key$data$x
  glimpse <- x[round(seq_len(64) / 64 * length(x))]
  key$data <- list(key$data$y, key$data[["groups"]], key$data[["grouping"]], dim(x), glimpse)
  for (entry in package_state$parts) {
    if (entry$part == part && identical(entry$key, key)) {
      return(entry$value)
    }
  }
  entry <- list(part = part, key = key, value = value)
  package_state$parts <- utils::head(c(list(entry), package_state$parts), 24)
  value
}

has_data <- function(model) {
  !is.null(model[["data"]])
}

training_data <- function(model, call = rlang::caller_env()) {
  remover <- if (is.null(model[["transfer"]])) "{.fn strip_data}" else "{.fn transfer_model}"
  model[["data"]] %||% abort_input(
    paste("This needs the training data, which", remover, "removed from the model."),
    "stripped", call
  )
}

#' Remove the training data from a model
#'
#' A model keeps its training data, as [lm()] does, so that it can be validated and plotted.
#' Strip it to share or deploy a smaller model. Predictions, their intervals and the flags for new
#' samples stay as they were, and need no further pass over held-out samples. Fitted values,
#' validation and plots of the samples are lost.
#'
#' What a model needs for prediction stays, and may reveal samples: the support vectors and
#' landmarks of [fit_svr()] and the points of [fit_clusters()] are training rows. One number for
#' each row stays too, by which [validate_model()] knows a training sample.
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
  model <- open_model(fit)
  if (!has_data(model)) {
    return(model)
  }
  model <- strip_model(model)
  model[model$parts$by_sample] <- NULL
  model
}

# Stores what prediction would compute from the data on request.
strip_model <- function(model) {
  UseMethod("strip_model")
}

#' @export
strip_model.cuvette_model <- function(model) {
  parts <- c("alarm", "limits", if (has_numbers(model)) "intervals")
  model[parts] <- lapply(parts, part_of, model = model)
  model$record <- training_record(model)
  model
}
