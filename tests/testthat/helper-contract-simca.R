# A sample may belong to no class, so there are neither probabilities nor an accuracy.
contract_simca <- function() {
  list(
    fitter = fit_simca, response = "classes", fixed = list(ncomp = 2), tuned = list(),
    skip = c("classes", "replicates", "noise", "held_out", "lost")
  )
}

contract_simca_one_class <- function() {
  list(fitter = fit_simca, response = "none", fixed = list(ncomp = 3), tuned = list())
}
