# Measures the coverage of 95% forecast intervals, and the errors of the forecasts, by simulation.
#
#   Rscript inst/bench/rates-forecast.R [series] [method] [lengths] [pattern]
#
# The defaults are 200 series for each case, the default method, the lengths 40,100,300 and all
# processes. Each series is continued 200 times. Errors are in standard deviations of the noise.

suppressPackageStartupMessages(library(cuvette))
options(cuvette.threads = 1, cuvette.progress = FALSE)
arguments <- c("200", "auto", "40,100,300", "")
arguments[seq_along(commandArgs(TRUE))] <- commandArgs(TRUE)

# A straight line, plus an autoregression with the coefficient `phi`.
processes <- list(
  trend = c(slope = 2, phi = 0), weak_trend = c(slope = 0.1, phi = 0),
  ar_0.5 = c(slope = 0, phi = 0.5), ar_0.8 = c(slope = 0, phi = 0.8),
  walk = c(slope = 0, phi = 1), drift = c(slope = 0.3, phi = 1)
)

one_series <- function(seed, process, n, steps = c(1, 10)) {
  set.seed(seed)
  phi <- process[["phi"]]
  line <- function(time) 100 + process[["slope"]] * time
  noise <- utils::tail(stats::filter(stats::rnorm(n + 50), phi, "recursive"), n)
  fit <- suppressWarnings(fit_forecast(line(1:n) + as.vector(noise), method = arguments[2]))
  found <- suppressWarnings(predict(fit, horizon = 10, interval = "prediction"))[steps, ]
  spread <- sqrt(cumsum(phi^(2 * 0:9)))[steps]
  truth <- matrix(stats::rnorm(400, line(n + steps) + phi^steps * noise[n], spread), 2)
  c(rowMeans(found$lwr <= truth & truth <= found$upr), rowMeans((truth - found$fit)^2))
}

for (name in grep(arguments[4], names(processes), value = TRUE)) {
  for (n in as.integer(strsplit(arguments[3], ",")[[1]])) {
    rates <- rowMeans(sapply(seq_len(as.integer(arguments[1])), one_series, processes[[name]], n))
    cat(sprintf(
      "%-10s n=%3d | covered at 1 and 10 steps %.3f %.3f | RMSE %.2f %.2f\n",
      name, n, rates[1], rates[2], sqrt(rates[3]), sqrt(rates[4])
    ))
  }
}
