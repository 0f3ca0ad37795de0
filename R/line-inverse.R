#' Turn signals into amounts
#'
#' Reads the amounts of samples off a calibration line, each with a confidence interval that holds
#' the noise of the sample's reading and the uncertainty of the line.
#'
#' The interval is the amount plus or minus t times its standard error, which is that of the signal
#' divided by the slope at that amount (Massart et al. 1997, equations 8.26 and 8.28). If the slope
#' does not differ from zero at this `level`, no interval is finite, and a warning says so.
#'
#' A signal outside the range of the standards gives a warning, since nothing shows that the line
#' holds there. One that a quadratic never reaches gives `NA`.
#'
#' @param fit A model from [fit_line()].
#' @param signal A numeric vector with a signal for each sample, or a data frame with the signal's
#'   column, whose rows are read one by one. For samples that were measured several times, a matrix
#'   with a row for each, or a list with the readings of each, such as
#'   `split(table$signal, table$sample)`. Leave it out for a standard addition. If the formula has
#'   `log(signal)`, numbers must be logarithms too, while a data frame has the signal as measured.
#' @param level Number between 0 and 1: the confidence level.
#' @param replicates Whole numbers, one for all samples or one each: of how many independent
#'   readings each signal is the mean.
#' @param weights Numbers, one for all samples or one each: the weight of one reading, on the scale
#'   of those of the standards. By default it follows from the amount; see [fit_line()].
#' @returns A data frame of `fit`, `lwr` and `upr`, with a row for each sample. A missing signal
#'   gives `NA`. The amounts are on the scale of the formula: for `log(amount)`, take `exp()`.
#' @references Massart DL, Vandeginste BGM, Buydens LMC, de Jong S, Lewi PJ, Smeyers-Verbeke J
#'   (1997). *Handbook of Chemometrics and Qualimetrics: Part A*. Elsevier.
#' @family calibration lines
#' @examples
#' standards <- data.frame(amount = 0:5 * 10, signal = c(4.0, 21.2, 44.6, 61.8, 78.0, 105.2))
#' fit <- fit_line(signal ~ amount, standards)
#' inverse_predict(fit, c(river = 15, well = 90))
#' inverse_predict(fit, list(river = c(15.2, 14.6, 15.1), well = c(89, 91)))
#' @export
inverse_predict <- function(fit, signal = NULL, level = 0.95, replicates = 1, weights = NULL) {
  call <- rlang::current_env()
  fit <- open_kind(fit, "line")
  level <- check_number(level, 0, 1, open = TRUE)
  check_one_way(fit, call)
  given <- c(signal = !is.null(signal), replicates = !missing(replicates))
  if (fit$settings$addition) {
    check_unused(c(given, weights = !is.null(weights)), "the line is a standard addition")
    warn_flat(fit, level)
    return(amount_before_addition(fit, level))
  }
  readings <- as_readings(fit, signal, call)
  check_unused(given[2] & !is.null(readings$counts), "`signal` holds the single readings")
  n <- length(readings$signal)
  counts <- readings$counts %||% check_replicates(replicates, n, call)
  amount <- amount_at(fit, readings$signal)
  variance <- if (is.null(weights)) {
    relative_variance(fit$scatter, amount)
  } else {
    1 / check_weights(if (length(weights) == 1) rep(weights, n) else weights, n, call)
  }
  warn_flat(fit, level)
  warn_uncalibrated(fit, readings, amount)
  if (has_expressions(fit$blueprint$terms)) {
    inform_fit("The results are values of {.code {amount_name(fit)}}.", "scale")
  }
  half <- amount_half_width(fit, amount, variance / counts, level)
  new_table(list(fit = amount, lwr = amount - half, upr = amount + half), readings$samples)
}

# The mean `signal` of each of the `samples`, and the `counts` of readings if those were given.
as_readings <- function(fit, signal, call) {
  samples <- if (length(dim(signal)) < 2) names(signal) else sample_names(signal)
  if (is.data.frame(signal)) {
    signal <- evaluate_terms(fit$blueprint$response, signal, arg = "signal", call = call)[[1]]
  }
  sets <- if (is.matrix(signal)) asplit(signal, 1) else if (is.list(signal)) signal
  are_numbers <- function(x) !is.null(x) && (is.numeric(x) || (is.logical(x) && all(is.na(x))))
  if (!all(vapply(sets %||% list(signal), are_numbers, NA))) {
    abort_argument(signal, "numbers, a data frame, or a list of readings", "signal", call)
  }
  means <- if (is.null(sets)) signal else vapply(sets, mean, 1, na.rm = TRUE)
  means <- replace(as.double(means), is.na(means), NA)
  check_cells(matrix(means), gaps = TRUE, "signal", call)
  counts <- if (!is.null(sets)) vapply(sets, function(set) sum(!is.na(set)), 1)
  list(signal = means, samples = samples, counts = counts)
}

check_replicates <- function(replicates, n, call) {
  if (!length(replicates) %in% c(1, n) || !is.atomic(replicates)) {
    abort_argument(replicates, "one whole number, or one for each signal", "replicates", call)
  }
  vapply(replicates, check_count, 1L, arg = "replicates", call = call)
}

check_one_way <- function(fit, call) {
  if (turns_within_range(fit)) {
    abort_input(c(
      "The curve turns at {format_number(turning_point(fit))}, so a signal may stand for two
       amounts.",
      i = "Fit it again without the standards beyond that amount."
    ), "range", call)
  }
}

# The root on the side of the standards, in the form that keeps its digits when the curve is
# nearly straight.
amount_at <- function(fit, signal) {
  middle <- mean(fit$range)
  rise <- signal - line_at(fit, middle)
  slope <- line_slope(fit, middle)
  square <- 1 + 4 * line_polynomial(fit)[3] * rise / (slope * fit$curve$scale)^2
  middle + 2 * rise / (slope * (1 + sqrt(ifelse(square < 0, NA, square))))
}

amount_half_width <- function(fit, amount, variance, level) {
  if (is_flat(fit, level)) {
    return(Inf)
  }
  noise <- signal_error(fit, amount, variance) / abs(line_slope(fit, amount))
  line_quantile(fit, amount, (1 - level) / 2) * noise
}

# Whether the rise over the range of the standards could be chance.
is_flat <- function(fit, level) {
  ends <- line_columns(fit$curve, c(if (0 %in% fit$curve$powers) fit$range[1] else 0, far_end(fit)))
  rise <- ends[2, ] - ends[1, ]
  noise <- fit$error$sigma * sqrt(sum((rise %*% fit$curve$root)^2))
  abs(sum(rise * fit$curve$estimates)) <= stats::qt((1 + level) / 2, fit$error$df) * noise
}

far_end <- function(fit) {
  if (0 %in% fit$curve$powers) fit$range[2] else fit$range[which.max(abs(fit$range))]
}

warn_flat <- function(fit, level) {
  if (is_flat(fit, level)) {
    warn_fit(
      "The slope does not differ from zero at the {100 * level}% level, so no interval is finite.",
      "slope"
    )
  }
}

warn_uncalibrated <- function(fit, readings, amount) {
  limits <- fit$signal_range
  rows <- which(readings$signal < limits[1] | readings$signal > limits[2])
  if (length(rows) > 0) {
    unreached <- rows[is.na(amount[rows])]
    above <- (readings$signal[rows] > limits[2]) == (line_slope(fit, mean(fit$range)) > 0)
    warn_fit(c(
      "The signal of {listing('sample', readings$samples[rows] %||% rows)} is outside the calibrated
       range, {format_number(limits[1])} to {format_number(limits[2])}.",
      x = if (length(unreached) > 0) {
        "The curve never reaches that of
         {listing('sample', readings$samples[unreached] %||% unreached)}."
      },
      i = if (is_logarithm(fit$outcome$names)) "The signal is {.code {fit$outcome$names}}.",
      i = if (any(above)) "Above the standards, dilute the sample or add higher ones.",
      i = if (!all(above)) "Below the standards, add lower ones, and see {.fn detection_limits}."
    ), "range")
  }
}

# A signal of zero is no reading, and has no noise.
amount_before_addition <- function(fit, level) {
  crossing <- amount_at(fit, 0)
  half <- amount_half_width(fit, crossing, 0, level)
  new_table(list(fit = -crossing, lwr = -crossing - half, upr = half - crossing))
}
