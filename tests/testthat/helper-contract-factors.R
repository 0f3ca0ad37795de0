# The mixtures leave so little noise that some uniquenesses would reach the usual bound.
contract_factors <- function() {
  list(
    fitter = fit_factors, response = "none", fixed = list(nfactors = 1, min_uniqueness = 1e-6),
    tuned = list(rotation = "promax", min_uniqueness = 1e-6), tolerance = 1e-6,
    # Scatter correction makes the correlation matrix singular, which only principal axes take.
    skip = "prep"
  )
}

contract_factors_axes <- function() {
  list(
    fitter = fit_factors, response = "none", tolerance = 1e-6,
    fixed = list(nfactors = 1, method = "principal_axes", min_uniqueness = 1e-6)
  )
}
