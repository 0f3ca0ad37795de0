# A model of fit_auto() is a weighted mean of its members, which are models without data.

#' @export
model_traits.cuvette_auto <- function(model) {
  c("scales", "balanced")
}

#' @export
engine_fit.cuvette_auto <- function(model, data) {
  members <- lapply(model$settings$members, function(member) {
    best <- c(quietly(prepare_pipeline(member$model, data)), member["tuning"])
    fitted <- quietly(fit_tuned(member$model, best))$model
    fitted$work <- NULL
    fitted
  })
  weights <- model$settings$weights
  logs <- vapply(members, function(member) has_step(member$prep, "log"), NA)
  list(
    members = members, weights = weights, member_axis = data$axis,
    log_floor = if (sum(weights[logs]) >= 0.5) learn_step(prep_log(), data)$zero
  )
}

#' @export
engine_predict.cuvette_auto <- function(model, x) {
  data <- list(x = x, axis = model[["member_axis"]])
  found <- collect_conditions(lapply(model$members, predict_values, data))
  # Several members may refuse a row for the same reason.
  for (kind in names(found$warnings)) {
    warn_fit("{found$warnings[[kind]]}", kind)
  }
  Reduce(`+`, Map(`*`, found$value, model$weights))
}

#' @export
engine_describe.cuvette_auto <- function(model, data, tuning) {
  check_some_variation(data$x)
  if (watches_scaled(model, data)) {
    warn_constant(data$x, column_scaling(data$x)$factor == 0)
  }
  list(candidates = tuning$records[[1]], chosen = list(), spectra = looks_like_spectra(data))
}

#' @export
chosen_settings.cuvette_auto <- function(model) {
  list(members = length(model$members), leader = model_kind(model$members[[1]]))
}

# The columns of a table may be in any units.
#' @export
watches_scaled.cuvette_auto <- function(model, data) {
  model$settings$scale || !looks_like_spectra(data)
}

# A blank is an ordinary sample among skewed amounts, but not to members that take logarithms. The
# rows may be a flow of an export.
#' @export
watched_rows.cuvette_auto <- function(model, data) {
  x <- NextMethod()
  floor <- model[["log_floor"]]
  if (is.null(floor)) x else log(if (is.matrix(x)) shift_columns(abs(x), floor) else abs(x) + floor)
}
