autoregressive <- function(n, coefficients = 0.7) {
  20 + as.vector(stats::arima.sim(list(ar = coefficients), n))
}

daily <- function(n = 80) {
  withr::with_seed(1, data.frame(date = as.Date("2020-01-01") + 1:n - 1, y = autoregressive(n)))
}

# With as many components as inputs, PLS is least squares.
linear_forecast <- function(x, lags, ..., ncomp = lags) {
  fit_forecast(x, lags = lags, method = "pls", ncomp = ncomp, ...)
}
