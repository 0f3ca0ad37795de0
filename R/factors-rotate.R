# Sorting and signs go into the rotation matrix, so that all that follows from it stays in step.
rotate_factors <- function(unrotated, method) {
  k <- ncol(unrotated)
  rotation <- diag(k)
  # Kaiser normalization would blow up the rounding of a variable that has no loadings.
  loadings <- unrotated[communalities(unrotated) > 1e-12, , drop = FALSE]
  if (k > 1 && method != "none") {
    varimax <- best_varimax(loadings)
    rotation <- if (method == "varimax") {
      varimax$rotation
    } else {
      varimax$start %*% stats::promax(loadings %*% varimax$start)$rotmat
    }
  }
  phi_of <- function(rotation) if (method == "promax") solve(crossprod(rotation)) else diag(k)
  loadings <- unrotated %*% rotation
  variance <- colSums(loadings * (loadings %*% phi_of(rotation)))
  sorted <- order(-signif(variance, 9))
  signs <- ifelse(colSums(loadings) < 0, -1, 1)
  rotation <- (rotation * rep(signs, each = k))[, sorted, drop = FALSE]
  names <- list(colnames(unrotated), colnames(unrotated))
  dimnames(rotation) <- names
  phi <- `dimnames<-`(phi_of(rotation), names)
  loadings <- unrotated %*% rotation
  list(
    loadings = loadings, rotation = rotation, factor_correlations = phi,
    structure = loadings %*% phi, variance = stats::setNames(variance[sorted], names[[1]])
  )
}

# The `rotation`, and the `start` that leads to it. Unrotated factors can lie on a stationary point
# of the criterion, as those of two equal blocks do, so a second start replaces them if it does
# clearly better. That one is made of rows of the loadings, whatever their order.
best_varimax <- function(loadings) {
  k <- ncol(loadings)
  loadings <- loadings / sqrt(communalities(loadings))
  from <- function(start) {
    rotation <- varimax_cpp(loadings, start, runtime())
    squares <- (loadings %*% rotation)^2
    list(
      start = start, rotation = rotation,
      criterion = sum(colMeans(squares^2) - colMeans(squares)^2)
    )
  }
  usual <- from(diag(k))
  other <- from(qr.Q(qr(t(loadings[order(-abs(loadings[, k])), , drop = FALSE]))))
  if (other$criterion > 1.001 * usual$criterion) other else usual
}

# Scores are the autoscaled data times these. The model's own inverse takes the place of that of
# the correlation matrix, which may have none; for maximum likelihood the two give the same.
factor_weights <- function(fit, method) {
  weighted <- fit$unrotated / fit$uniqueness
  information <- crossprod(fit$unrotated, weighted)
  if (method == "regression") {
    information <- information + diag(fit$nfactors)
  }
  weights <- weighted %*% solve(information, t(solve(fit$rotation)))
  `dimnames<-`(weights, dimnames(fit$loadings))
}
