contract_pls <- function() {
  list(
    fitter = fit_pls, response = "numeric", fixed = list(ncomp = 3), tuned = list(max_ncomp = 6)
  )
}

contract_pls_classes <- function() {
  list(fitter = fit_pls, response = "classes", fixed = list(ncomp = 3), tuned = list())
}
