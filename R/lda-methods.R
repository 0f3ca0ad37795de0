#' @export
chosen_settings.cuvette_lda <- function(model) {
  drop_null(list(ncomp = model[["ncomp"]]))
}

#' @export
engine_subspace.cuvette_lda <- function(model) {
  model$pca
}

#' @export
component_scores.cuvette_lda <- function(model, x) {
  centering <- list(center = model$center, factor = rep(1, ncol(x)))
  with_dimnames(latent_scores(centering, x, model$loadings), NULL, colnames(model$loadings))
}

#' @export
component_loadings.cuvette_lda <- function(model) {
  list(loadings = model$loadings, shares = model$contribution)
}

#' @export
model_coefficients.cuvette_lda <- function(model) {
  model$loadings
}

#' @export
tidy_tables.cuvette_lda <- function(model) {
  list(loadings = loadings_table)
}

#' @export
headline.cuvette_lda <- function(x) {
  on <- if (is.null(x[["ncomp"]])) "the variables" else counted(x$ncomp, "principal component")
  model_headline(
    x, paste("LDA model of", describe_response(x), "on", on),
    if (length(x$contribution) > 1) {
      paste("The first discriminant holds", format_percent(x$contribution[1]), "of the separation.")
    }
  )
}

#' @export
summary_tables.cuvette_lda <- function(model) {
  axes <- list(
    discriminant = colnames(model$loadings), singular_value = model$singular_values,
    contribution = model$contribution
  )
  model_summary(
    model,
    discriminants = captioned("Discriminants", new_table(axes)),
    centers = captioned("Mean scores of the classes", model$centers),
    validation = captioned("Cross-validation by number of components", model[["validation"]])
  )
}

#' @export
plot_types.cuvette_lda <- function(object) {
  list(scores = plot_latent_scores)
}
