# T2 and Q, for models with scores and loadings.

# What the limits need to know of the training rows. `total` is their sum of squares.
latent_spread <- function(scores, q, total, variance = colSums(scores^2) / (n - 1), groups = NULL) {
  n <- nrow(scores)
  list(
    samples = n, groups = max(groups %||% n), variance = variance,
    q_mean = mean(q), q_variance = stats::var(q), q_rounding = 1e-20 * total / n
  )
}

# T2 has a beta distribution for training samples and an F distribution for new ones (Tracy,
# Young and Mason 1992).
latent_limits <- function(spread, training, level) {
  n <- spread$samples
  a <- length(spread$variance)
  left <- n - a - 1
  if (left < 1) {
    return(list(t2 = NA_real_, q = NA_real_))
  }
  list(
    t2 = if (training) {
      (n - 1)^2 / n * stats::qbeta(level, a / 2, left / 2)
    } else {
      a * (n^2 - 1) / (n * (n - a)) * stats::qf(level, a, n - a)
    },
    q = max(q_limit(spread, training, level), spread$q_rounding)
  )
}

# The scaled chi-squared distribution with the mean and variance of Q (Box 1954). Training
# residuals are too small by ncomp + 1 degrees of freedom, and those of a new sample are too large
# by its leverage, which has a mean and a variance of its own.
q_limit <- function(spread, training, level) {
  mean <- spread$q_mean
  relative_variance <- if (mean > 0) spread$q_variance / mean^2 else 0
  if (!training) {
    a <- length(spread$variance)
    # Replicates count once. A few large groups are batches, which count for more.
    n <- min(spread$samples, max(spread$groups, 2 * (a + 1)))
    left <- n - a - 1
    mean <- mean * (n / left)^2
    relative_variance <- relative_variance + 2 * a / (n * left)
  }
  df <- 2 / relative_variance
  if (is.finite(df)) mean * stats::qchisq(level, df) / df else mean
}

hotelling_t2 <- function(scores, variance) {
  row_squares(scores, 1 / variance)
}

# The sums of squares of the rows, with a weight for each column. Unlike x^2, it makes no copy.
row_squares <- function(x, weights = rep(1, ncol(x))) {
  row_squares_cpp(x, sqrt(weights), runtime())
}

latent_scores <- function(model, x, weights = model$loadings) {
  project_cpp(x, model$center, model$factor, weights, runtime())
}

latent_q <- function(model, x, scores) {
  residual_squares_cpp(x, model$center, model$factor, scores, model$loadings, runtime())
}

# The columns of augment().
latent_measures <- function(scores, q, spread, training, level) {
  t2 <- hotelling_t2(scores, spread$variance)
  limits <- latent_limits(spread, training, level)
  list(
    .t2 = t2, .t2_limit = rep(limits$t2, length(q)), .q = q, .q_limit = rep(limits$q, length(q)),
    .outlier = q > limits$q, .extrapolation = t2 > limits$t2
  )
}

# For a table from augment(): the larger of T2 and Q, each over its limit.
limit_excess <- function(table) {
  pmax(table$.t2 / table$.t2_limit, table$.q / table$.q_limit, na.rm = TRUE)
}

# Its ten rows furthest beyond a limit.
beyond_limits <- function(table) {
  excess <- limit_excess(table)
  table[utils::head(intersect(order(-excess), which(excess > 1)), 10), ]
}
