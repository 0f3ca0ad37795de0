#' Limits of decision, detection and quantification
#'
#' Gives the limits of a method from its calibration line, by the calibration method of DIN 32645.
#'
#' * The **decision** limit, or critical value, is the result that a blank exceeds with probability
#'   `alpha`. A result above it is reported as detected.
#' * The **detection** limit is the true amount whose result stays below the decision limit with
#'   probability `beta`. With equal weights and `beta = alpha` it is twice the decision limit.
#' * The **quantification** limit is the amount whose confidence interval from [inverse_predict()],
#'   at the level 1 - `alpha`, is plus or minus 1 / `k` of the amount.
#'
#' The limits rest on the scatter near zero. Use standards near the limits or, over a wide range,
#' weights: the scatter of high standards would otherwise make the limits far too high. A weighted
#' line uses the scatter at each limit, and that of its lowest standard for a blank, unless the
#' weights were estimated. The rule of 3.3 or 10 standard deviations over the slope gives other
#' values, since it leaves out the uncertainty of the line and of the standard deviation.
#'
#' @inheritParams inverse_predict
#' @param alpha Number above 0 and below 0.5: the rate of false positives.
#' @param beta Number above 0 and at most 0.5: the rate of false negatives at the detection limit.
#' @param k Number above 1. The default of 3 allows a relative uncertainty of 33%.
#' @param replicates Whole number: of how many independent readings a sample's result is the mean.
#' @returns Named numbers in the units of the amounts: `decision`, `detection` and `quantification`.
#'   A limit that the line never reaches is `NA`, with a warning.
#' @references DIN 32645. Chemical analysis: decision limit, detection limit and determination limit
#'   under repeatability conditions.
#' @family calibration lines
#' @examples
#' standards <- data.frame(
#'   amount = 1:10 / 20,
#'   signal = c(3060, 3522, 3707, 4280, 5058, 5510, 5703, 6205, 7156, 7178)
#' )
#' detection_limits(fit_line(signal ~ amount, standards), alpha = 0.01)
#' @export
detection_limits <- function(fit, alpha = 0.05, beta = alpha, k = 3, replicates = 1) {
  fit <- open_kind(fit, "line")
  alpha <- check_number(alpha, 0, 0.5, open = TRUE)
  beta <- if (identical(beta, 0.5)) beta else check_number(beta, 0, 0.5, open = TRUE)
  k <- check_number(k, 1, open = TRUE)
  replicates <- check_count(replicates)
  check_has_limits(fit, alpha, rlang::current_env())
  variance <- function(amount) relative_variance(fit$scatter, amount) / replicates
  # A result is a signal less the line's blank, so only the line's variance at zero counts.
  margin <- function(amount, rate) {
    line_quantile(fit, amount, rate) * signal_error(fit, 0, variance(amount))
  }
  net <- function(amount) {
    (line_at(fit, amount) - line_at(fit, 0)) * sign(line_slope(fit, mean(fit$range)))
  }
  conditions <- list(
    decision = function(x) net(x) - margin(0, alpha),
    detection = function(x) net(x) - margin(0, alpha) - margin(x, beta),
    quantification = function(x) x - k * amount_half_width(fit, x, variance(x), 1 - alpha)
  )
  limits <- vapply(conditions, first_crossing, 1, fit$range[2])
  warn_high_limits(limits, fit$range[2])
  limits
}

check_has_limits <- function(fit, alpha, call) {
  check_one_way(fit, call)
  check_blank_is_zero(amount_name(fit), "A detection limit", call)
  reason <- if (fit$settings$addition) {
    "in a standard addition, an amount of zero is no blank"
  } else if (fit$range[2] <= 0) {
    "no standard has an amount above zero"
  } else if (fit$error$sigma == 0) {
    "the standards lie exactly on it, and show no noise"
  } else if (is_flat(fit, 1 - alpha)) {
    "its slope does not differ from zero"
  }
  if (!is.null(reason)) {
    abort_input("This line gives no limits: {reason}.", "range", call)
  }
}

# The lowest amount at which `excess` turns positive, up to ten times the `top` standard.
first_crossing <- function(excess, top) {
  grid <- c(0, top * 10^seq(-15, 1, by = 0.05))
  at <- which(excess(grid) > 0)[1]
  if (is.na(at)) NA_real_ else stats::uniroot(excess, grid[at - 1:0], tol = 1e-13 * grid[at])$root
}

warn_high_limits <- function(limits, top) {
  high <- names(limits)[is.na(limits) | limits > top]
  if (length(high) > 0) {
    warn_fit(
      "The {high} limit{?s} {?is/are} not reached within the standards, which end at
       {format_number(top)}.", "range"
    )
  }
}
