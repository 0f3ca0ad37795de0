#' Convert transmittance or reflectance to absorbance
#'
#' Takes `-log10()` of each value. Absorbance, unlike transmittance, is proportional to
#' concentration.
#'
#' A value of zero or less has no absorbance: it is an error in training, and gives a row of `NA`
#' with a warning in new data. Leave out opaque regions with [prep_window()] first.
#'
#' @param percent Logical: are the values in percent, and not fractions? By default, a spectrum
#'   whose mean is above 2 is in percent, and all spectra, new ones too, must agree on that.
#' @inherit prep_window return
#' @family preprocessing
#' @examples
#' preprocess(c(1, 0.1, 0.01), prep_absorbance())
#' preprocess(c(100, 10, 1), prep_absorbance())
#' @export
prep_absorbance <- function(percent = NULL) {
  step_of("absorbance", list(percent = if (!is.null(percent)) check_flag(percent)))
}

looks_like_percent <- function(x) {
  rowMeans(x, na.rm = TRUE) > 2
}

#' @export
learn_step.cuvette_prep_absorbance <- function(step, data) {
  step$percent <- step$settings$percent %||%
    isTRUE(mean(looks_like_percent(data$x), na.rm = TRUE) >= 0.5)
  step
}

#' @export
apply_step.cuvette_prep_absorbance <- function(step, data) {
  x <- data$x
  opaque <- if (min(x, 1, na.rm = TRUE) <= 0) unname(which(rowSums(x <= 0, na.rm = TRUE) > 0))
  reject_rows(step, opaque, "a value is zero or negative")
  unlike <- if (is.null(step$settings$percent)) unname(which(looks_like_percent(x) != step$percent))
  reject_rows(step, setdiff(unlike, opaque), paste(
    "the other spectra are", if (step$percent) "in percent" else "fractions",
    "and this seems not to be; convert it, or set `percent`"
  ))
  if (length(c(opaque, unlike)) > 0) {
    x[c(opaque, unlike), ] <- NA
  }
  with_values(data, 2 * step$percent - log(x) / log(10))
}
