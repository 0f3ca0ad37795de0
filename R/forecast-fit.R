#' Forecast a series from its recent past
#'
#' Predicts the next value of a series, such as tomorrow's dust, from a window of the values before
#' it and of any covariates. The model inside is a neural network, PLS or SVR.
#'
#' With `lags = 7`, day t is predicted from days t - 1 to t - 7 of the series and of each
#' covariate. Nothing from day t itself is used. Left `NULL`, `lags` is chosen from a rolling
#' origin: each block of days is predicted by a model, scaling included, that was fitted to earlier
#' days only. The settings of the model inside are tuned in the same way, for the shortest and the
#' longest window, to compare all windows with both, and again for the one chosen.
#'
#' The *skill* against another forecast is 1 minus the ratio of the two RMSEs, from the rolling
#' origin: 0 is no gain, and 1 is perfect. Persistence repeats the last value. The autoregression
#' is linear in the same window of the series, without covariates. The mean is that of the earlier
#' days. On pure noise even the mean has a skill of 0.29 against persistence, so a useful forecast
#' must beat all three. The settings were chosen on these same days; [cross_validate()] repeats the
#' choice inside each split.
#'
#' A network or SVR levels off outside the values it has seen. For a series that trends or drifts,
#' use `method = "pls"`, or forecast the changes.
#'
#' @section Dates and gaps:
#' Rows are put in order of date. The time step is the shortest between two rows, and may be
#' calendar months or any length of time; every row must be a whole number of steps from the first.
#' An absent day, or a missing value, removes only the windows that it touches, with a message. So
#' does a row without a date. A repeated date is an error. If gaps would remove over half the
#' windows of length `max_lags`, shorter ones are tried.
#'
#' @param x The series: a numeric vector or `ts`; a data frame, whose first column besides the
#'   dates is forecast with the others as covariates; or a formula such as
#'   `pm10 ~ so2 + temperature` or `pm10 ~ 1`, followed by the data frame.
#' @param lags Whole number: the length of the window, or `NULL` to choose it.
#' @param max_lags Whole number: the longest window to try, at most 1,000.
#' @param ... Named arguments of [fit_mlp()], [fit_pls()] or [fit_svr()], such as `hidden`.
#' @param data A data frame, if `x` is a formula.
#' @param date String: the column of dates, date-times, text such as `"2024-01-31"` or
#'   `"2024-01"`, or numbers (`20240131` is read as a date). The default is the column that holds
#'   dates; or else the one named `date`, `day` or `time`; or else a `year` that does not repeat, or
#'   a rising `month`, `week` or `hour`. Without one, or with `FALSE`, the rows are consecutive.
#' @param method String: `"mlp"`, `"pls"` or `"svr"`.
#' @param scale Logical: autoscale the inputs?
#' @param folds A scheme from [folds_time()], whose `initial` counts rows of the series. The
#'   default predicts the later half in 5 blocks.
#' @param seed Optional whole number, to repeat a fit whose `seed` field or report gives it.
#' @param formula Another name for `x`.
#' @returns A [model][cuvette_model] of class `cuvette_forecast`:
#' * `lags`: the length of the window.
#' * `validation`: `lags` and its `rmse` and `mae` on the days that all windows share, if it was
#'   chosen.
#' * `model`: the model inside, whose variables are named like `pm10_lag1`.
#'
#' [predict()][predict.cuvette_forecast] forecasts. `fitted()`, `residuals()` and `augment()` have
#' a value for each row of the series, `NA` where it has no whole window. `summary()` has the table
#' `skill`. `tidy()` and `coef()` are those of the model inside.
#'
#' Plot types: `"series"`, measured and forecast over time (takes `horizon`, `level`, and `last`,
#' the number of steps to show); `"lags"`, the error by window length; `"predicted"` against
#' measured; `"importance"` and `"dependence"` (see [effects_plots]).
#' @references Tashman LJ (2000). Out-of-sample tests of forecasting accuracy: an analysis and
#'   review. *International Journal of Forecasting* 16, 437-450.
#' @family predictive models
#' @examples
#' set.seed(1)
#' days <- subset(chicago, date >= "1995-01-01" & date <= "1995-09-30")
#' fit <- fit_forecast(pm10 ~ temperature, days, max_lags = 5, hidden = 3)
#' summary(fit)
#' predict(fit, horizon = 3, interval = "prediction")
#' plot(fit, horizon = 7, last = 60)
#' @export
fit_forecast <- function(x, lags = NULL, max_lags = 10, ..., data = NULL, date = NULL,
                         method = "mlp", scale = TRUE, folds = NULL, seed = NULL,
                         formula = NULL) {
  call <- rlang::current_env()
  if (!is.null(formula)) {
    data <- data %||% if (!missing(x)) x
    x <- formula
  }
  rlang::check_required(x)
  named <- rlang::names2(match.call(function(...) NULL))[-1]
  given <- with_data_in_place(x, data, lags, max_lags, list(...), named)
  settings <- list(
    lags = check_count(given$lags, max = 1000, null = TRUE, arg = "lags"),
    max_lags = check_count(given$max_lags, max = 1000, arg = "max_lags"),
    method = check_choice(method, c("mlp", "pls", "svr")), given_folds = folds
  )
  settings$arguments <- c(check_learner_arguments(given$dots, method), scale = check_flag(scale))
  seed <- check_count(seed, min = 0, null = TRUE)
  source <- series_source(x, given$data, date, call)
  series <- read_series(source$blueprint, source$data, source$env, call, source$arg)
  width <- window_width(series, settings, call)
  windows <- training_windows(series, width, settings$lags %||% 1L, call)
  whole <- whole_windows(windows)
  settings$folds <- forecast_folds(folds, whole$row, series$length, call)
  blueprint <- list(series = series$blueprint, width = ncol(windows$x))
  input <- list(data = windows, blueprint = blueprint, seed = seed)
  fit <- fit_model("forecast", input, settings)
  report_lost_windows(series, fit$lags, fit$model$samples)
  fit$data <- whole
  fit$samples <- fit$model$samples
  fit$series <- series[names(series) != "blueprint"]
  fit
}

# In fit_forecast(y ~ x, days, 7), the data frame takes the place of the first argument that was
# not named, and the others belong one place earlier. `named` are the names in the call.
with_data_in_place <- function(x, data, lags, max_lags, dots, named) {
  given <- list(data = data, lags = lags, max_lags = max_lags, dots = dots)
  at <- Position(is.data.frame, c(list(lags, max_lags), dots))
  if (any(!inherits(x, "formula"), !is.null(data), is.na(at))) {
    return(given)
  }
  if (at > 2) {
    return(replace(given, c("data", "dots"), list(dots[[at - 2]], dots[-(at - 2)])))
  }
  if (at == 2) {
    return(replace(given, c("data", "max_lags"), list(max_lags, 10)))
  }
  if (sum(named == "") > 2 && !"max_lags" %in% named) {
    return(list(data = lags, lags = max_lags, max_lags = 10, dots = dots))
  }
  replace(given, c("data", "lags"), list(lags, NULL))
}

forecast_fitter <- function(method) {
  switch(method,
    mlp = fit_mlp,
    pls = fit_pls,
    svr = fit_svr
  )
}

check_learner_arguments <- function(dots, method, call = rlang::caller_env()) {
  known <- setdiff(names(formals(forecast_fitter(method))), c("x", "y", "groups", "..."))
  rlang::exec(check_no_dots, !!!dots[!rlang::names2(dots) %in% known], call = call)
  dots
}

forecast_folds <- function(folds, rows, n, call) {
  if (!is.null(folds) && !(inherits(folds, "cuvette_folds") && folds$scheme == "time")) {
    abort_input(
      "{.arg folds} must come from {.fn folds_time}: other schemes let a forecast see the future.",
      "folds", call
    )
  }
  as_series_folds(folds %||% folds_time(k = 5), rows, n, call)
}

# `data$x` holds the longest window, and is NA where a gap cuts that short.
#' @export
train_model.cuvette_forecast <- function(model, data, call) {
  lags <- model$settings$lags
  search <- NULL
  if (is.null(lags)) {
    search <- compare_windows(model, whole_windows(data), call)
    lags <- which(search$rmse <= 1.001 * min(search$rmse))[1]
    model$settings$folds <- folds_for_window(model, data, lags)
    if (lags == model$settings$max_lags && lags > 1) {
      warn_edge("lags", lags, "Raise {.arg max_lags}.")
    }
  }
  data$x <- first_lags(model, data$x, lags)
  list(lags = lags, validation = search, model = fit_learner(model, whole_windows(data), call))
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

fit_learner <- function(model, data, call) {
  settings <- model$settings
  fitter <- forecast_fitter(settings$method)
  withCallingHandlers(
    rlang::inject(fitter(data$x, data$y, !!!settings$arguments, folds = settings$folds)),
    cuvette_error = function(e) {
      e$call <- rlang::error_call(call)
      rlang::cnd_signal(e)
    }
  )
}

# Settings that suit a long window can be wrong for a short one, so they are tuned for both ends,
# and each window is judged by the better of the two.
compare_windows <- function(model, data, call) {
  longest <- ncol(data$x) / length(model$blueprint$series$variables)
  cut_to <- function(lags) replace(data, "x", list(first_lags(model, data$x, lags)))
  pilots <- lapply(unique(c(longest, 1)), function(lags) {
    in_fold(fit_learner(model, cut_to(lags), call))
  })
  pilots <- pilots[!duplicated(lapply(pilots, chosen_settings))]
  errors <- lapply_with_progress(seq_len(longest), function(lags) {
    errors <- vapply(pilots, function(pilot) {
      pilot$data$x <- cut_to(lags)$x
      errors <- in_fold(held_out_errors(pilot))
      c(sqrt(mean(errors^2)), mean(abs(errors)))
    }, numeric(2))
    errors[, which.min(errors[1, ])]
  }, "Comparing windows")
  errors <- do.call(rbind, errors)
  new_table(list(lags = seq_len(longest), rmse = errors[, 1], mae = errors[, 2]))
}

#' @export
predict_rows.cuvette_forecast <- function(model, x) {
  predict_matrix(model$model, first_lags(model, x, model$lags))
}

#' @export
chosen_settings.cuvette_forecast <- function(model) {
  c(list(lags = model$lags), chosen_settings(model$model))
}
