# Forecasts past the last measured value, in which each step feeds the next.

# What the steps after the tick `last` start from: the `window`, their `ticks`, and the values
# `known` for each.
future_of <- function(model, series, last, horizon, call) {
  ticks <- last + seq_len(horizon)
  window <- lagged_values(series, model$lags, ticks[1])
  if (anyNA(window)) {
    lag <- ceiling(which(is.na(window))[1] / ncol(series$values))
    abort_broken_window(model, ticks[1] - lag, call)
  }
  known <- known_values(series, columns_known_ahead(model), ticks)
  if (anyNA(known)) {
    step <- which(!stats::complete.cases(known))[1]
    lacking <- model$blueprint$series$variables[columns_known_ahead(model)][is.na(known[step, ])]
    abort_unknown_inputs(model, ticks[step], lacking, call)
  }
  list(window = window, ticks = ticks, known = known)
}

abort_broken_window <- function(model, tick, call) {
  abort_input(c(
    "A forecast needs the last {counted(model$lags, 'step')}, but a value is missing at
     {describe_tick(model, tick)}.",
    i = "Give {.arg newdata} that ends with a whole window."
  ), "missing", call)
}

abort_unknown_inputs <- function(model, tick, names, call) {
  abort_input(c(
    "The forecast for {describe_tick(model, tick)} needs the known {listing('input', names)}.",
    i = "Give {.arg newdata} with a row of known inputs for each step ahead."
  ), "missing", call)
}

describe_tick <- function(model, tick) {
  time_labels(model, tick) %||% paste("position", tick + 1)
}

# list(fit, bounds) for the `horizon` steps after the tick `last`.
forecast_ahead <- function(model, series, last, horizon, tails, call) {
  future <- future_of(model, series, last, horizon, call)
  fit <- as.vector(roll_forward(model, future, NULL, identity))
  if (is.null(tails)) {
    return(list(fit = fit))
  }
  check_windows(model, step_inputs(model, future, 1))
  find <- function(model) with_seed(model$seed, simulated_bounds(model, future, tails))
  list(fit = fit, bounds = with_reference_bounds(model, find(model), find))
}

step_inputs <- function(model, future, step) {
  at <- rep(step, nrow(future$window))
  joined_inputs(model, future$window, take_rows(future$known, at), future$ticks[at])
}

# Moves each row of the window through the `future`. `doubts`, if given, disturb each step (see
# forecast_doubts()), and `keep()` turns its values of the response into a row of the result.
roll_forward <- function(model, future, doubts, keep) {
  steps <- vector("list", length(future$ticks))
  carried <- length(steps) > 1 && length(model$blueprint$series$variables) > 1
  covariates <- if (carried) part_of(model, "covariates")
  for (step in seq_along(steps)) {
    x <- step_inputs(model, future, step)
    outputs <- forecast_outputs(model, x)
    others <- if (carried) multiply(cbind(1, future$window), covariates)
    if (!is.null(doubts)) {
      shocks <- doubts$shock()
      outputs <- outputs + shocks[, 1] * shock_size(model, outputs)
      others <- if (carried) others + shocks[, -1]
    }
    if (!is.null(doubts$deviations)) {
      outputs <- outputs + rowSums(doubts$deviations * linear_inputs(model$model, x))
    }
    latest <- cbind(forecast_values(model, outputs), others)
    if (carried) {
      latest[, columns_known_ahead(model)] <- rep(future$known[step, ], each = nrow(latest))
    }
    steps[[step]] <- keep(latest[, 1])
    future$window[] <- c(latest, future$window)[seq_along(future$window)]
  }
  do.call(rbind, steps)
}

# The part "covariates": a linear autoregression of each, as coefficients for cbind(1, window).
covariate_model <- function(model) {
  x <- first_lags(model, model$model$data$x, model$lags, extras = FALSE)
  targets <- covariate_targets(model)
  vapply(seq_len(ncol(targets)), function(k) {
    own <- seq(k + 1, ncol(x), by = ncol(targets) + 1)
    known <- !is.na(targets[, k])
    fit <- autoregression(x[known, own, drop = FALSE], targets[known, k])
    replace(numeric(ncol(x) + 1), c(1, own + 1), fit)
  }, numeric(ncol(x) + 1))
}

covariate_targets <- function(model) {
  model$series$values[fitted_windows(model), -1, drop = FALSE]
}

# The intercept and slopes by least squares; a lag that adds nothing gets 0.
autoregression <- function(x, y) {
  center <- colMeans(x)
  slopes <- qr.coef(qr(sweep(x, 2, center)), y - mean(y))
  slopes[is.na(slopes)] <- 0
  unname(c(mean(y) - sum(center * slopes), slopes))
}
