# Limits and interval widths are stored as numbers: their quantiles at these levels.
stored_levels <- c(
  1e-6, 0.01, 0.1, 0.25, 0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95, 0.975, 0.98, 0.99, 0.995, 0.999,
  0.9999, 0.999999
)

# Between the stored levels, a quantile is nearly linear in the normal score.
at_level <- function(quantiles, level) {
  at <- findInterval(level, stored_levels, all.inside = TRUE) + 0:1
  ends <- stats::qnorm(stored_levels[at])
  share <- min(1, max(0, (stats::qnorm(level) - ends[1]) / (ends[2] - ends[1])))
  if (share == 0) quantiles[at[1]] else sum(c(1 - share, share) * quantiles[at])
}

# The scaled chi-squared distribution with this mean and variance (Box 1954).
matched_quantile <- function(mean, variance, level) {
  df <- 2 * mean^2 / variance
  if (is.finite(df)) mean * stats::qchisq(level, df) / df else rep(mean, length(level))
}

# A `fitted` distribution is steadier than ranks, and reaches levels that few samples cannot. It
# stands wherever it is within one standard error of the ranks of `count` independent values.
within_ranks <- function(fitted, values, count) {
  values <- sort(values)
  n <- length(values)
  slack <- sqrt(stored_levels * (1 - stored_levels) / count)
  ranked <- function(share) {
    position <- pmin(n, pmax(1, (share * (count + 1) - 0.5) * n / count + 0.5))
    below <- floor(position)
    values[below] + (position - below) * (values[pmin(n, below + 1)] - values[below])
  }
  high <- stored_levels + slack
  highest <- ifelse(high * (count + 1) > count, Inf, ranked(high))
  cummax(pmin(pmax(fitted, ranked(stored_levels - slack)), highest))
}

# The quantiles of the size of a new error, from held-out `errors`.
error_quantiles <- function(errors, count) {
  normal <- stats::qt((1 + stored_levels) / 2, count) * sqrt(mean(errors^2))
  within_ranks(normal, abs(errors), count)
}

# The quantiles of a new squared distance, from held-out `values` in `groups`. Their logarithm or a
# low root is taken to be normal, each as far as the values bear it out.
distance_quantiles <- function(values, groups, floor = 0) {
  values <- pmax(values, floor, 1e-300)
  usual <- is_usual(values) & is_off_center(values)
  logs <- log(values[usual])
  count <- independent_count(logs, groups[usual])
  if (count < 2 || stats::sd(logs) == 0) {
    return(rep(exp(max(logs)), length(stored_levels)))
  }
  center <- mean(logs)
  reach <- stats::qt(stored_levels, count - 1) * sqrt(1 + 1 / count)
  fits <- vapply(c(1e-4, 1 / 6, 1 / 3), function(power) {
    z <- expm1(power * (logs - center)) / power
    spread <- stats::sd(z)
    c(-count * log(spread), log1p(pmax(-0.999, power * (mean(z) + reach * spread))) / power)
  }, numeric(1 + length(reach)))
  weights <- softmax(fits[1, , drop = FALSE])
  pmax(floor, within_ranks(exp(center + drop(fits[-1, ] %*% t(weights))), exp(logs), count))
}

# An outlier among the squared distances of training samples must not hide the next one.
is_usual <- function(values) {
  logs <- log(values + 1e-300)
  typical <- logs[is_off_center(values)]
  logs <= stats::median(typical) + 6 * max(stats::mad(typical), 0.15)
}

# A squared distance near 0, as of the center point of a design, says nothing about the large ones,
# yet its logarithm would set their spread. Those that are 0 but for rounding may be the majority.
is_off_center <- function(values) {
  # Beside the very largest, which may come from a code for a missing value, all could be rounding.
  large <- sort(values, na.last = TRUE)[ceiling(0.9 * length(values))]
  values >= 1e-4 * stats::median(values[values >= 1e-24 * large])
}

# Replicates count once. A few large groups are batches, whose rows count as far as they differ.
independent_count <- function(values, groups) {
  groups <- numbered(groups)
  count <- max(groups)
  n <- length(values)
  if (count >= 8 || count == n || stats::var(values) == 0) {
    return(count)
  }
  within <- sum((values - stats::ave(values, groups))^2) / (n - count)
  max(count, n / (1 + (n / count - 1) * max(0, 1 - within / stats::var(values))))
}
