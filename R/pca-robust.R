# Robust PCA, by ROBPCA (Hubert, Rousseeuw and Vanden Branden 2005).

# Of the steps that decide which rows to fit, and of the outlier map.
robust_level <- 0.975

is_robust <- function(model) {
  identical(model$settings$method, "robust")
}

# The fields of pca_components() that a model needs.
robust_components <- function(data, settings) {
  x <- data$x
  n <- nrow(x)
  if (n < 5) {
    abort_input("Robust PCA needs at least 5 samples; there are {n}.", "size")
  }
  check_memory(8 * (3 * length(x) + 250 * n), "Robust PCA", call = NULL, held = 8 * length(x))
  scaling <- robust_scaling(x, settings$scale)
  z <- if (settings$scale) standardized(scaling, x) else x
  order <- order(row_squares(standardized(column_scaling(z, "none"), z)))
  found <- trusted_components(z, order, settings)
  ncomp <- length(found$fit$variance)
  share <- effective_count(n, group_count(data), ncomp) / n
  plane <- fit_kept_rows(z, near_subspace(found$fit, z, found$h), ncomp, share)
  scores <- subspace_scores(plane, z)
  within <- robust_covariance(scores, order, found$h, plane$kept, settings$trusted, share)
  axes <- eigen(within$covariance, symmetric = TRUE)
  loadings <- multiply(plane$loadings, axes$vectors)
  loadings <- scale_columns(loadings, apply(loadings, 2, function(p) sign(p[which.max(abs(p))])))
  center <- plane$center + drop(plane$loadings %*% within$center)
  fit <- list(
    center = if (settings$scale) scaling$center + center * scaling$spread else center,
    factor = scaling$factor, variance = axes$values,
    loadings = with_dimnames(loadings, variable_names(x), component_names(ncol(loadings)))
  )
  # The residuals keep the share that they have among the rows that were fitted.
  left <- pmax(0, plane$column_variance - row_squares(plane$loadings, plane$variance))
  fit$column_variance <- row_squares(loadings, axes$values) +
    left * sum(axes$values) / sum(plane$variance)
  fit$scores <- with_dimnames(subspace_scores(fit, x), data$samples, colnames(fit$loadings))
  fit
}

# By the median absolute deviation, or by the standard deviation where most values are equal.
robust_scaling <- function(x, scale) {
  if (!scale) {
    return(list(factor = rep(1, ncol(x))))
  }
  medians <- column_medians_cpp(x, runtime())
  sd <- column_moments_cpp(x, runtime())$sd
  mad <- column_medians_cpp(abs(shift_columns(x, -medians)), runtime()) / stats::qnorm(0.75)
  spread <- ifelse(mad > 1e-14 * abs(medians) & sd > 0, mad, sd)
  list(center = medians, spread = spread, factor = replace(1 / spread, spread == 0, 0))
}

# From the half that gives the highest breakdown point, for a `share` of 0.5, to all rows.
trusted_count <- function(share, n, ncomp) {
  half <- (n + ncomp + 1) %/% 2
  as.integer(floor(2 * half - n + 2 * (n - half) * share))
}

# How far h of n normal values reach, in standard deviations.
normal_reach <- function(h, n) {
  stats::qnorm((1 + h / n) / 2)
}

# The `fit` of the `h` least outlying rows.
trusted_components <- function(z, order, settings) {
  n <- nrow(z)
  most <- min(settings$ncomp %||% if (is.null(settings$variance)) 10 else 30, ncol(z), n - 2)
  h <- trusted_count(settings$trusted, n, most)
  directions <- min(1000, max(250, 250000 %/% n))
  far <- outlyingness_cpp(z, order, h, normal_reach(h, n), directions, runtime("Finding outliers"))
  rows <- take_rows(z, sort(order[order(signif(far[order], 9))[seq_len(h)]]))
  if (all(column_moments_cpp(rows, runtime())$sd == 0)) {
    abort_input("There is no robust component: {h} of the {n} samples are equal.", "constant")
  }
  fit <- pca_components(rows, most)
  if (!is.null(settings$ncomp)) {
    return(list(fit = fit, h = h))
  }
  shares <- fit$variance / sum(fit$column_variance)
  enough <- components_for_share(shares, settings$variance %||% 0.95)
  if (is.null(settings$variance)) {
    enough <- min(max(2, enough), max(1, n %/% 5), na.rm = TRUE)
  }
  ncomp <- min(enough, length(fit$variance), na.rm = TRUE)
  # The count of trusted rows depends on that of the components.
  trusted_components(z, order, replace(settings, "ncomp", ncomp))
}

# The rows whose distance from the subspace is usual.
near_subspace <- function(fit, z, h) {
  q <- subspace_distances(fit, z)$q
  usual <- trimmed_location_cpp(q^(1 / 3), h, normal_reach(h, length(q)))
  which(q <= max(root_quantile(usual[1], usual[2], robust_level), q_rounding(fit), sort(q)[h]))
}

# A row that is left out of a fit has a larger Q than it would have in it: far larger, beside the
# spread of Q, with few samples and many variables. Rows that would be flagged for that reason alone
# are taken in. Each row counts as this `share` of a sample.
fit_kept_rows <- function(z, kept, ncomp, share) {
  repeat {
    fit <- pca_components(take_rows(z, kept), ncomp)
    found <- subspace_distances(fit, z)
    inside <- seq_len(nrow(z)) %in% kept
    # A sample far along the components gets no more allowance than an ordinary one.
    count <- share * length(kept)
    t2 <- pmin(found$t2, ncomp * stats::qf(0.99, ncomp, max(2, count - ncomp)))
    leverage <- (1 + t2) / count
    fair <- found$q / ifelse(inside, pmax(0.25, 1 - leverage), 1 + leverage)
    wronged <- !inside & found$q > robust_limits(fit, found$q, robust_level)$q &
      fair <= robust_limits(fit, fair, 0.999)$q
    # In a large set, the few rows on the edge are not worth another fit.
    if (!any(wronged) || count > 100 * (ncomp + 1)) {
      return(c(fit, list(kept = kept)))
    }
    kept <- which(inside | wronged)
  }
}

# The cube root of a sum of squares is nearly normal (Wilson and Hilferty 1931).
root_quantile <- function(center, spread, level) {
  pmax(0, center + spread * stats::qnorm(level))^3
}

# The `center` and `covariance` of the scores, by the reweighted minimum covariance determinant.
robust_covariance <- function(scores, order, h, kept, trusted, share) {
  n <- nrow(scores)
  k <- ncol(scores)
  estimate <- function(rows, stage) {
    part <- scores[rows, , drop = FALSE]
    factor <- trimming_factor(k, length(rows) / n) * small_sample_factor(k, n, trusted, stage)
    fit <- list(center = colMeans(part), covariance = factor * stats::cov(part))
    whitening <- backsolve(chol(fit$covariance), diag(k))
    t2 <- row_squares(multiply(shift_columns(scores, -fit$center), whitening))
    c(fit, list(t2 = t2))
  }
  rows <- tightest_rows_cpp(scores, order, h, kept, runtime())
  if (length(rows) == 0) {
    abort_input(c(
      "{h} or more of the {n} samples span fewer than {k} component{?s}.",
      i = "Lower {.arg ncomp}, or raise {.arg trusted}."
    ), "rank")
  }
  cutoff <- stats::qchisq(robust_level, k)
  rows <- union(rows, which(estimate(rows, "raw")$t2 < cutoff))
  # In a small set, an ordinary row that is left out has a T2 far beyond the chi-squared cutoff.
  # Those that could be new samples of the rows in the fit are taken in: only once, so that no
  # cluster of outliers gets in row by row.
  fit <- estimate(rows, "reweighted")
  limit <- new_t2_limit(max(k + 2, share * length(rows)), k, robust_level)
  wronged <- which(fit$t2 > cutoff & fit$t2 <= limit)
  estimate(union(rows, wronged), "reweighted")
}

# The covariance of a normal distribution, over that of its central `share` (Croux and Haesbroeck
# 1999).
trimming_factor <- function(k, share) {
  share / stats::pchisq(stats::qchisq(share, k), k + 2)
}

# Small samples give too small a covariance, by a shortfall that falls as a power of n (Pison, Van
# Aelst and Willems 2002). Each estimate has a row for half of the rows trusted, and one for 7/8.
# Columns 1-2 and 3-4 hold (a, b) of exp(a) / n^b, for one and two components. Columns 5-6 and 7-8
# hold (a, b) of a / k^b, which is the shortfall for k components at n = 2 k^2 and at n = 3 k^2.
shortfall_laws <- list(
  raw = rbind(
    c(0.2620242, 0.6047567, 0.6732926, 0.6913659, 1.4276457, 1.2626334, 1.0614112, 1.2890799),
    c(-0.3515846, 1.0164657, 0.4465378, 1.0669078, 0.4551795, 1.1119254, 0.2942412, 1.0964933)
  ),
  reweighted = rbind(
    c(1.1109814, 1.5182890, 3.1110171, 1.9140106, 1.0284257, 1.6765988, 0.2680027, 1.3596856),
    c(-0.6604678, 0.8893960, 0.7947355, 1.1008193, 0.5444824, 1.2599448, 0.3437911, 1.2515900)
  )
)

small_sample_factor <- function(k, n, share, stage) {
  laws <- shortfall_laws[[stage]]
  shortfall <- if (k <= 2) {
    exp(laws[, 2 * k - 1]) / n^laws[, 2 * k]
  } else {
    first <- laws[, 5] / k^laws[, 6]
    first * (laws[, 7] / k^laws[, 8] / first)^(log(n / (2 * k^2)) / log(1.5))
  }
  # The laws were not fitted to sets so small that they would pass one half.
  1 / (1 - stats::approx(c(0.5, 0.875, 1), c(pmin(0.5, shortfall), 0), share)$y)
}
