# Classes. An engine's outputs become probabilities by a `rule`, which is numbers alone:
#
#   softmax(outputs weights + offset), or without `weights`, softmax(log(outputs) + offset)
#
# Every rule has equal priors, so that a rare class is found as well as a common one.

learns_from_held_out <- function(model) {
  has_classes(model) && !has_trait(model, c("probabilities", "balanced"))
}

#' @export
learn_outcome.cuvette_classes <- function(outcome, model, y, rows = NULL, outputs = NULL) {
  counts <- tabulate(y, nlevels(y))
  outcome$rule <- if (learns_from_held_out(model)) {
    discriminant_rule(outputs, y[rows], counts)
  } else {
    sizes <- if (has_trait(model, "balanced")) 1 else counts
    list(offset = ifelse(counts > 0, -log(sizes), -Inf))
  }
  outcome
}

# A linear discriminant of the outputs. It is learned from held-out ones, since those of training
# rows lie closer to 0 and 1 than any new sample's will: that would lose a rare class, and give
# certainty on noise. `counts` are the sizes of the classes among all training rows.
discriminant_rule <- function(outputs, y, counts) {
  k <- length(counts)
  indicators <- response_matrix(y)
  tested <- colSums(indicators)
  means <- crossprod(indicators, outputs) / pmax(tested, 1)
  center <- colMeans(outputs)
  # A class that could not be held out has only the place that the engine aims at.
  unseen <- tested == 0 | counts == 1
  means[unseen, ] <- ((diag(k) + rep(center, each = k)) / 2)[unseen, ]
  deviations <- outputs - means[as.integer(y), , drop = FALSE]
  within <- crossprod(deviations) / max(1, length(y) - k)
  # Outputs that add up to a constant, or that come from few components, span fewer directions.
  ridge <- 0.01 * mean(diag(within)) + 1e-10 * mean(abs(means))^2 + 1e-300
  means <- shift_columns(means, -center)
  weights <- solve(within + diag(ridge, k), t(means))
  offset <- -colSums(weights * t(means)) / 2
  # Held-out outputs that run against the classes are chance, and no rule should lean on them.
  if (sum(tested * diag(means)) <= 0) {
    weights <- diag(k)
    offset <- numeric(k)
  }
  offset <- offset - colSums(weights * center)
  list(weights = unname(weights), offset = unname(replace(offset, counts == 0, -Inf)))
}

#' @export
outcome_values.cuvette_classes <- function(outcome, outputs) {
  rule <- outcome$rule
  if (is.null(rule[["weights"]])) {
    shares <- scale_columns(outputs + 1e-300, exp(rule$offset))
    return(shares / rowSums(shares))
  }
  logits <- multiply(outputs, rule$weights)
  softmax(shift_columns(logits, rule$offset))
}

softmax <- function(logits) {
  shares <- exp(logits - logits[lowest_cells(-logits)])
  shares / rowSums(shares)
}

#' @export
outcome_types.cuvette_classes <- function(outcome) {
  by_class <- function(values, samples = NULL) with_dimnames(values, samples, outcome$names)
  list(
    response = function(outputs, samples = NULL) {
      stats::setNames(winning_class(outcome_values(outcome, outputs), outcome), samples)
    },
    prob = function(outputs, samples = NULL) {
      if (isFALSE(outcome$rule$calibrated)) {
        abort_refit("probabilities")
      }
      by_class(outcome_values(outcome, outputs), samples)
    },
    scores = by_class
  )
}

winning_class <- function(probabilities, outcome) {
  class <- c(if (isTRUE(outcome$ordered)) "ordered", "factor")
  structure(max.col(probabilities, "first"), levels = outcome$names, class = class)
}

# Every class weighs the same. An error rate has many ties, which the Brier score decides.
#' @export
outcome_losses.cuvette_classes <- function(outcome, model, folds, held, predicted, metric) {
  y <- folds$data$y
  own <- y[held$rows]
  k <- nlevels(y)
  table <- list()
  if (learns_from_held_out(model)) {
    squares <- colMeans((predicted - as.vector(response_matrix(own)))^2)
    table$rmse <- sqrt(colMeans(matrix(squares, k)))
    predicted <- predicted + as.vector(share_shifts(y, folds$splits)[held$fold, ])
  }
  probabilities <- candidate_probabilities(outcome, model, y, held$rows, predicted)
  losses <- class_losses_cpp(probabilities, as.integer(own), k)
  sizes <- tabulate(own, k)
  weights <- (length(own) / sum(sizes > 0) / sizes)[own]
  rate <- colMeans(weights * losses$wrong)
  table <- c(table, list(
    error_rate = rate, se = sqrt(rate * pmax(0, 1 - rate) * mean(weights^2) / held$count),
    brier = colMeans(weights * losses$brier)
  ))
  if (identical(metric, "cross_entropy")) {
    columns <- outer(as.integer(own), seq(0, ncol(predicted) - k, by = k), "+")
    right <- matrix(probabilities[cbind(seq_along(own), as.vector(columns))], length(own))
    table$cross_entropy <- colMeans(-weights * log(pmax(right, 1e-6)))
  }
  list(
    loss = weights * (losses$wrong + 1e-6 * losses$brier), table = table, outputs = predicted,
    score = table[[metric %||% "error_rate"]], tie = if (is.null(metric)) table$brier else 0 * rate
  )
}

candidate_probabilities <- function(outcome, model, y, rows, predicted) {
  if (has_trait(model, "balanced")) {
    return(predicted)
  }
  k <- nlevels(y)
  for (i in seq_len(ncol(predicted) / k)) {
    outputs <- predicted[, output_columns(i, k), drop = FALSE]
    if (!anyNA(outputs)) {
      learned <- learn_outcome(outcome, model, y, rows, outputs)
      predicted[, output_columns(i, k)] <- outcome_values(learned, outputs)
    }
  }
  predicted
}

# For each split and class: its share of all rows, less that of the training rows. Leaving a row
# out makes its own class rarer, which a discriminant would otherwise learn to read.
share_shifts <- function(y, splits) {
  counts <- tabulate(y, nlevels(y))
  t(vapply(splits, function(split) {
    left <- counts - tabulate(y[c(split$test, split$omit)], nlevels(y))
    counts / sum(counts) - left / sum(left)
  }, numeric(nlevels(y))))
}
