#' Smooth or differentiate spectra
#'
#' The Savitzky-Golay filter fits a polynomial in a moving window. Smoothing lowers noise; a
#' first derivative also removes an offset, and a second a sloping baseline.
#'
#' The polynomial is fitted against the axis, so derivatives are per unit of the axis and are
#' right whether it rises, falls or is uneven. No point is lost: near the ends, values are read
#' from the polynomial of the first or last window. A missing cell makes every point whose window
#' holds it missing. Ranges with a gap between them are filtered one by one, and an even axis
#' whose labels were rounded is taken as even.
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
  axis <- ordered_axis(x, call)
  step$pieces <- axis_pieces(axis, step$settings$window)
  step$axis <- unlist(lapply(step$pieces, function(piece) unrounded_axis(axis[piece])))
  step
}

# The columns between gaps, such as prep_window() leaves: a step five times as long as both of its
# neighbors, with room for a window on either side.
axis_pieces <- function(axis, window) {
  steps <- abs(diff(axis))
  starts <- 1
  for (gap in which(steps > 5 * pmax(c(Inf, steps[-length(steps)]), c(steps[-1], Inf)))) {
    if (gap - max(starts) + 1 >= window && length(axis) - gap >= window) {
      starts <- c(starts, gap + 1)
    }
  }
  Map(seq, starts, c(starts[-1] - 1, length(axis)))
}

#' @export
apply_step.cuvette_prep_savgol <- function(step, x) {
  settings <- step$settings
  filter <- function(x, axis) {
    savgol_cpp(x, axis, settings$window, settings$degree, settings$derivative, runtime())
  }
  if (length(step$pieces) == 1) {
    return(filter(x, step$axis))
  }
  do.call(cbind, lapply(step$pieces, function(at) filter(x[, at, drop = FALSE], step$axis[at])))
}
