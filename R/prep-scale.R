#' Put variables on a common scale
#'
#' Use it when variables have different units. Spectra share one unit, and scaling them mostly
#' raises the noise.
#'
#' Means, standard deviations (divisor n - 1) and ranges come from the training rows, without
#' missing cells. A constant column becomes 0, with a warning, so no model uses it. A column is
#' constant when its values differ by no more than rounding, whatever their size.
#'
#' @param method String. `"auto"` centers and divides by the standard deviation, as
#'   `scale = TRUE` does in a model. `"pareto"` divides by its square root, and so keeps some of
#'   the weight of large signals. `"range"` divides by the range, after centering on the mean.
#'   `"center"` only subtracts the mean.
#' @inherit prep_window return
#' @references van den Berg RA, Hoefsloot HCJ, Westerhuis JA, Smilde AK, van der Werf MJ (2006).
#'   Centering, scaling, and transformations: improving the biological information content of
#'   metabolomics data. *BMC Genomics* 7, 142.
#' @family preprocessing
#' @examples
#' head(preprocess(USArrests, prep_scale("pareto")))
#' @export
prep_scale <- function(method = "auto") {
  method <- check_choice(method, c("auto", "pareto", "range", "center"))
  step_of("scale", list(method = method), "rows", spectral = FALSE)
}

#' @export
learn_step.cuvette_prep_scale <- function(step, data) {
  step[c("center", "factor")] <- column_scaling(data$x, step$settings$method)[1:2]
  warn_constant(data$x, step$factor == 0)
  step
}

#' @export
apply_step.cuvette_prep_scale <- function(step, data) {
  with_values(data, standardized(step, data$x))
}
