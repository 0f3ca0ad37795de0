contract_pcr <- function() {
  list(
    fitter = fit_pcr, response = "numeric", fixed = list(ncomp = 4), tuned = list(max_ncomp = 6)
  )
}
