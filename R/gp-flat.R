# Prediction by a process with hardly any noise. Its kernel is nearly flat, and its weights may be
# 1e10 times the response, so that the rounding of the kernel would reach the fifth digit of a
# prediction. In the squared distance s, the kernel is 1 + slope s + a small remainder. The first
# two terms sum to a quadratic in the sample, and only the remainder meets the weights.

has_flat_kernel <- function(model) {
  isTRUE(min(model$noise) < 1e-6)
}

# Up to this squared distance, the series of the remainder holds to the last digit.
flat_reach <- 4

# For a sample at z = (x - center) `stretch`, all but the remainder sums to
# `constant` + z `linear` + |z|^2 `square` + (x - center) `trend`.
flat_expansion <- function(model) {
  covariance <- model$covariance
  centered <- shift_columns(model$points, -covariance$center)
  stretch <- sqrt(covariance$gamma)
  points <- unname(scale_columns(centered, stretch))
  weights <- unname(model$weights)
  slope <- if (covariance$kernel == "matern") -1 / 6 else -1
  list(
    stretch = stretch, points = points, square = slope * colSums(weights),
    constant = colSums(weights) + slope * colSums(rowSums(points^2) * weights),
    linear = -2 * slope * crossprod(points, weights),
    trend = covariance$trend * crossprod(centered, weights)
  )
}

# By Horner's rule, for a matrix or a flow of `squares`.
kernel_remainder <- function(squares, kernel) {
  matern <- kernel == "matern"
  n <- if (matern) 27:4 else 33:2
  terms <- (-1)^n / factorial(n) * if (matern) (n - 1) * (n - 3) / 3 else 1
  u <- if (matern) sqrt(squares) else squares
  Reduce(function(sum, term) sum * u + term, terms) * squares * squares
}

# The `posterior` means of the rows of x, found again for those that the series reaches.
with_flat_digits <- function(model, x, posterior) {
  parts <- flat_expansion(model)
  for (rows in split(seq_len(nrow(x)), (seq_len(nrow(x)) - 1) %/% 200)) {
    centered <- shift_columns(x[rows, , drop = FALSE], -model$covariance$center)
    z <- scale_columns(centered, parts$stretch)
    own <- row_squares(z)
    squares <- shift_columns(own - 2 * multiply(z, parts$points, "ab'"), row_squares(parts$points))
    near <- rowSums(squares > flat_reach) == 0
    if (any(near)) {
      rest <- kernel_remainder(pmax(squares, 0), model$covariance$kernel)
      sums <- multiply(rest, model$weights) + multiply(z, parts$linear) + outer(own, parts$square) +
        multiply(centered, parts$trend)
      posterior[rows[near], ] <- shift_columns(sums, parts$constant)[near, ]
    }
  }
  posterior
}
