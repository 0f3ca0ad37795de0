# The weights of the candidates of fit_auto(), from their held-out predictions.

# For the held-out rows: the `targets`, a `factor` for each cell by which responses or classes count
# alike, and the `block` of each row, which is its fold if there are enough of those.
held_out_targets <- function(model, folds) {
  data <- folds$data
  rows <- tested_rows(folds$splits)
  y <- take_rows(data$y, rows)
  factor <- if (is.factor(y)) {
    rep(sqrt(prior_factors(model, data$y) / tabulate(y, nlevels(y)))[y], nlevels(y))
  } else {
    rep(1 / response_spread(data$y), each = length(rows))
  }
  block <- tested_folds(folds$splits)
  if (length(folds$splits) < 3) {
    block <- data$groups[rows]
  }
  block <- match(block, unique(block)) %% 10
  list(y = y, targets = response_matrix(y), factor = factor, block = block)
}

# A column for each candidate.
candidate_values <- function(candidates) {
  matrix(unlist(lapply(candidates, `[[`, "values")), ncol = length(candidates))
}

# In squares, a few wrong reference values would decide between the
# candidates. So a row counts as if the five best missed it by at most three times their median.
weighted_errors <- function(candidates, held) {
  errors <- (candidate_values(candidates) - c(held$targets)) * held$factor
  if (is.factor(held$y)) {
    return(errors)
  }
  misses <- sqrt(leading_squares(errors))
  errors * pmin(1, (3 * stats::median(misses) + 1e-12) / misses)
}

# The `weights`, and the held-out rows as `predicted` by weights that have not seen their block.
combine_candidates <- function(candidates, held) {
  errors <- weighted_errors(candidates, held)
  values <- candidate_values(candidates)
  products <- crossprod(errors)
  predicted <- unname(held$targets)
  trust <- trust_in(errors, nrow(predicted))
  for (cells in split(seq_along(held$factor), rep(held$block, ncol(predicted)))) {
    others <- products - crossprod(errors[cells, , drop = FALSE])
    predicted[cells] <- values[cells, , drop = FALSE] %*% greedy_weights(others, trust)
  }
  list(weights = greedy_weights(products, trust), predicted = predicted)
}

# From 0 to 1, by the number of rows that the comparison rests on. That is a third of them for
# normal errors, and far fewer where nearly every sample is put in the right class.
trust_in <- function(errors, n) {
  losses <- rowSums(matrix(leading_squares(errors), n))
  count <- if (any(losses > 0)) sum(losses)^2 / sum(losses^2) else 0
  count / (count + 20)
}

# For each cell, the mean square of the five best candidates.
leading_squares <- function(errors) {
  rowMeans(errors[, utils::head(order(colSums(errors^2)), 5), drop = FALSE]^2)
}

# From the cross products of the errors. Candidates that err alike on a few samples may not do so on
# the next. With a `trust` below 1 in their products, the weights are spread more widely.
greedy_weights <- function(products, trust, steps = 20) {
  squares <- diag(products)
  products <- `diag<-`(trust * products, squares)
  counts <- numeric(length(squares))
  for (step in seq_len(steps)) {
    best <- which.min(2 * products %*% counts + squares)
    counts[best] <- counts[best] + 1
  }
  counts / steps
}
