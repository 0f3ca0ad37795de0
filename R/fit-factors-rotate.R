# Sorting and signs go into the rotation matrix, so that all that follows from it stays in step.
rotate_factors <- function(unrotated, method) {
  k <- ncol(unrotated)
  rotation <- diag(k)
  # Kaiser normalization would blow up the rounding of a variable that has no loadings.
  loadings <- unrotated[communalities(unrotated) > 1e-12, , drop = FALSE]
  if (k > 1 && method != "none") {
    start <- varimax_start(loadings)
    rotate <- if (method == "varimax") stats::varimax else stats::promax
    rotation <- start %*% rotate(loadings %*% start)$rotmat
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

# Unrotated factors can lie on a stationary point of the criterion, as those of two equal blocks
# do. Returns the identity, or a rotation that is clearly better than the one it leads to.
varimax_start <- function(loadings) {
  k <- ncol(loadings)
  loadings <- loadings / sqrt(communalities(loadings))
  criterion <- function(rotation) {
    squares <- (loadings %*% rotation)^2
    sum(colMeans(squares^2) - colMeans(squares)^2)
  }
  from <- function(start) start %*% stats::varimax(loadings %*% start, normalize = FALSE)$rotmat
  # Starts are made of the rows themselves, so that the order of the variables does not matter.
  others <- lapply(c(1, -1), function(sign) {
    from(qr.Q(qr(t(loadings[order(sign * loadings[, k]), , drop = FALSE]))))
  })
  values <- vapply(others, criterion, 1)
  if (max(values) > 1.001 * criterion(from(diag(k)))) others[[which.max(values)]] else diag(k)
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
