# The engine of a forecast chooses the length of the window, and holds a whole model inside.
# `data$x` has the windows of the longest length that are whole. `data$extra` also has those that a
# gap cuts short, which a shorter window can use.

#' @export
engine_search.cuvette_forecast <- function(model, data, size) {
  if (is.null(model$settings$lags)) {
    longest <- ncol(data$x) %/% length(model$blueprint$series$variables)
    limited <- longest == model$settings$max_lags && longest > 1
    range <- new_range(seq_len(longest), advice = if (limited) c(more = "Raise {.arg max_lags}."))
    new_search(list(lags = range), "rmse", tolerance = 0.001)
  }
}

# Settings that suit a long window can be wrong for a short one, so they are tuned for both ends,
# and each window is judged by the better of the two.
#' @export
try_candidates.cuvette_forecast <- function(model, folds, values, round) {
  data <- folds$data
  pilots <- lapply(unique(c(max(values$lags), 1)), function(lags) {
    quietly(fit_learner(model, first_lags(model, data$x, lags), data$y))
  })
  pilots <- pilots[!duplicated(lapply(pilots, chosen_settings))]
  observed <- data$y[tested_rows(folds$splits)]
  predicted <- lapply_with_progress(values$lags, function(lags) {
    found <- vapply(pilots, function(pilot) {
      pilot$data[c("x", "axis")] <- list(first_lags(model, data$x, lags), NULL)
      outcome_values(pilot$outcome, quietly(find_held_out(pilot))$outputs)[, 1]
    }, observed)
    found <- matrix(found, length(observed))
    found[, which.min(colSums((found - observed)^2))]
  }, "Comparing windows")
  list(candidates = values, predicted = do.call(cbind, predicted))
}

#' @export
engine_fit.cuvette_forecast <- function(model, data) {
  lags <- model$settings$lags
  windows <- data[["extra"]] %||% data
  model$settings$folds <- folds_for_window(model, windows, lags)
  windows$x <- first_lags(model, windows$x, lags)
  windows <- whole_windows(windows)
  list(lags = lags, model = fit_learner(model, windows$x, windows$y))
}

#' @export
engine_describe.cuvette_forecast <- function(model, data, tuning) {
  list(
    validation = tuning$candidates[c("lags", "rmse", "mae")], samples = model$model$samples,
    tuned = model$model[["tuned"]]
  )
}

# `initial` counts whole windows of the longest length; a shorter window fits more often into the
# same days.
folds_for_window <- function(model, data, lags) {
  folds <- model$settings$folds
  if (!is.null(folds[["initial"]])) {
    first_tested <- which(stats::complete.cases(data$x))[folds$initial + 1]
    whole <- which(stats::complete.cases(first_lags(model, data$x, lags)))
    folds$initial <- sum(whole < first_tested)
  }
  folds
}

first_lags <- function(model, x, lags) {
  x[, seq_len(lags * length(model$blueprint$series$variables)), drop = FALSE]
}

fit_learner <- function(model, x, y) {
  settings <- model$settings
  fitter <- forecast_fitter(settings$method)
  rlang::inject(fitter(x, y, !!!settings$arguments, groups = FALSE, folds = settings$folds))
}

#' @export
engine_predict.cuvette_forecast <- function(model, x) {
  predict_matrix(model$model, first_lags(model, x, model$lags))
}

#' @export
chosen_settings.cuvette_forecast <- function(model) {
  c(list(lags = model$lags), chosen_settings(model$model))
}
