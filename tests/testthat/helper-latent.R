# Columns of `object` get the signs of those of `expected` before they are compared.
expect_same_axes <- function(object, expected, tolerance = 1e-8) {
  object <- as.matrix(object)
  signs <- sign(colSums(object * as.matrix(expected)))
  expect_close(object * rep(signs, each = nrow(object)), expected, tolerance)
}

# Centered data with exactly these singular values.
with_singular_values <- function(rows, cols, values) {
  k <- length(values)
  u <- qr.Q(qr(scale(random_matrix(rows, k), scale = FALSE)))
  v <- qr.Q(qr(random_matrix(cols, k)))
  list(x = u %*% (values * t(v)), u = u, v = v)
}

# `count` factors with `each` variables apiece, and some cross-loading.
factor_data <- function(rows, count, each) {
  p <- count * each
  loadings <- diag(seq(1, 0.7, length.out = count), count)[rep(seq_len(count), each), ] +
    stats::runif(p * count, -0.15, 0.15)
  x <- random_matrix(rows, count) %*% t(loadings) + 0.6 * random_matrix(rows, p)
  `colnames<-`(x, paste0("v", letters[seq_len(p)]))
}
