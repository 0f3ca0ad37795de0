calibration <- meat[1:150, ]
test <- meat[151:193, ]

test_that("given settings reproduce the reference values at every level of vectors", {
  for_each_simd_level(function() {
    fit <- fit_local_pls(fat ~ spectra, calibration, 50, 5, distance_ncomp = 10, prep = prep_snv())
    predicted <- unname(predict(fit, test))
    expect_equal(predicted[1:3], c(26.2027, 26.4928, 29.1985), tolerance = 1e-5)
    expect_equal(sqrt(mean((predicted - test$fat)^2)), 1.05607, tolerance = 1e-5)
  })
})

test_that("with all samples at equal weight it is PLS, also of several responses", {
  withr::local_seed(1)
  x <- random_matrix(31, 6)
  y <- cbind(a = x[, 1] + rnorm(31), b = 1e4 * (x[, 2] + rnorm(31)))
  # At the center no sample is far enough to lose its weight.
  new <- t(colMeans(x)) + 0.05
  local <- fit_local_pls(x, y, 31, 3, reach = 1e12, distance_ncomp = 6)
  expect_equal(predict(local, new), predict(fit_pls(x, y, 3), new))
  expect_equal(coef(local), coef(fit_pls(x, y, 6)), ignore_attr = TRUE)
})

test_that("tuning gives the errors that refitting does", {
  folds <- folds_venetian(5)
  fit <- fit_local_pls(fat ~ spectra, calibration, prep = prep_snv(), folds = folds)
  fixed <- update(fit, neighbors = fit$neighbors, ncomp = fit$ncomp)
  refitted <- cross_validate(fixed, folds = folds)$predictions
  expect_equal(min(fit$validation$rmse), sqrt(mean((refitted$observed - refitted$predicted)^2)))
  global <- fit_pls(fat ~ spectra, calibration, prep = prep_snv(), folds = folds)
  expect_lt(fit$tuned$errors[, "rmse"], 0.8 * global$tuned$errors[, "rmse"])
  expect_plots(fit)
  expect_plots(update(fit, neighbors = 40))
})

test_that("replicates are not their own neighbors in the tuning", {
  withr::local_seed(1)
  scans <- rep(1:30, each = 3)
  x <- random_matrix(30, 40)[scans, ] + rnorm(3600, sd = 0.02)
  expect_lt(fit_local_pls(x, rnorm(30)[scans])$tuned$errors[, "r2"], 0.3)
})

test_that("neighbors of low rank, with one response or at one distance give finite answers", {
  x <- cbind(a = rep(1:4, each = 10), b = rep(c(1, 3, 2, 4), each = 10), c = 1)
  fit <- fit_local_pls(x, x[, 1]^2, neighbors = 8, ncomp = 6, groups = FALSE)
  expect_equal(predict(fit, x), x[, 1]^2)
  expect_true(all(is.finite(predict(update(fit, neighbors = 15), x))))
})

test_that("bad settings are named", {
  expect_error(fit_local_pls(fat ~ spectra, calibration, neighbors = 151), "neighbors.*150")
  expect_error(fit_local_pls(fat ~ spectra, calibration, reach = 0), "reach")
})

test_that("an average is the mean of the models with a third of the components and more", {
  fit <- function(...) fit_local_pls(cbind(fat, water) ~ spectra, calibration, 60, ...)
  each <- lapply(2:6, function(ncomp) predict(fit(ncomp), test))
  expect_equal(predict(fit(6, average = TRUE), test), Reduce(`+`, each) / 5)
})
