#' Forecast the next values of a series
#'
#' With `horizon`, forecasts that many steps past the end of the series. With `newdata` alone,
#' gives the one-step forecast of each of its rows, to compare with what was then measured.
#'
#' Beyond one step, forecasts stand in for the values not yet measured. Covariates are carried
#' forward by linear autoregressions of their own.
#'
#' Intervals come from 2,000 simulated futures, in which each step adds an error drawn from the
#' rolling-origin errors of the model. They widen with the horizon, need not be symmetric, and
#' hold as long as the series behaves as it did. The model's seed fixes them.
#'
#' @param object A model from [fit_forecast()].
#' @param newdata A series with the columns that the model was fitted to. If it has dates and
#'   follows the training series, its first windows reach back into that.
#' @param horizon Whole number of steps to forecast, at most 10,000, from the end of `newdata` or
#'   else of the training series. With neither argument, it is 1.
#' @inheritParams predict.cuvette_model
#' @returns A numeric vector, named by date if the series has dates: a value for each step, or for
#'   each row of `newdata` in its order, `NA` where a row has no whole window. With an interval, a
#'   data frame of `fit`, `lwr` and `upr`.
#' @examples
#' days <- subset(chicago, date >= "1995-01-01" & date <= "1995-09-30")
#' fit <- fit_forecast(pm10 ~ 1, days[1:266, ], lags = 3, method = "pls")
#' predict(fit, horizon = 7, interval = "prediction")
#' predict(fit, days[267:273, ])
#' @export
predict.cuvette_forecast <- function(object, newdata = NULL, horizon = NULL, interval = "none",
                                     level = 0.95, ...) {
  call <- rlang::current_env()
  check_no_dots(...)
  object <- open_model(object)
  horizon <- check_count(horizon, max = 1e4, null = TRUE) %||% if (is.null(newdata)) 1L
  interval <- check_choice(interval, c("none", "prediction"))
  check_unused(c(level = !missing(level) && interval == "none"), "there is no `interval`")
  level <- check_number(level, 0, 1, open = TRUE)
  check_newdata_length(object, newdata, horizon, call)
  series <- if (is.null(newdata)) object$series else new_series(object, newdata, call)
  tails <- if (interval == "prediction") (1 + c(-level, level)) / 2
  if (is.null(horizon)) {
    forecast_rows(object, series, tails)
  } else {
    forecast_ahead(object, series, horizon, tails, call)
  }
}

# Only a table with dates can reach back into the training series. In predict(fit, 7), a horizon
# was meant.
check_newdata_length <- function(model, newdata, horizon, call) {
  dated <- !is.null(model$blueprint$series[["date"]]) && NCOL(newdata) > 1
  needed <- model$lags + is.null(horizon)
  if (!is.null(newdata) && !dated && NROW(newdata) < needed) {
    abort_input(c(
      "{.arg newdata} has {counted(NROW(newdata), 'value')}, but this needs at least {needed}.",
      i = if (is.null(horizon)) "To forecast past the end of a series, name {.arg horizon}."
    ), "size", call)
  }
}

#' @export
fitted.cuvette_forecast <- function(object, ...) {
  check_no_dots(...)
  object <- open_model(object)
  series <- training_series(object)
  forecast_rows(object, series, NULL)
}

#' @export
residuals.cuvette_forecast <- function(object, ...) {
  object <- open_model(object)
  series <- training_series(object)
  -fitted(object, ...) + in_given_rows(series, series$values[, 1])
}

training_series <- function(model, call = rlang::caller_env()) {
  training_data(model, call)
  model$series
}

# The series in `newdata`. Dated rows are led by the end of the training series, with `given` NA.
new_series <- function(model, newdata, call) {
  blueprint <- model$blueprint$series
  name <- term_variables(blueprint$terms)[1]
  data <- as_series_table(newdata, name, "newdata", call)
  series <- read_series(blueprint, data, NULL, call, "newdata")
  if (!identical(colnames(series$values), blueprint$variables)) {
    abort_input("{.arg newdata} lacks {listing('column', blueprint$variables)}.", "columns", call)
  }
  if (is.null(blueprint[["date"]])) {
    return(series)
  }
  earlier <- which(model$series$tick %in% (series$tick[1] - seq_len(model$lags)))
  series$values <- rbind(take_rows(model$series$values, earlier), series$values)
  series$tick <- c(model$series$tick[earlier], series$tick)
  series$given <- c(rep(NA, length(earlier)), series$given)
  series
}

# From a value for each tick to one for each row of the input.
in_given_rows <- function(series, values) {
  take_rows(values, match(seq_len(series$length), series$given))
}

time_labels <- function(model, ticks) {
  blueprint <- model$blueprint$series
  if (!is.null(blueprint[["date"]])) {
    times <- as_times(ticks, blueprint$clock)
    if (is.numeric(times)) as.character(signif(times, 13)) else format(times)
  }
}

# The window before each row of the input.
given_windows <- function(model, series) {
  lagged_values(series, model$lags, in_given_rows(series, series$tick))
}

# `tails` are the probabilities of the two bounds, or NULL for no interval.
forecast_rows <- function(model, series, tails) {
  windows <- given_windows(model, series)
  fit <- as.vector(predict_matrix(model$model, windows))
  bounds <- if (!is.null(tails)) {
    check_windows(model, windows)
    shocks <- stats::quantile(widened_shocks(model, tails)[, 1], tails, type = 6, names = FALSE)
    cbind(with_shock(model, fit, shocks[1]), with_shock(model, fit, shocks[2]))
  }
  as_forecast(fit, bounds, time_labels(model, in_given_rows(series, series$tick)))
}

as_forecast <- function(fit, bounds, labels) {
  if (is.null(bounds)) {
    return(stats::setNames(fit, labels))
  }
  low <- bounds[, 1]
  high <- bounds[, 2]
  new_table(list(fit = fit, lwr = pmin(fit, low, high), upr = pmax(fit, low, high)), labels)
}

check_windows <- function(model, windows) {
  learner <- model$model
  check_domain(learner, apply_prep(learner$prep, list(x = windows, axis = learner$blueprint$axis)))
}

# The part "shocks": for each day of the rolling origin, what must be added to the forecast of the
# response, on the scale of the model inside, and to those of the covariates.
forecast_shocks <- function(model) {
  held <- held_out_errors(model$model)
  if (length(model$blueprint$series$variables) == 1) {
    return(-held$errors)
  }
  windows <- cbind(1, model$model$data$x)
  residuals <- covariate_targets(model) - multiply(windows, part_of(model, "covariates"))
  unname(cbind(-held$errors, take_rows(replace(residuals, is.na(residuals), 0), held$rows)))
}

# Few errors show too narrow a spread, and are widened as Student's t widens a normal distribution.
widened_shocks <- function(model, tails) {
  shocks <- part_of(model, "shocks")
  shocks[, 1] <- shocks[, 1] * stats::qt(tails[2], nrow(shocks)) / stats::qnorm(tails[2])
  shocks
}

with_shock <- function(model, forecast, shock) {
  outcome <- model$model$outcome
  outcome_values(outcome, outcome_targets(outcome, forecast) + shock)
}

forecast_ahead <- function(model, series, horizon, tails, call) {
  ticks <- max(series$tick) + seq_len(horizon)
  window <- lagged_values(series, model$lags, ticks[1])
  if (anyNA(window)) {
    lag <- ceiling(which(is.na(window))[1] / ncol(series$values))
    abort_broken_window(model, ticks[1] - lag, call)
  }
  covariates <- if (horizon > 1 && ncol(series$values) > 1) part_of(model, "covariates")
  fit <- roll_forward(model, window, horizon, covariates, NULL, identity)
  bounds <- if (!is.null(tails)) simulated_bounds(model, window, horizon, covariates, tails)
  as_forecast(as.vector(fit), bounds, time_labels(model, ticks))
}

abort_broken_window <- function(model, tick, call) {
  abort_input(c(
    "A forecast needs the last {counted(model$lags, 'step')}, but a value is missing at
     {time_labels(model, tick) %||% paste('position', tick + 1)}.",
    i = "Give {.arg newdata} that ends with a whole window."
  ), "missing", call)
}

# Moves each row of `window` on by `horizon` steps. `shock()`, if given, disturbs the variables of
# each new step, and `keep()` turns its values of the response into a row of the result.
roll_forward <- function(model, window, horizon, covariates, shock, keep) {
  steps <- vector("list", horizon)
  for (step in seq_len(horizon)) {
    latest <- predict_matrix(model$model, window)
    if (!is.null(covariates)) {
      latest <- cbind(latest, multiply(cbind(1, window), covariates))
    }
    if (!is.null(shock)) {
      shocks <- shock()
      latest <- cbind(with_shock(model, latest[, 1], shocks[, 1]), latest[, -1] + shocks[, -1])
    }
    steps[[step]] <- keep(latest[, 1])
    window[] <- c(latest, window)[seq_along(window)]
  }
  do.call(rbind, steps)
}

# The errors of all variables are drawn from the same day, which keeps their correlation.
simulated_bounds <- function(model, window, horizon, covariates, tails) {
  check_windows(model, window)
  shocks <- widened_shocks(model, tails)[, if (is.null(covariates)) 1 else TRUE, drop = FALSE]
  paths <- 2000
  # Each day comes up equally often, so that one step ahead the errors themselves set the bounds.
  days <- round(seq(0.501, nrow(shocks) + 0.499, length.out = paths))
  days <- order(shocks[, 1])[days]
  with_seed(model$seed, roll_forward(
    model, take_rows(window, rep(1, paths)), horizon, covariates,
    function() take_rows(shocks, sample(days)),
    function(values) stats::quantile(values, tails, names = FALSE, na.rm = TRUE)
  ))
}

# The part "covariates": a linear autoregression of each, as coefficients for cbind(1, window).
covariate_model <- function(model) {
  x <- model$model$data$x
  targets <- covariate_targets(model)
  vapply(seq_len(ncol(targets)), function(k) {
    own <- seq(k + 1, ncol(x), by = ncol(targets) + 1)
    known <- !is.na(targets[, k])
    fit <- autoregression(x[known, own, drop = FALSE], targets[known, k])
    replace(numeric(ncol(x) + 1), c(1, own + 1), fit)
  }, numeric(ncol(x) + 1))
}

covariate_targets <- function(model) {
  model$series$values[usable_history(model$series) >= model$lags, -1, drop = FALSE]
}

# The intercept and slopes by least squares; a lag that adds nothing gets 0.
autoregression <- function(x, y) {
  center <- colMeans(x)
  slopes <- qr.coef(qr(sweep(x, 2, center)), y - mean(y))
  slopes[is.na(slopes)] <- 0
  unname(c(mean(y) - sum(center * slopes), slopes))
}
