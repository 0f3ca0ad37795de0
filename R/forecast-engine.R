# The engine of a forecast chooses the length of the window, and holds a whole model inside.
# `data$x` has the windows of the longest length that are whole. `data$extra` also has those that a
# gap cuts short, which a shorter window can use.

#' @export
engine_search.cuvette_forecast <- function(model, data, size) {
  if (is.null(model$settings$lags)) {
    variables <- length(model$blueprint$series$variables)
    longest <- (ncol(data$x) - extra_inputs(model)) %/% variables
    # A season uses all of a window that just spans it, which is no sign that it is too short.
    seasonal <- longest > 10 && longest == season_length(model$blueprint$series) + 2
    limited <- longest == model$settings$max_lags && longest > 1 && !seasonal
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

# How many columns follow the window in window_inputs().
extra_inputs <- function(model) {
  length(columns_known_ahead(model)) + isTRUE(model$settings[["linear_path"]])
}

first_lags <- function(model, x, lags, extras = TRUE) {
  window <- seq_len(lags * length(model$blueprint$series$variables))
  x[, c(window, if (extras) utils::tail(seq_len(ncol(x)), extra_inputs(model))), drop = FALSE]
}

fit_learner <- function(model, x, y) {
  settings <- model$settings
  if (!isTRUE(settings[["linear_path"]])) {
    return(fit_plain(settings$method, x, y, settings$arguments, settings$folds))
  }
  linear <- fit_autoregression(x, y, settings)
  if (settings$method == "linear" || (settings$method == "auto" && !shows_curvature(linear))) {
    return(linear)
  }
  if (settings$method != "auto") {
    return(with_curve(linear, settings))
  }
  curved <- quietly(with_curve(linear, settings))
  if (curve_is_better(curved, linear)) curved else linear
}

fit_plain <- function(method, x, y, arguments, folds) {
  fitter <- forecast_fitter(method)
  rlang::inject(fitter(x, y, !!!arguments, groups = FALSE, folds = folds))
}

#' @export
engine_predict.cuvette_forecast <- function(model, x) {
  forecast_values(model, forecast_outputs(model, first_lags(model, x, model$lags)))
}

#' @export
chosen_settings.cuvette_forecast <- function(model) {
  c(list(lags = model$lags), chosen_settings(model$model))
}
