#' Smooth or differentiate spectra
#'
#' The Savitzky-Golay filter fits a polynomial in a moving window. Smoothing lowers noise; a
#' first derivative also removes an offset, and a second a sloping baseline.
#'
#' The polynomial is fitted against the axis, so derivatives are per unit of the axis and are
#' right whether it rises, falls or is uneven. No point is lost: near the ends, values are read
#' from the polynomial of the first or last window. A missing cell makes every point whose window
#' holds it missing.
#'
#' @param window Odd whole number: the points in the window.
#' @param degree Whole number below `window`, at most 12: the degree of the polynomial. The
#'   default of 2 keeps the height of peaks, which a moving average lowers.
#' @param derivative Whole number from 0 (smoothing) to `degree`.
#' @inherit prep_window return
#' @references Savitzky A, Golay MJE (1964). Smoothing and differentiation of data by simplified
#'   least squares procedures. *Analytical Chemistry* 36, 1627-1639.
#' @family preprocessing
#' @examples
#' slopes <- preprocess(meat, prep_savgol(window = 17, derivative = 1))
#' slopes[1:3, 1:4]
#' @export
prep_savgol <- function(window, degree = 2, derivative = 0) {
  window <- check_count(window, min = 3)
  if (window %% 2 == 0) {
    abort_argument(window, "odd", "window", rlang::current_env())
  }
  degree <- check_count(degree, min = 0, max = min(window - 1, 12))
  derivative <- check_count(derivative, min = 0)
  if (derivative > degree) {
    abort_input("{.arg derivative} {derivative} needs a {.arg degree} of {derivative} or more.",
      class = "argument"
    )
  }
  new_step("savgol", window = window, degree = degree, derivative = derivative)
}

#' @export
learn_step.cuvette_prep_savgol <- function(step, x, call) {
  if (step$settings$window > ncol(x)) {
    abort_input(
      "{.arg window} is {step$settings$window} points, but the spectra have {ncol(x)}.",
      "prep", call
    )
  }
  step$axis <- ordered_axis(x, call)
  step
}

#' @export
apply_step.cuvette_prep_savgol <- function(step, x) {
  settings <- step$settings
  savgol_cpp(x, step$axis, settings$window, settings$degree, settings$derivative, runtime())
}
