contract_pca <- function() {
  list(
    fitter = fit_pca, response = "none", fixed = list(ncomp = 3), tuned = list(criterion = "wold")
  )
}

contract_pca_robust <- function() {
  list(fitter = fit_pca, response = "none", fixed = list(ncomp = 3, method = "robust"))
}

contract_pca_nipals <- function() {
  list(fitter = fit_pca, response = "none", fixed = list(ncomp = 3, method = "nipals"))
}
