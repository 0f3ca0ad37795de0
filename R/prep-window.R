#' Keep part of the axis
#'
#' Drops noisy ends or regions without information. Both ends are included, and the two may be
#' given in either order. If this is a model's first step, new spectra may lack the other points.
#'
#' @param from,to Numbers in the units of the axis. Vectors of equal length keep several ranges.
#' @returns A step for the `prep` argument of a model, or for [preprocess()].
#' @family preprocessing
#' @examples
#' dim(preprocess(meat, prep_window(900, 1000)))
#' @export
prep_window <- function(from = -Inf, to = Inf) {
  if (!all(is.numeric(from), is.numeric(to), length(from) == length(to), length(to) > 0) ||
    anyNA(c(from, to))) {
    abort_input("{.arg from} and {.arg to} must be numbers, as many of each.", "argument")
  }
  step_of("window", list(from = from, to = to))
}

#' @export
learn_step.cuvette_prep_window <- function(step, data) {
  axis <- axis_of(data)
  low <- do.call(pmin, step$settings)
  high <- do.call(pmax, step$settings)
  slack <- axis_slack(axis)
  inside <- outer(axis + slack, low, ">=") & outer(axis - slack, high, "<=")
  empty <- which(colSums(inside) == 0)[1]
  if (!is.na(empty)) {
    abort_input(c(
      "{.fn prep_window} finds no point from {low[empty]} to {high[empty]}.",
      i = "The axis runs from {min(axis)} to {max(axis)}; it is read from the column names."
    ), "prep")
  }
  step$keep <- which(rowSums(inside) > 0)
  step$names <- colnames(data$x)[step$keep] %||% as.character(step$keep)
  step
}

#' @export
apply_step.cuvette_prep_window <- function(step, data) {
  x <- data$x[, step$keep, drop = FALSE]
  colnames(x) <- step$names
  with_values(data, x, axis_of(data)[step$keep])
}
