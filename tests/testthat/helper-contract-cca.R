contract_cca <- function() {
  list(
    fitter = fit_cca, response = "none", fixed = list(y = linear_data(48)$x),
    # These parts take or move rows of x alone, or leave y out of a formula; test-cca.R has
    # their counterparts.
    skip = c("interfaces", "prep", "order", "factors", "exclude")
  )
}
