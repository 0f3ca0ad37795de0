#' Remove the jumps between detectors
#'
#' An instrument with several detectors, or one that changes its grating, leaves a jump in the
#' spectrum where the ranges meet. This step shifts each range up or down so that it joins the next.
#'
#' A straight line is fitted to the last `points` on each side of a join, and the jump is the
#' distance between the two lines midway between the ranges. The second range from the low end of
#' the axis stays where it is. On a field spectrometer with joins at 1000 and 1800 nm, that is the
#' middle detector, which drifts least. Missing cells are skipped and stay missing.
#'
#' @param at Numbers in the units of the axis: for each join, the highest position of the range
#'   below it, or any position between the two ranges.
#' @param points Whole number, at least 2: the points on each side to which a line is fitted.
#' @inherit prep_window return
#' @family preprocessing
#' @examples
#' jumped <- meat$spectra[1, ] + rep(c(0.2, 0), c(50, 50))
#' preprocess(jumped, prep_splice(at = 948))[, 49:52]
#' @export
prep_splice <- function(at, points = 5) {
  rlang::check_required(at)
  if (!is.numeric(at) || length(at) == 0 || !all(is.finite(at))) {
    abort_argument(at, "one or more positions on the axis", "at", rlang::current_env())
  }
  step_of("splice", list(at = sort(as.double(at)), points = check_count(points, min = 2)))
}

#' @export
learn_step.cuvette_prep_splice <- function(step, data) {
  axis <- ordered_axis(data, repeats = TRUE)
  rising <- if (axis[1] > axis[length(axis)]) rev(seq_along(axis)) else seq_along(axis)
  sorted <- axis[rising]
  # Of a position that both detectors measure, the first belongs to the lower one.
  last <- findInterval(step$settings$at, sorted - axis_slack(sorted))
  ends <- match(sorted, sorted)[pmax(1, last)]
  points <- step$settings$points
  sizes <- diff(c(0, ends, length(axis)))
  if (any(sizes < points)) {
    abort_input(c(
      "{format(step)} needs {points} points on each side of a join, but has {min(sizes)}.",
      i = "The axis runs from {min(axis)} to {max(axis)}; it is read from the column names."
    ), "prep")
  }
  step$range <- rep(seq_along(sizes), sizes)[order(rising)]
  step$joins <- lapply(ends, function(end) {
    at <- end + seq(1 - points, points)
    list(columns = rising[at], offsets = sorted[at] - mean(sorted[end + 0:1]))
  })
  step
}

# For each row of `values`, the height at 0 of the least-squares line against `offsets`.
line_at_zero <- function(values, offsets) {
  t <- (0 * values + 1) * by_column(offsets, values)
  center <- rowMeans(t, na.rm = TRUE)
  squares <- rowSums((t - center)^2, na.rm = TRUE)
  slope <- rowSums((t - center) * values, na.rm = TRUE) / replace(squares, squares == 0, Inf)
  rowMeans(values, na.rm = TRUE) - slope * center
}

#' @export
apply_step.cuvette_prep_splice <- function(step, data) {
  x <- data$x
  below <- seq_len(step$settings$points)
  levels <- matrix(0, nrow(x), length(step$joins) + 1)
  for (k in seq_along(step$joins)) {
    join <- step$joins[[k]]
    side <- function(at) line_at_zero(x[, join$columns[at], drop = FALSE], join$offsets[at])
    levels[, k + 1] <- levels[, k] + side(-below) - side(below)
  }
  lost <- which(is.na(levels[, ncol(levels)]))
  reject_rows(step, lost, "all points on one side of a join are missing")
  levels[lost, ] <- NA
  with_values(data, x - (levels - levels[, 2])[, step$range, drop = FALSE])
}
