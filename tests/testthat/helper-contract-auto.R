# Derivatives and SNV depend on the order and the units of the columns, so those parts are skipped
# for spectra. test-auto.R holds a table to them.
contract_auto <- function() {
  list(
    fitter = fit_auto, response = "numeric", fixed = list(), tuned = list(),
    skip = c("constant", "units", "order")
  )
}

contract_auto_classes <- function() {
  quick <- list(kinds = c("pls", "lda"), folds = folds_stratified(4))
  replace(contract_auto(), c("response", "fixed", "tuned"), list("classes", quick, quick))
}
