# Choosing the number of PLS components. `model$data$x` has been through the fixed steps, and
# `model$settings$prep` holds the steps that each fold must learn.

# Returns list(ncomp, curve). `width` is the number of variables after preprocessing.
choose_ncomp <- function(model, splits, width) {
  settings <- model$settings
  possible <- min(width, smallest_training_set(splits, nrow(model$data$x)) - 1)
  given <- c(settings$max_ncomp, settings$ncomp)
  for (most in if (length(given) > 0) max(given) else c(20, 40, 80)) {
    curve <- pls_curve(model, splits, min(most, possible))
    best <- best_on_curve(curve)
    at_edge <- best == most && most < possible
    if (!at_edge) {
      break
    }
  }
  if (settings$rule == "one_se") {
    loss <- curve[["error_rate"]] %||% curve$rmse
    best <- which(loss <= loss[best] + curve$se[best])[1]
  }
  if (at_edge && best == most && is.null(settings$ncomp)) {
    warn_edge("ncomp", best, "Raise {.arg max_ncomp}.")
  }
  list(ncomp = best, curve = curve)
}

# Components that gain no more than rounding are not taken.
best_on_curve <- function(curve) {
  rate <- curve[["error_rate"]] %||% numeric(nrow(curve))
  rmse <- ifelse(rate == min(rate), curve$rmse, Inf)
  which(rmse <= min(rmse) + 1e-10 * curve$rmse[1])[1]
}

pls_curve <- function(model, splits, ncomp) {
  y <- response_matrix(model$data$y)
  rows <- tested_rows(splits)
  check_memory(24 * length(rows) * ncol(y) * ncomp, "Choosing the components", call = NULL)
  predicted <- if (pls_shares_data(model)) {
    pls_validate_cpp(
      model$data$x, y, splits, ncomp, model$settings$scale, FALSE, runtime("Choosing components")
    )
  } else {
    do.call(rbind, lapply_with_progress(splits, function(split) {
      in_fold(refit_pls_curve(model, y, split, ncomp))
    }, "Choosing components"))
  }
  score_curve(predicted, take_rows(model$data$y, rows), length(unique(rows)))
}

# Whether every fold sees the same complete matrix, apart from centering and scaling.
pls_shares_data <- function(model) {
  length(model$settings$prep) == 0 && !model$settings$gaps
}

# The test predictions of one split: the responses after one component, then after two, ...
refit_pls_curve <- function(model, y, split, ncomp) {
  rows <- training_rows(split, nrow(y))
  learned <- learn_prep(model$settings$prep, take_rows(model$data$x, rows), NULL)
  fit <- pls_components(learned$x, take_rows(y, rows), ncomp, model$settings$scale)
  scores <- pls_scores(fit, apply_prep(learned$steps, take_rows(model$data$x, split$test)))
  found <- seq_len(ncol(scores))
  loadings <- t(fit$y_loadings)[, rep(seq_len(ncol(y)), ncomp), drop = FALSE] *
    outer(found, rep(seq_len(ncomp), each = ncol(y)), "<=")
  multiply(scores, loadings) + rep(fit$y_center, each = nrow(scores))
}

# `samples` is the number of different rows, which repeats do not raise.
score_curve <- function(predicted, observed, samples) {
  y <- response_matrix(observed)
  m <- ncol(y)
  counts <- seq_len(ncol(predicted) / m)
  loss <- (predicted - as.vector(y))^2
  if (m > 1) {
    loss <- multiply(loss, diag(1 / m, length(counts))[rep(counts, each = m), , drop = FALSE])
  }
  squares <- colMeans(loss)
  rmse <- sqrt(squares)
  if (!is.factor(observed)) {
    se <- sqrt(pmax(0, colMeans(loss^2) - squares^2) / samples)
    return(new_table(list(ncomp = counts, rmse = rmse, se = sqrt(squares + se) - rmse)))
  }
  rate <- vapply(counts, function(a) {
    1 - error_measures(observed, predicted[, (a - 1) * m + seq_len(m), drop = FALSE])[, "accuracy"]
  }, 1)
  se <- sqrt(rate * (1 - rate) / samples)
  new_table(list(ncomp = counts, rmse = rmse, error_rate = rate, se = se))
}

#' @export
predicts_splits_together.cuvette_pls <- function(model) {
  !is.null(model$settings$ncomp) && pls_shares_data(model)
}

#' @export
predict_splits.cuvette_pls <- function(model, splits) {
  x <- model$data$x
  ncomp <- min(model$settings$ncomp, dim(x))
  y <- response_matrix(model$data$y)
  pls_validate_cpp(x, y, splits, ncomp, model$settings$scale, TRUE, runtime("Validating PLS"))
}
