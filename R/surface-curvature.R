# Curvature: the part of the residual that the squares of the factors would explain.

# As planned, so that a missed set-point does not seem to separate one square from another.
planned_squares <- function(data, factors) {
  code_settings(data$planned %||% data$x, factors)[, may_curve(factors), drop = FALSE]^2
}

may_curve <- function(factors) {
  !(is_categorical(factors) | is_component(factors) | is_covariate(factors))
}

# The solution with `squares` added to its model matrix, which term_p_values() takes, and the `df`
# and `ss` that they add. NULL if the model has powers already or two errors, or if they add
# nothing.
with_curvature <- function(solution, squares, y, factors) {
  curved <- any(solution$powers[, may_curve(factors)] > 1)
  if (curved || solution$rss == 0 || !is.null(solution[["between"]])) {
    return(NULL)
  }
  wider <- without_rounding(least_squares_cpp(cbind(solution$x, squares), y, runtime()), y)
  added <- wider$kept > ncol(solution$x)
  if (any(added)) {
    list(
      df = sum(added), ss = sum(wider$projections[added]^2),
      term = c(solution$term, rep(-1L, sum(added))), estimates = wider$estimates,
      root = wider$root, projections = wider$projections, untested = solution[["untested"]],
      error = error_from(wider$rss, length(y) - length(added))
    )
  }
}

fitted_curvature <- function(fit) {
  factors <- fit$settings$factors
  solution <- fit$solution
  solution$x <- training_columns(fit)
  with_curvature(solution, planned_squares(fit$data, factors), fitted_response(fit), factors)
}

# The p-values of the terms with curvature set aside; NULL unless that is significant.
p_values_beside <- function(curvature) {
  significant <- !is.null(curvature) &&
    isTRUE(source_row(curvature$df, curvature$ss, error = curvature$error)[["p"]] < 0.05)
  if (significant) term_p_values(curvature)
}

describe_hidden <- function(fit) {
  beside <- p_values_beside(fitted_curvature(fit))
  hidden <- which(beside < 0.05 & term_p_values(fit$solution, fit$error) >= 0.05)
  if (length(hidden) > 0) {
    labels <- term_labels(fit$terms, surface_factors(fit))[hidden]
    paste0("Significant once curvature is set aside: ", toString(labels, width = 200), ".")
  }
}
