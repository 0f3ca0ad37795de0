# The meat samples on a simulated second instrument: a shifted axis, a gain and a sloping baseline.
second_instrument <- function(table = meat, shift = 0.3, noise = 0) {
  x <- table$spectra
  p <- ncol(x)
  table$spectra[] <- 1.05 * ((1 - shift) * x + shift * x[, c(2:p, p)]) +
    rep(0.05 * seq_len(p) / p, each = nrow(x)) + stats::rnorm(length(x), sd = noise)
  table
}

standard_rows <- seq(5, 150, by = 15)

root_mean_square <- function(errors) {
  sqrt(mean(errors^2))
}
