# Choosing the number of PCA scores by how well Fisher's rule classifies with them.

# Returns list(ncomp, curve). `width` is the number of variables after preprocessing.
choose_ppf_ncomp <- function(model, data, width, call) {
  splits <- make_splits(model$settings$folds, data, call)
  model$data <- data
  model <- in_fold(with_fixed_steps_done(model, call))
  for (most in model$settings$max_ncomp %||% c(20, 80)) {
    curve <- ppf_curve(model, splits, min(most, width), call)
    tied <- curve$error_rate == min(curve$error_rate)
    best <- which(tied & curve$brier <= min(curve$brier[tied]) + 0.001)[1]
    room <- nrow(curve) == most && most < width
    # An error rate is rough, so a best count near the end may well be beaten beyond it.
    if (!room || best <= 0.75 * most) {
      break
    }
  }
  if (room && best == most) {
    warn_edge("ncomp", best, "Raise {.arg max_ncomp}.")
  }
  list(ncomp = best, curve = curve)
}

# As far as every split has scores to give.
ppf_curve <- function(model, splits, ncomp, call) {
  losses <- lapply_with_progress(splits, function(split) {
    in_fold(ppf_losses(model, split, ncomp, call))
  }, "Choosing components")
  counts <- seq_len(min(vapply(losses, nrow, 1L)))
  rows <- unlist(lapply(splits, `[[`, "test"))
  loss <- Reduce(`+`, lapply(losses, take_rows, counts)) / length(rows)
  new_table(list(
    ncomp = counts, error_rate = loss[, 1],
    se = sqrt(loss[, 1] * (1 - loss[, 1]) / length(unique(rows))), brier = loss[, 2]
  ))
}

ppf_losses <- function(model, split, ncomp, call) {
  data <- model$data
  rows <- training_rows(split, nrow(data$x))
  learned <- learn_prep(model$settings$prep, take_rows(data$x, rows), call)
  fit <- ppf_rule(learned$x, data$y[rows], ncomp, model$settings$scale, call)
  scores <- pca_scores(fit$pca, apply_prep(learned$steps, take_rows(data$x, split$test)))
  classification_losses_cpp(fit$rule, scores, as.integer(data$y[split$test]), runtime())
}
