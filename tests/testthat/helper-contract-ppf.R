contract_ppf <- function() {
  list(fitter = fit_ppf, response = "classes", fixed = list(ncomp = 3), tuned = list())
}
