# Principal components, for fit_pca() and for the methods that build on them.

# At most `ncomp` components of a double matrix, fewer if its rank is lower: list(center, factor,
# column_variance, loadings, scores, variance, row_squares, runs). Missing cells are always left to
# NIPALS, and then `z` is the centered, scaled x with estimates in them.
pca_components <- function(x, ncomp, scale = FALSE, center = TRUE, nipals = FALSE,
                           max_iterations = 5000L, trace = FALSE, call = NULL, samples = NULL) {
  ncomp <- min(ncomp, nrow(x) - center, ncol(x))
  kept <- (2 + if (trace) 2 * max_iterations else 0) * ncomp * sum(dim(x))
  what <- if (trace) "The trace" else "PCA"
  check_memory(8 * (2 * length(x) + kept), what, call = call, held = 8 * length(x))
  fit <- if (ncomp > 0 && nrow(x) > 1) {
    names <- list(
      samples = samples, variables = variable_names(x), components = component_names(ncomp)
    )
    pca_fit_cpp(
      x, ncomp, center, scale, nipals, max_iterations, trace, names, runtime("Fitting PCA")
    )
  }
  if (!is.finite(sum(fit$column_variance))) {
    abort_input("The values are too large to square: change their units.", "infinite", call)
  }
  if (length(fit$variance) == 0) {
    abort_input("There is no component: no variable varies among the samples.", "constant", call)
  }
  if (anyNA(fit$row_squares)) with_gaps_scored(fit, x) else fit
}

# Training rows with gaps are scored as new ones will be.
with_gaps_scored <- function(fit, x, keep = order(-fit$variance)) {
  fit <- take_components(fit, keep)
  fit$z <- with_gaps_filled(fit, x)
  fit$scores[] <- multiply(fit$z, fit$loadings)
  fit
}

take_components <- function(fit, keep) {
  if (identical(keep, seq_along(fit$variance))) {
    return(fit)
  }
  fit$loadings <- fit$loadings[, keep, drop = FALSE]
  fit$scores <- fit$scores[, keep, drop = FALSE]
  colnames(fit$loadings) <- colnames(fit$scores) <- component_names(length(keep))
  fit$variance <- fit$variance[keep]
  fit$runs <- if (length(fit$runs) > 0) fit$runs[keep]
  fit
}

# What it takes to score new rows.
pca_state <- c("center", "factor", "column_variance", "loadings", "variance")

# NA if the shares do not add up to the one wanted.
components_for_share <- function(shares, wanted) {
  if (wanted < 1) match(TRUE, cumsum(shares) >= wanted - 1e-12) else NA
}

component_names <- function(ncomp) {
  paste0("PC", seq_len(ncomp))
}

# `asked` is the number of components that the user gave, or NULL.
report_pca_fit <- function(fit, asked) {
  warn_rank(length(fit$variance), asked)
  stuck <- which(!vapply(fit$runs, `[[`, NA, "converged"))
  if (length(stuck) > 0) {
    warn_fit(c(
      "NIPALS did not converge for {listing('component', stuck)}.",
      i = "Ask for fewer components, or raise {.arg max_iterations} of {.fn fit_pca}."
    ), "convergence")
  }
}
