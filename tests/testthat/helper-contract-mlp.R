# Training stops short of the exact minimum, at a point that rounding can move.
contract_mlp <- function() {
  list(
    fitter = fit_mlp, response = "numeric", fixed = list(hidden = 2, decay = 1, restarts = 2),
    tuned = list(hidden = 2, restarts = 2, folds = folds_random(3)), random = TRUE,
    tolerance = 1e-3
  )
}

contract_mlp_classes <- function() {
  utils::modifyList(contract_mlp(), list(response = "classes"))
}
