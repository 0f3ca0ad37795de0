# Three predictors and a response that is exactly 5 + 2a - b + 3c; `z` adds a fixed noise.
linear_data <- function(n = 20) {
  i <- seq_len(n)
  x <- cbind(a = sin(i), b = cos(2 * i), c = i / 10)
  y <- drop(5 + x %*% c(2, -1, 3))
  list(x = x, y = y, z = y + sin(7 * i))
}

random_matrix <- function(rows, cols) {
  matrix(stats::rnorm(rows * cols), rows, cols)
}

# Mixtures of three bands on an axis from 1000, with offsets and noise. `y` is the first amount.
mixture_data <- function(n = 40, p = 30, noise = 0.01) {
  at <- seq(0, 1, length.out = p)
  bands <- t(sapply(c(0.25, 0.5, 0.7), function(center) exp(-((at - center) / 0.12)^2)))
  amounts <- matrix(stats::runif(3 * n, 0.2, 1), n)
  x <- amounts %*% bands + stats::runif(n, 0, 0.2) + noise * random_matrix(n, p)
  colnames(x) <- 1000 + 2 * (seq_len(p) - 1)
  list(x = x, y = amounts[, 1], amounts = amounts)
}

# Runs `check()` at each SIMD level that this processor has.
for_each_simd_level <- function(check) {
  for (level in simd_levels[seq_len(best_simd_level_cpp() + 1)]) {
    withr::with_options(list(cuvette.simd = level), check())
  }
}

expect_close <- function(object, expected, tolerance = 1e-8) {
  testthat::expect_equal(as.vector(object), as.vector(expected), tolerance = tolerance)
}

# Draws every type of plot, since ggplot2 finds most faults only then.
expect_plots <- function(object) {
  for (type in names(plot_types(object))) {
    plot <- autoplot(object, type = type)
    testthat::expect_s3_class(plot, "ggplot")
    testthat::expect_no_warning(ggplot2::ggplotGrob(plot))
  }
}
