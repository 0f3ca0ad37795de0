contract_asca <- function() {
  list(fitter = fit_asca, response = "none", fit = function() {
    fit_asca(y ~ a * b, two_factor_data(), times = 99)
  })
}
