#' Correct spectra for scatter
#'
#' Particle size and path length shift and stretch a whole spectrum. `prep_snv()`, the standard
#' normal variate, gives each spectrum mean 0 and standard deviation 1. `prep_msc()`,
#' multiplicative scatter correction, regresses each spectrum on a reference and takes out the
#' offset and the slope.
#'
#' The standard deviation has divisor p - 1. The MSC reference is the mean training spectrum,
#' after any earlier steps, and new spectra are corrected against that same reference. Missing
#' cells are skipped and stay missing. A flat spectrum is an error in training, and gives `NA`
#' with a warning in new data.
#'
#' A spectrum whose correlation with the reference is below 0.2 has a slope near or below zero, and
#' dividing by that would blow it up or turn it over. MSC gives such a spectrum the standard
#' deviation of the reference instead.
#'
#' @inherit prep_window return
#' @references Barnes RJ, Dhanoa MS, Lister SJ (1989). Standard normal variate transformation and
#'   de-trending of near-infrared diffuse reflectance spectra. *Applied Spectroscopy* 43, 772-777.
#'
#'   Geladi P, MacDougall D, Martens H (1985). Linearization and scatter-correction for
#'   near-infrared reflectance spectra of meat. *Applied Spectroscopy* 39, 491-500.
#' @family preprocessing
#' @examples
#' range(rowMeans(preprocess(meat, prep_snv())))
#' preprocess(meat[1:150, ], prep_msc(), newdata = meat[151, ])[, 1:4]
#' @export
prep_snv <- function() {
  step_of("snv")
}

#' @rdname prep_snv
#' @export
prep_msc <- function() {
  step_of("msc", learns = "rows")
}

#' @export
apply_step.cuvette_prep_snv <- function(step, data) {
  result <- scatter_cpp(data$x, numeric(), 0, runtime())
  reject_rows(step, result$failed, "the spectrum is flat or empty")
  with_values(data, result$x)
}

#' @export
learn_step.cuvette_prep_msc <- function(step, data) {
  step$reference <- column_moments_cpp(data$x, runtime())$mean
  step$least_correlation <- 0.2
  if (!diff(range(step$reference)) > 1e-12 * max(abs(data$x[1, ]), 0, na.rm = TRUE)) {
    abort_input("{.fn prep_msc} has no reference: the mean spectrum is flat.", "prep")
  }
  step
}

#' @export
apply_step.cuvette_prep_msc <- function(step, data) {
  result <- scatter_cpp(data$x, step$reference, step$least_correlation, runtime())
  reject_rows(step, result$failed, "the spectrum is flat or empty")
  with_values(data, result$x)
}
