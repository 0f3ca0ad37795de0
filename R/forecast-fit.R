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
#' @param ... Named arguments of [fit_mlp()], [fit_pls()] or [fit_svr()], such as `hidden` or
#'   `transform`.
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
  again <- formula_call(x, "fit_forecast")
  if (!is.null(again)) {
    return(eval(again))
  }
  call <- rlang::current_env()
  dots <- list(...)
  unnamed <- rlang::names2(dots) == ""
  given <- input_source(x, NULL, data, formula, dots[unnamed], call)
  settings <- list(
    lags = check_count(lags, max = 1000, null = TRUE), max_lags = check_count(max_lags, max = 1000),
    method = check_choice(method, c("mlp", "pls", "svr")), given_folds = folds, scale = FALSE
  )
  check_unused(c(max_lags = !is.null(lags) && !missing(max_lags)), "`lags` is given")
  arguments <- check_learner_arguments(dots[!unnamed], method)
  settings$arguments <- c(arguments, scale = check_flag(scale))
  source <- series_source(given, date, call)
  series <- read_series(source$blueprint, source$data, source$env, call, source$arg)
  width <- window_width(series, settings, call)
  windows <- training_windows(series, width, settings$lags %||% 1L, call)
  data <- c(whole_windows(windows), list(table = source$data, extra = windows))
  settings$folds <- forecast_folds(folds, data$row, series$length, call)
  input <- as_input(data, list(series = series$blueprint, width = ncol(windows$x)))
  input[c("seed", "call")] <- list(check_count(seed, min = 0, null = TRUE), call)
  fit <- train_model("forecast", input, settings)
  report_lost_windows(series, fit$lags, fit$samples)
  fit$series <- series[names(series) != "blueprint"]
  fit
}

forecast_fitter <- function(method) {
  switch(method,
    mlp = fit_mlp,
    pls = fit_pls,
    svr = fit_svr
  )
}

check_learner_arguments <- function(dots, method, call = rlang::caller_env()) {
  check_unused(c(groups = "groups" %in% names(dots)), "the rows are those of a series", call)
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

#' @export
formula_sides.cuvette_forecast <- function(model) {
  terms <- term_expressions(model$blueprint$series$terms)
  list(left = terms[[1]], right = sum_of_terms(terms[-1]))
}

#' @export
fit_arguments.cuvette_forecast <- function(model, known) {
  settings <- model$settings
  c(drop_null(list(
    lags = settings$lags, max_lags = settings$max_lags, method = settings$method,
    folds = settings$given_folds, date = model$blueprint$series[["date"]] %||% FALSE,
    seed = model$seed
  )), settings$arguments)
}
