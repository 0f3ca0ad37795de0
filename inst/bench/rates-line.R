# Measures the rates that calibration lines state, on new samples and averaged over calibrations.
#
#   Rscript inst/bench/rates-line.R [pattern] [calibrations]

suppressPackageStartupMessages(library(cuvette))
arguments <- commandArgs(TRUE)
times <- as.integer(c(arguments[-1], 400)[1])

noises <- list(
  constant = function(amount) 0.5, relative = function(amount) 0.06 * amount,
  both = function(amount) sqrt(0.04 + (0.06 * amount)^2)
)

rates <- function(amount, noise, weights = NULL, square = 0) {
  read <- function(x) 1 + 2 * x + square * x^2 + stats::rnorm(length(x), sd = noises[[noise]](x))
  formula <- if (square == 0) signal ~ amount else signal ~ amount + I(amount^2)
  fit <- fit_line(formula, data.frame(amount, signal = read(amount)), weights)
  limits <- detection_limits(fit)
  truth <- rep(c(1.5, 80, 0, limits[["detection"]]), each = 100)
  found <- inverse_predict(fit, read(truth))
  covered <- colMeans(matrix(found$lwr < truth & truth < found$upr, 100))
  detected <- colMeans(matrix(found$fit > limits[["decision"]], 100))
  tests <- c("Lack of fit", "Curvature", "Unequal scatter")
  alarms <- as.double(fit$tests$p_value)[match(tests, fit$tests$test)]
  c(
    low = covered[1], high = covered[2], false_positive = detected[3],
    false_negative = 1 - detected[4],
    stats::setNames(alarms < 0.05, c("misfit", "curvature", "scatter"))
  )
}

wide <- c(0, 1, 3, 10, 30, 100)
studies <- list(
  "5 standards" = list(0:4 * 25, "constant"),
  "6 x 3" = list(rep(wide, 3), "constant"),
  "quadratic, 8" = list(0:7 * 14, "constant", square = -0.004),
  "1/x^2, 5 x 2" = list(rep(wide[-1], 2), "relative", "1/x^2"),
  "estimated, 8" = list(c(wide, 0.5, 60), "both", "estimated"),
  "estimated, 6 x 3" = list(rep(wide, 3), "both", "estimated"),
  "estimated in vain, 6 x 3" = list(rep(wide, 3), "constant", "estimated"),
  "weights forgotten, 6 x 3" = list(rep(wide, 3), "both")
)
studies <- studies[grepl(c(arguments, "")[1], names(studies))]
set.seed(1)
print(round(t(vapply(studies, function(study) {
  rowMeans(suppressWarnings(replicate(times, do.call(rates, study))))
}, numeric(7))), 3))
