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
