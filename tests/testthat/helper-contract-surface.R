contract_surface <- function() {
  list(fitter = fit_surface, response = "numeric", fit = sulfur_fit)
}
