contract_orthogonal_pls <- function() {
  list(
    fitter = fit_orthogonal_pls, response = "numeric", fixed = list(orthogonal = 2),
    tuned = list(max_orthogonal = 5)
  )
}
