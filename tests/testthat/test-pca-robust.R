test_that("the octane data give the values of rrcov 1.7-2, and the six outliers", {
  fit <- fit_pca(octane, method = "robust")
  expect_close(fit$variance, c(0.0178362, 0.00268097), 1e-5)
  expect_close(fit$cutoffs, c(2.71620, 0.0433123), 1e-5)
  expect_equal(fit$distances$type == "bad leverage", octane$alcohol)
  expect_equal(augment(fit)$.outlier, octane$alcohol)
  expect_equal(augment(strip_data(fit), octane)$.outlier, octane$alcohol)
  clean <- stats::prcomp(octane$spectra[!octane$alcohol, ], rank. = 2)$rotation
  expect_lt(acos(min(svd(crossprod(clean, fit$loadings))$d)) * 180 / pi, 1.05)
  expect_output(print(fit), "26, 38,\\s+39,\\s+36,\\s+37\\s+and\\s+25")
  expect_close(as.matrix(autoplot(fit)$data[c("x", "y")]), as.matrix(fit$distances[2:3]))
})

planted <- function(n, p) {
  axes <- qr.Q(qr(random_matrix(p, 3)))
  x <- scale_columns(random_matrix(n, 2), c(3, 2)) %*% t(axes[, 1:2]) + 0.1 * random_matrix(n, p)
  list(x = x, axes = axes)
}

test_that("each type of outlier is told, in wide and in tall data, however far it is", {
  withr::local_seed(1)
  for (size in list(c(60, 150), c(700, 6))) {
    d <- planted(size[1], size[2])
    d$x[1, ] <- 15 * d$axes[, 1]
    d$x[2, ] <- 5 * d$axes[, 3]
    bad <- 2 + seq_len(size[1] / 6)
    d$x[bad, ] <- shift_columns(d$x[bad, ], 30 * d$axes[, 1] + 20 * d$axes[, 3])
    d$x[3, ] <- 1e9 * d$x[3, ]
    fit <- fit_pca(d$x, 2, "robust")
    expect_equal(as.integer(fit$distances$type[c(1, 2, bad)]), c(2, 3, rep(4, length(bad))))
    expect_gt(min(svd(crossprod(d$axes[, 1:2], fit$loadings))$d), 0.99)
    expect_close(crossprod(fit$loadings), diag(2))
  }
})

test_that("a lower share of trusted samples withstands more outliers", {
  withr::local_seed(2)
  d <- planted(100, 20)
  d$x[1:40, ] <- shift_columns(d$x[1:40, ], 30 * d$axes[, 3])
  expect_true(all(augment(fit_pca(d$x, 2, "robust", trusted = 0.5))$.outlier[1:40]))
})

test_that("few ordinary samples are flagged in a small set of long spectra", {
  withr::local_seed(3)
  flags <- function() augment(fit_pca(planted(16, 100)$x, 2, "robust"))
  rates <- rowMeans(replicate(40, colMeans(flags()[c(".outlier", ".extrapolation")])))
  expect_lt(rates[[".outlier"]], 0.04)
  expect_lt(rates[[".extrapolation"]], 0.025)
})

test_that("with all components, it is a robust covariance", {
  skip_if_not_installed("MASS")
  fit <- fit_pca(log(MASS::Animals), 2, "robust")
  worst <- utils::head(outlying_samples(fit)$sample, 3)
  expect_setequal(worst, c("Brachiosaurus", "Dipliodocus", "Triceratops"))
  expect_plots(fit)
})

test_that("robust PCA names what it cannot take", {
  x <- octane$spectra
  expect_error(fit_pca(replace(x, 3, NA), method = "robust"), "row 3")
  expect_error(fit_pca(x[1:4, ], method = "robust"), class = "cuvette_error_size")
  expect_error(fit_pca(x[c(rep(1, 30), 2:5), ], method = "robust"), "samples are equal")
  expect_error(fit_pca(x, method = "robust", center = FALSE), class = "cuvette_error_unused")
  expect_error(fit_pca(x, trusted = 0.6), class = "cuvette_error_unused")
  expect_warning(fit_pca(x[, c(1, 90, 1, 90)], 3, "robust"), class = "cuvette_warning_rank")
  expect_equal(update(fit_pca(x, 2, "robust"), method = "svd")$variance, fit_pca(x, 2)$variance)
})
