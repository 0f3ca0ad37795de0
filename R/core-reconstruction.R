# What a model without a response makes of its rows, and what it leaves.

#' Residuals and reconstruction of the data
#'
#' A model from [fit_pca()] or [fit_mcr()] splits each row into the part that its components
#' describe and a residual. The first is a spectrum with less noise. The second shows what the model
#' misses, such as a band of an impurity.
#'
#' `predict(fit, newdata, type = "reconstruction")` gives the first part, and `residuals()` the
#' second. They add up to the data after `prep`, in the units of those data: centering and `scale`
#' are undone. In PCA, a missing cell has its estimate in the reconstruction, and `NA` as its
#' residual.
#'
#' @param object A model from [fit_pca()] or [fit_mcr()].
#' @inheritParams predict.cuvette_model
#' @returns A matrix with a row for each sample and a column for each preprocessed variable.
#' @examples
#' fit <- fit_pca(meat[1:150, ], ncomp = 5, prep = prep_snv())
#' smooth <- predict(fit, meat[151:160, ], type = "reconstruction")
#' plot_spectra(residuals(fit, meat[151:160, ]))
#' @name reconstruction
#' @export
residuals.cuvette_pca <- function(object, newdata = NULL, ...) {
  check_no_dots(...)
  model <- open_model(object)
  data <- prepared_input(model, newdata)
  rebuilt <- predict(model, newdata, type = "reconstruction")
  with_dimnames(data$x - rebuilt, data$samples, model_variables(model))
}
