# The correlation matrix, for the methods that start from it.

# list(center, factor, correlation). Constant columns have factor 0, and are left out of the matrix.
correlation_of <- function(x, call) {
  check_memory(8 * 6 * ncol(x)^2, "The correlation matrix", "Use fewer variables.", call)
  columns <- column_moments_cpp(x, runtime())
  used <- columns$sd > 0
  warn_constant(x, !used)
  factor <- ifelse(used, 1 / columns$sd, 0)
  correlation <- cross_products_cpp(
    x, columns$mean, factor / sqrt(nrow(x) - 1), runtime("Correlating")
  )
  correlation <- correlation[used, used, drop = FALSE]
  diag(correlation) <- 1
  dimnames(correlation) <- rep(list(variable_names(x)[used]), 2)
  list(center = columns$mean, factor = factor, correlation = correlation)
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

# `eigen` is from all_eigen().
check_invertible <- function(eigen, variables, remedy, call) {
  null <- eigen$vectors[, null_eigenvalues(eigen$values), drop = FALSE]
  if (ncol(null) > 0) {
    abort_input(c(
      "The correlation matrix is singular:
       {listing('column', variables[rowSums(null^2) > 1e-8], 10)} determine one another.",
      i = remedy
    ), "singular", call)
  }
}
