# The correlation matrix, for the methods that start from it.

# list(center, factor, correlation). Constant columns have factor 0, and are left out of the matrix.
correlation_of <- function(x, call) {
  check_memory(8 * 6 * ncol(x)^2, "The correlation matrix", "Use fewer variables.", call)
  scaling <- column_scaling(x)
  used <- scaling$sd > 0
  warn_constant(x, !used)
  correlation <- cross_products_cpp(
    x, scaling$center, scaling$factor / sqrt(nrow(x) - 1), runtime("Correlating")
  )
  correlation <- correlation[used, used, drop = FALSE]
  diag(correlation) <- 1
  dimnames(correlation) <- rep(list(variable_names(x)[used]), 2)
  c(scaling, list(correlation = correlation))
}

all_eigen <- function(a) {
  leading_eigen_cpp(a, nrow(a), runtime())
}

# Which eigenvalues of a correlation matrix cannot be told from zero.
null_eigenvalues <- function(values) {
  values < 1e-12 * values[1]
}

check_more_samples <- function(samples, variables, what, remedy, call) {
  if (isTRUE(samples <= variables)) {
    abort_input(c(
      "{what} more samples than variables; there are {samples} and {variables}.",
      i = remedy
    ), "singular", call)
  }
}

# `values` are the eigenvalues of the named matrix `correlation`.
check_invertible <- function(correlation, values, remedy, call) {
  if (any(null_eigenvalues(values))) {
    null <- all_eigen(correlation)$vectors[, null_eigenvalues(values), drop = FALSE]
    involved <- rownames(correlation)[rowSums(null^2) > 1e-8] # nolint: object_usage_linter.
    abort_input(c(
      "The correlation matrix is singular:
       {listing('column', involved, 10)} determine one another.",
      i = remedy
    ), "singular", call)
  }
}

is_symmetric_table <- function(x) {
  square <- length(dim(x)) == 2 && nrow(x) == ncol(x) && nrow(x) > 1
  square && is.numeric(as.matrix(x)) && isSymmetric(unname(as.matrix(x)), tol = 1e-8)
}

# Other packages take such tables in place of data.
warn_if_correlations <- function(x) {
  if (nrow(x) < 3 || !is_symmetric_table(x) || !isTRUE(all(diag(x) > 0))) {
    return()
  }
  r <- abs(stats::cov2cor(x)[lower.tri(x)])
  if (isTRUE(all(r <= 1) && any(r > 0 & r < 1))) {
    warn_fit(c(
      "{.arg x} is symmetric, like correlations or covariances, but its rows are taken as samples.",
      i = "Give the table of measurements instead."
    ), "symmetric")
  }
}
