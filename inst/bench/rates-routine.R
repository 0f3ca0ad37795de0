# Measures the rates that tests and control charts state, averaged over calibrations.
#
#   Rscript inst/bench/rates-routine.R [calibrations]

suppressPackageStartupMessages(library(cuvette))
times <- as.integer(c(commandArgs(TRUE), 200)[1])
bands <- outer(c(20, 45, 70), 1:90, function(center, at) exp(-(at - center)^2 / 60))

draw <- function(n, scans = 1) {
  rows <- rep(seq_len(n), each = scans)
  amounts <- matrix(stats::rnorm(3 * n, 1, 0.2), n)
  y <- amounts[, 1] + stats::rnorm(n, sd = 0.01)
  table <- data.frame(sample = paste0(sample(1e6, 1), "s", rows), y = y[rows])
  table$spectra <- amounts[rows, ] %*% bands + stats::rnorm(90 * length(rows), sd = 0.01)
  table
}

rates <- function(n, scans) {
  fit <- fit_pls(y ~ spectra, draw(n, scans), ncomp = 3)
  routine <- draw(200)
  chart <- control_chart(fit, routine)
  test <- validate_model(fit, draw(20, scans))$errors
  many <- draw(1000)
  truth <- sqrt(mean((predict(fit, many) - many$y)^2))
  c(
    tapply(chart$points$alarm, chart$points$chart, mean),
    lasting = startsWith(utils::capture.output(chart)[1], "Out"),
    unlist(test[c("bias_p_value", "slope_p_value", "sep_p_value")]) < 0.05,
    rmse_covered = test$rmse_lwr < truth && truth < test$rmse_upr
  )
}

studies <- list("25 samples" = c(25, 1), "100 samples" = c(100, 1), "40 x 3 scans" = c(40, 3))
set.seed(1)
print(round(t(sapply(studies, function(s) rowMeans(replicate(times, rates(s[1], s[2]))))), 3))
