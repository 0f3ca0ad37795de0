# The power of the test of each term of a planned model.
#
# A term's effect is a contrast of the coefficients. If that has the variance v, an effect of size e
# gives the F test a noncentrality of at least e^2 / v, whatever the term's other contrasts are.

# `x` is the model matrix of the `runs`, and `points` cover the region.
term_tests <- function(model, space, x, covariance, runs, points, test) {
  at_points <- if (any(space$mixture)) planned_columns(model, points)
  contrasts <- vapply(seq_len(nrow(model$terms)), function(term) {
    choices <- term_contrasts(term, model, space, points, at_points)
    choices[, which.max(colSums(choices * (covariance %*% choices)))]
  }, numeric(ncol(x)))
  contrasts <- matrix(contrasts, ncol(x))
  noncentrality <- 1 / colSums(contrasts * (covariance %*% contrasts))
  df <- tabulate(model$term[model$term > 0], nrow(model$terms))
  error_df <- error_degrees(x, covariance, contrasts, runs)
  needed <- unlist(Map(runs_for_power, noncentrality, df, error_df, error_units(model, runs),
    MoreArgs = list(runs = nrow(x), test = test)
  ))
  size <- round(nrow(x) / max(runs$plot %||% nrow(x)))
  new_table(list(
    term = term_labels(model$terms, space$factors), df = df, error_df = error_df,
    power = test_power(noncentrality * test$effect^2, df, error_df, test$alpha),
    vif = planned_inflation(x, model),
    runs_needed = as.integer(ceiling(needed / size) * size),
    noncentrality = noncentrality
  ))
}

# Columns of contrasts, of which the least precise counts.
term_contrasts <- function(term, model, space, points, at_points) {
  powers <- model$terms[term, ]
  columns <- which(model$term == term)
  size <- 2
  if (any(powers[space$mixture] > 0)) {
    if (sum(powers) == 1 && !0 %in% model$term) {
      return(component_contrast(which(powers > 0), model, space, points))
    }
    size <- diff(range(0, at_points[, columns]))
  }
  # Half the difference between two categories, in each categorical factor.
  halves <- matrix(size, length(columns))
  for (j in which(is_categorical(space$factors) & powers > 0)) {
    count <- length(space$factors[[j]]$levels)
    codes <- rbind(-1, diag(count - 1))[, model$powers[columns, j] - 1, drop = FALSE]
    pairs <- utils::combn(count, 2)
    own <- t(codes[pairs[2, ], , drop = FALSE] - codes[pairs[1, ], , drop = FALSE]) / 2
    both <- full_factorial_cpp(c(ncol(halves), ncol(own)))
    both <- both[even_positions(nrow(both), 5000), , drop = FALSE]
    halves <- halves[, both[, 1], drop = FALSE] * own[, both[, 2], drop = FALSE]
  }
  contrasts <- matrix(0, length(model$term), ncol(halves))
  contrasts[columns, ] <- halves
  contrasts
}

# A Scheffe coefficient is a level of the response, so its distance from 0 says nothing. The effect
# of a component is the change in the whole model as it crosses the region, while the others keep
# the proportions that they have at the center (Piepel's direction).
component_contrast <- function(component, model, space, points) {
  center <- colMeans(points) * !is_categorical(space$factors)
  shares <- replace(center * space$mixture, component, 0)
  direction <- replace(-shares / sum(shares), component, 1)
  rates <- drop(space$a %*% direction[space$tied])
  steps <- drop(space$b - space$a %*% center[space$tied]) / rates
  chord <- c(max(steps[rates < -1e-12]), min(steps[rates > 1e-12]))
  t(diff(planned_columns(model, shift_columns(outer(chord, direction), center))))
}

test_power <- function(noncentrality, df, error_df, alpha) {
  error_df[error_df < 0.5] <- NA
  critical <- stats::qf(alpha, df, error_df, lower.tail = FALSE)
  1 - stats::pf(critical, df, error_df, pmin(noncentrality, 1e5))
}

# For each contrast. With whole plots they are Satterthwaite's, 2 v^2 / var(v), from the expected
# information of REML on the two variances; 0 if that cannot estimate v.
error_degrees <- function(x, covariance, contrasts, runs) {
  if (is.null(runs$plot)) {
    return(rep(as.double(nrow(x) - ncol(x)), ncol(contrasts)))
  }
  whiten <- function(columns) whiten_plots(columns, runs$plot, runs$ratio)
  weighted <- whiten(whiten(x))
  projector <- whiten(whiten(diag(nrow(x)))) - weighted %*% covariance %*% t(weighted)
  by_plot <- rowsum(projector, runs$plot)
  mixed <- sum(by_plot^2)
  between <- sum(rowsum(t(by_plot), runs$plot)^2)
  information <- matrix(c(between, mixed, mixed, sum(projector^2)), 2) / 2
  weights <- weighted %*% covariance %*% contrasts
  slopes <- rbind(colSums(rowsum(weights, runs$plot)^2), colSums(weights^2))
  axes <- eigen(information, symmetric = TRUE)
  known <- axes$values > 1e-14 + 1e-12 * axes$values[1]
  along <- crossprod(axes$vectors, slopes)^2
  spread <- colSums(along[known, , drop = FALSE] / axes$values[known])
  unknown <- colSums(along[!known, , drop = FALSE]) > 1e-10 * colSums(along)
  ifelse(unknown, 0, round(2 * colSums(slopes * c(runs$ratio, 1))^2 / spread, 8))
}

# For each term, the degrees of freedom of the stratum that tests it, before any are fitted.
error_units <- function(model, runs) {
  if (is.null(runs$plot)) {
    return(nrow(runs$z))
  }
  z <- with_dimnames(runs$z, NULL, colnames(model$terms))
  between <- is_between_plots(model, constant_within(z, runs$plot))
  plots <- max(runs$plot)
  ifelse(between[match(seq_len(nrow(model$terms)), model$term)], plots, max(1, nrow(z) - plots))
}

# As if the design were repeated a number of times that need not be whole. NA beyond a million.
runs_for_power <- function(noncentrality, df, error_df, units, runs, test) {
  reaches <- function(count) {
    times <- count / runs
    left <- error_df + (times - 1) * units
    left >= 1 &&
      test_power(times * noncentrality * test$effect^2, df, left, test$alpha) >= test$power
  }
  bounds <- c(0, 2^20)
  if (!reaches(bounds[2])) {
    return(NA_integer_)
  }
  while (bounds[2] - bounds[1] > 1) {
    middle <- mean(bounds)
    bounds[1 + reaches(middle)] <- middle
  }
  as.integer(bounds[2])
}

# For a term of several columns, the generalized factor of Fox and Monette (1992) for each degree
# of freedom. Without an intercept the columns are not centered.
planned_inflation <- function(x, model) {
  term <- model$term[model$term != 0]
  x <- x[, model$term != 0, drop = FALSE]
  if (0 %in% model$term) {
    x <- shift_columns(x, -colMeans(x))
  }
  inverse <- inverse_information(x)
  vapply(seq_len(nrow(model$terms)), function(i) {
    own <- term == i
    det(crossprod(x[, own, drop = FALSE]) %*% inverse[own, own])^(1 / sum(own))
  }, 1)
}
