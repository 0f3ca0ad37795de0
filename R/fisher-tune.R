# Choosing the number of PCA scores by how well Fisher's rule classifies with them.

#' @export
engine_search.cuvette_ppf <- function(model, data, size) {
  ncomp_search(model, data, size, c(20, 80))
}

#' @export
engine_search.cuvette_lda <- function(model, data, size) {
  if (reduces_variables(model, data)) {
    return(engine_search.cuvette_ppf(model, data, size))
  }
  if (isTRUE(model$settings$curve)) own_search()
}

# Where it pays, the folds take their components from cross products that are formed once.
#' @export
try_candidates.cuvette_ppf <- function(model, folds, values, round) {
  x <- folds$data$x
  model$y <- folds$data$y
  if (length(folds$steps) == 0 && !model$settings$scale && min(dim(x)) %in% 100:4000) {
    check_memory(16 * length(x) + 32 * min(dim(x))^2, "Choosing components")
    model$products <- fold_products_cpp(x, runtime())
  }
  refit_candidates(model, folds, values, round)
}

#' @export
try_candidates.cuvette_lda <- function(model, folds, values, round) {
  if (length(values) == 0) NextMethod() else try_candidates.cuvette_ppf(model, folds, values, round)
}

# As far as the fold has scores to give.
#' @export
predict_candidates.cuvette_ppf <- function(model, fold, candidates, split) {
  rows <- training_rows(split, length(model$y))
  most <- max(candidates$ncomp)
  products <- model[["products"]]
  all <- if (!is.null(products)) {
    fold_scores_cpp(products$z, products$cross, list(split), most, runtime())
  }
  pca <- if (length(all) == 0) pca_components(fold$training$x, most, model$settings$scale)
  rule <- fisher_rule(pca$scores %||% take_rows(all, rows), model$y[rows])
  test <- if (is.null(pca)) take_rows(all, split$test) else subspace_scores(pca, fold$x)
  counts <- candidates$ncomp[candidates$ncomp <= max(candidates$ncomp[1], ncol(rule$means))]
  columns <- output_columns(pmin(counts, ncol(rule$means)), nlevels(model$y))
  class_probabilities_cpp(rule, test, runtime())[, columns, drop = FALSE]
}

#' @export
predict_candidates.cuvette_lda <- function(model, fold, candidates, split) {
  if (length(candidates) == 0) {
    return(NextMethod())
  }
  predict_candidates.cuvette_ppf(model, fold, candidates, split)
}

# The scatter within classes is understated along the very directions that the rule picks, the more
# so the more components it has. So the log odds are shrunk to suit the held-out samples.
#' @export
finish_search.cuvette_ppf <- function(model, tuning, y) {
  given <- c(model$settings$ncomp, model$settings[["sharpness"]])
  if (is.null(tuning$chosen$ncomp) || length(given) > 0) {
    return(tuning)
  }
  held <- tuning$held_out
  sharpness <- best_sharpness(take_rows(held$outputs, tuning$seen), y[held$rows[tuning$seen]])
  tuning$chosen$sharpness <- sharpness
  held$outputs <- reweighted(held$outputs^sharpness, rep(1, nlevels(y)))
  held$values <- outcome_values(learn_outcome(model$outcome, model, y), held$outputs)
  replace(tuning, "held_out", list(held))
}

#' @export
finish_search.cuvette_lda <- finish_search.cuvette_ppf

# The power, at most 1, that makes the true classes most likely, each weighing the same. The floor
# keeps one wrong label from flattening all probabilities.
best_sharpness <- function(probabilities, y) {
  own <- cbind(seq_along(y), as.integer(y))
  weights <- 1 / tabulate(y, nlevels(y))[y]
  logs <- log(probabilities + 1e-130)
  powers <- 2^-seq(0, 7, by = 0.25)
  likelihood <- vapply(powers, function(power) {
    shares <- exp(power * logs)
    sum(weights * log(shares[own] / rowSums(shares) + 1e-5))
  }, 1)
  powers[which.max(likelihood)]
}
