contract_local_pls <- function() {
  list(
    fitter = fit_local_pls, response = "numeric", fixed = list(neighbors = 20, ncomp = 3),
    tuned = list()
  )
}

contract_local_pls_classes <- function() {
  replace(contract_local_pls(), "response", "classes")
}
