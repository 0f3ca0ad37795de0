# From the correlation matrix to unrotated factors.

extract_factors <- function(input, samples, settings) {
  variables <- rownames(input$correlation)
  values <- input$eigenvalues
  reference <- kaiser_reference(values, samples)
  suggested <- min(sum(cumprod(values > reference)), most_factors(length(variables)))
  asked <- choose_nfactors(settings$nfactors, suggested, length(variables))
  fit <- factors_fit_cpp(
    input$correlation, asked, match(settings$method, factor_methods) - 1L,
    start_uniqueness(input$correlation, values, asked), settings$min_uniqueness, runtime()
  )
  loadings <- fit$loadings[, seq_len(max(1, sum(colSums(fit$loadings^2) > 1e-7))), drop = FALSE]
  # In a Heywood case, principal axes can give a variable more than all its variance.
  if (settings$method != "ml") {
    loadings <- loadings * sqrt(pmin(1, (1 - settings$min_uniqueness) / communalities(loadings)))
  }
  heywood <- variables[fit$uniqueness < 1.001 * settings$min_uniqueness]
  report_factor_fit(ncol(loadings), asked, fit$converged, heywood)
  dimnames(loadings) <- list(variables, paste0("F", seq_len(ncol(loadings))))
  list(
    nfactors = ncol(loadings), suggested = suggested, heywood = heywood,
    total_variance = length(variables),
    eigenvalues = new_table(list(eigenvalue = values, reference = reference)),
    unrotated = loadings, communality = communalities(loadings),
    uniqueness = stats::setNames(fit$uniqueness, variables),
    test = if (settings$method == "ml") {
      factor_test(fit$objective - sum(log(values)), samples, length(variables), ncol(loadings))
    }
  )
}

# For loadings on uncorrelated factors of variance 1.
communalities <- function(loadings) {
  rowSums(loadings^2)
}

# The largest eigenvalue of noise, for the variance that the earlier ones have left.
kaiser_reference <- function(values, samples) {
  p <- length(values)
  edge <- if (is.na(samples)) 1 else (1 + sqrt(p / samples))^2
  pmax(1, edge * (p - c(0, cumsum(values)[-p])) / (p:1))
}

factor_df <- function(variables, nfactors) {
  ((variables - nfactors)^2 - variables - nfactors) / 2
}

most_factors <- function(variables) {
  sum(factor_df(variables, seq_len(variables)) >= 0)
}

choose_nfactors <- function(nfactors, suggested, variables) {
  if (is.null(nfactors) && suggested == 0) {
    warn_fit("The correlations are no stronger than those of noise; fitting 1 factor.", "criterion")
  }
  nfactors <- nfactors %||% max(1L, suggested)
  if (nfactors > most_factors(variables)) {
    abort_input(c(
      "{.arg nfactors} is {nfactors}, but {variables} variables determine at most
       {most_factors(variables)} factor{?s}.",
      i = "{.fn fit_pca} has no such limit."
    ), "nfactors")
  }
  nfactors
}

# A little below the variance that the other variables cannot predict.
start_uniqueness <- function(correlation, values, nfactors) {
  p <- length(values)
  if (any(null_eigenvalues(values))) {
    return(rep(0.5, p))
  }
  (1 - nfactors / (2 * p)) / diag(chol2inv(chol(correlation)))
}

report_factor_fit <- function(found, asked, converged, heywood) {
  if (found < asked) {
    warn_fit("{.arg nfactors} is {asked}, but the data hold only {found} factor{?s}.", "rank")
  }
  if (!converged) {
    warn_fit("The factors did not converge; try fewer.", "convergence")
  }
  if (length(heywood) > 0) {
    warn_fit(c(
      "Heywood case: the factors leave almost no unique variance in {listing('column', heywood)}.",
      i = "There may be too many factors, too few samples, or variables that repeat each other."
    ), "heywood")
  }
}

factor_test <- function(discrepancy, samples, variables, nfactors) {
  df <- factor_df(variables, nfactors)
  if (df > 0 && !is.na(samples)) {
    statistic <- (samples - 1 - (2 * variables + 5) / 6 - 2 * nfactors / 3) * max(0, discrepancy)
    p_value <- stats::pchisq(statistic, df, lower.tail = FALSE)
    new_table(list(statistic = statistic, df = df, p_value = p_value))
  }
}
