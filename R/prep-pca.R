#' Replace the variables by their principal component scores
#'
#' Use it to hand a few uncorrelated columns to a method that is slow or undefined on many
#' correlated ones, such as a neural network or canonical correlation.
#'
#' The data are centered but not scaled: put [prep_scale()] first if the variables have different
#' units. The components are those of [fit_pca()], learned on the training rows and again in each
#' fold of a validation. Rows with missing cells are scored from the cells they have. Asking for
#' more components than the data hold gives those there are, with a warning.
#'
#' @param ncomp Whole number of components to keep.
#' @inherit prep_window return
#' @family preprocessing
#' @examples
#' head(preprocess(meat, list(prep_snv(), prep_pca(3))))
#' @export
prep_pca <- function(ncomp) {
  rlang::check_required(ncomp)
  ncomp <- check_count(ncomp)
  new_step("pca", ncomp = ncomp, learns = TRUE, spectral = FALSE)
}

#' @export
learn_step.cuvette_prep_pca <- function(step, x, call) {
  fit <- pca_components(x, step$settings$ncomp, call = call)
  report_pca_fit(fit, step$settings$ncomp)
  step$pca <- fit[c("center", "factor", "column_variance", "loadings", "variance")]
  step
}

#' @export
apply_step.cuvette_prep_pca <- function(step, x) {
  scores <- pca_scores(step$pca, x)
  gaps <- incomplete_rows(x)
  scores[gaps[rowSums(!is.na(x[gaps, , drop = FALSE])) == 0], ] <- NA
  colnames(scores) <- component_names(ncol(scores))
  scores
}
