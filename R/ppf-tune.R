# Choosing the number of PCA scores by how well Fisher's rule classifies with them.

# Returns list(ncomp, curve). `width` is the number of variables after preprocessing.
choose_ppf_ncomp <- function(model, data, width, call) {
  splits <- make_splits(model$settings$folds, data, call)
  model$data <- data
  model <- in_fold(with_fixed_steps_done(model, call))
  model$shared <- shared_products(model, call)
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
  rows <- tested_rows(splits)
  loss <- Reduce(`+`, lapply(losses, take_rows, counts)) / length(rows)
  new_table(list(
    ncomp = counts, error_rate = loss[, 1],
    se = sqrt(loss[, 1] * (1 - loss[, 1]) / length(unique(rows))), brier = loss[, 2]
  ))
}

# What all folds share, or NULL if each must start from its own rows or is quick to do so.
shared_products <- function(model, call) {
  x <- model$data$x
  if (length(model$settings$prep) == 0 && !model$settings$scale && min(dim(x)) %in% 100:4000) {
    check_memory(16 * length(x) + 32 * min(dim(x))^2, "Choosing components", call = call)
    fold_products_cpp(x, runtime())
  }
}

ppf_losses <- function(model, split, ncomp, call) {
  y <- model$data$y
  rows <- training_rows(split, length(y))
  scores <- split_scores(model, split, rows, ncomp, call)
  rule <- fisher_rule(scores$training, y[rows], call)
  classification_losses_cpp(rule, scores$test, as.integer(y[split$test]), runtime())
}

# The scores of the training and test rows, on the components of the training rows.
split_scores <- function(model, split, rows, ncomp, call) {
  shared <- model$shared
  all <- if (!is.null(shared)) {
    fold_scores_cpp(shared$z, shared$cross, list(split), ncomp, runtime())
  }
  if (length(all) > 0) {
    return(list(training = take_rows(all, rows), test = take_rows(all, split$test)))
  }
  learned <- learn_prep(model$settings$prep, take_rows(model$data$x, rows), call)
  pca <- pca_components(learned$x, ncomp, model$settings$scale, call = call)
  test <- apply_prep(learned$steps, take_rows(model$data$x, split$test))
  list(training = pca$scores, test = pca_scores(pca, test))
}
