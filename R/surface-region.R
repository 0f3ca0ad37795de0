# The studied region, in coded units: the box that the runs span, cut by the smallest sphere about
# the center that holds them all. Correlated factors leave parts of a sphere empty, so for those it
# is an ellipsoid of the shape of their covariance.

# list(lower, upper, center, axes), where the ellipsoid is |axes (z - center)| <= 1 over the numeric
# factors.
studied_region <- function(z, factors) {
  ends <- vapply(seq_len(ncol(z)), function(j) range(z[, j]), numeric(2))
  z <- z[, !is_categorical(factors), drop = FALSE]
  region <- list(
    lower = ends[1, ], upper = ends[2, ], center = numeric(ncol(z)), axes = diag(ncol(z))
  )
  covariance <- stats::cov(z)
  if (any(abs(covariance) > 0.3 * sqrt(tcrossprod(diag(covariance))) & upper.tri(covariance))) {
    shape <- eigen(covariance, symmetric = TRUE)
    region$center <- colMeans(z)
    region$axes <- t(shape$vectors) / sqrt(pmax(shape$values, 1e-12 * shape$values[1]))
  }
  region$axes <- region$axes / max(region_distance(z, region))
  region
}

# `z` has the numeric factors only. The boundary is at 1.
region_distance <- function(z, region) {
  sqrt(colSums((region$axes %*% (t(z) - region$center))^2))
}

is_outside <- function(z, region, factors) {
  slack <- 1e-6
  numeric <- !is_categorical(factors)
  beyond <- t(z) < region$lower - slack | t(z) > region$upper + slack
  colSums(beyond[numeric, , drop = FALSE]) > 0 |
    region_distance(z[, numeric, drop = FALSE], region) > 1 + slack
}

# The corners of the box, as two rows of settings.
studied_ends <- function(fit) {
  decode_settings(rbind(fit$region$lower, fit$region$upper), fit$settings$factors)
}

# The ellipsoid in natural units, over all of `factors`; NULL if it holds the whole box.
natural_ellipsoid <- function(fit, factors) {
  region <- fit$region
  numeric <- !is_categorical(fit$settings$factors)
  farthest <- pmax(region$upper[numeric] - region$center, region$center - region$lower[numeric])
  if (sum((abs(region$axes) %*% farthest)^2) <= 1 + 1e-10) {
    return(NULL)
  }
  scales <- factor_scales(fit$settings$factors[numeric])
  at <- match(names(scales$center), names(factors))
  axes <- matrix(0, length(at), length(factors))
  axes[, at] <- t(t(region$axes) / scales$half)
  center <- scales$center + scales$half * region$center
  list(center = replace(numeric(length(factors)), at, center), axes = axes)
}
