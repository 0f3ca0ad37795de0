# Standard errors and tests of contrasts, for each kind of error that a surface can have.
#
# A contrast l'b is given as the row u = l' root. An error is list(method, sigma, df); that of a
# split plot also has a `ratio` (REML), or `strata` with an error for each.

# list(se, df), by Satterthwaite's approximation where two variances mix. `new` adds that share of
# the variance of a new run, made in a whole plot of its own.
contrast_errors <- function(error, u, new = 0) {
  size <- rowSums(u^2)
  if (is.null(error[["slope"]])) {
    return(list(se = error$sigma * sqrt(size + new), df = rep(error$df, nrow(u))))
  }
  slope <- rowSums((u %*% error$slope) * u)
  if (error$method == "REML") {
    size <- size + new * (1 + error$ratio)
    gradient <- cbind(slope + new, size)
    df <- 2 * size^2 / rowSums((gradient %*% error$covariance) * gradient)
    return(list(se = error$sigma * sqrt(size), df = df))
  }
  between <- slope + new / error$size
  parts <- stratum_variances(error, list(between, size + new - between), size + new)
  noise <- Map(function(part, own) ifelse(part == 0, 0, part^2 / own$df), parts, error$strata)
  variance <- parts[[1]] + parts[[2]]
  df <- ifelse(variance == 0, 1, variance^2 / (noise[[1]] + noise[[2]]))
  list(se = sqrt(variance), df = df)
}

# A stratum whose error is unknown leaves those contrasts alone that have no share in it.
stratum_variances <- function(error, shares, size) {
  Map(function(share, own) {
    ifelse(abs(share) <= 1e-9 * size, 0, share * own$sigma^2)
  }, shares, error$strata)
}

contrast_covariance <- function(error, u) {
  total <- multiply(u, u, "ab'")
  if (is.null(error[["strata"]])) {
    return(error$sigma^2 * total)
  }
  between <- u %*% tcrossprod(error$slope, u)
  Reduce(`+`, stratum_variances(error, list(between, total - between), max(total)))
}

# The distance from an estimate to its confidence limit.
error_margin <- function(found, level) {
  df <- unique(found$df)
  found$se * stats::qt((1 + level) / 2, df)[match(found$df, df)]
}

# c(f, error_df, p) for the hypothesis that the coefficients of `columns` are all 0. The degrees of
# freedom of several contrasts are combined as by Fai and Cornelius (1996).
split_test <- function(solution, columns) {
  basis <- level_differences(solution, columns)
  u <- basis %*% solution$root[columns, , drop = FALSE]
  axes <- crossprod(eigen(tcrossprod(u), symmetric = TRUE)$vectors, basis)
  found <- contrast_errors(solution$error, axes %*% solution$root[columns, , drop = FALSE])
  f <- mean(test_ratio(drop(axes %*% solution$estimates[columns]), found$se)^2)
  df <- found$df
  df <- if (anyNA(df) || diff(range(df)) < 1e-6) {
    mean(df)
  } else if (any(df <= 2)) {
    2
  } else {
    2 / (1 - 1 / mean(df / (df - 2)))
  }
  c(f = f, error_df = df, p = stats::pf(f, length(columns), df, lower.tail = FALSE))
}

# With unequal plots, those degrees of freedom depend a little on how a term is split into
# contrasts. The usual choice is the difference of each level from the first.
level_differences <- function(solution, columns) {
  basis <- outer(solution$term[columns], solution$term[columns], "==") + 0
  powers <- solution$powers[columns, , drop = FALSE]
  for (j in which(colSums(powers > 1) > 0)) {
    basis <- basis * (1 + outer(powers[, j], powers[, j], "=="))
  }
  basis / diag(basis)
}
