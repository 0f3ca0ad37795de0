contract_forecast <- function() {
  list(fitter = fit_forecast, response = "numeric", fit = function() {
    fit_forecast(autoregressive(120), max_lags = 4, hidden = 2, decay = 1, restarts = 2)
  })
}
