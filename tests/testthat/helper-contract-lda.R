contract_lda <- function() {
  list(
    fitter = fit_lda, response = "classes", fixed = list(on = "variables"),
    tuned = list(on = "components")
  )
}
