contract_gp <- function() {
  list(
    fitter = fit_gp, response = "numeric", fixed = list(gamma = 0.5, noise = 0.01), tuned = list()
  )
}

contract_gp_classes <- function() {
  replace(contract_gp(), "response", "classes")
}
