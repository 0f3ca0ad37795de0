contract_mcr <- function() {
  list(
    fitter = fit_mcr, response = "none", fixed = list(ncomp = 4), tuned = list(),
    # Autoscaling centers, which leaves nothing for non-negative spectra to fit.
    skip = c("constant", "units"), tolerance = 1e-6
  )
}
