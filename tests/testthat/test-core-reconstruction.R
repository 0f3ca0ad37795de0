test_that("reconstruction and residuals add up to the data, in their units", {
  x <- as.matrix(USArrests)
  fit <- fit_pca(x[1:40, ], 2, scale = TRUE)
  theirs <- stats::prcomp(x[1:40, ], scale. = TRUE, rank. = 2)
  rebuilt <- t(theirs$rotation %*% t(predict(theirs, x)) * theirs$scale + theirs$center)
  expect_equal(predict(fit, x, type = "reconstruction"), rebuilt)
  expect_equal(residuals(fit, x), x - rebuilt)
  expect_close(rowSums(scale_columns(residuals(fit), fit$factor)^2), augment(fit)$.q)
})

test_that("a gap is estimated in the reconstruction, and has no residual", {
  x <- replace(meat$spectra[1:30, ], 65, NA)
  fit <- fit_pca(x, 4)
  expect_equal(which(is.na(residuals(fit))), 65)
  expect_close(fitted(fit, type = "reconstruction")[65], meat$spectra[5, 3], 0.005)
})
