test_that("a repeated position keeps the axis, and a step that cannot take it says so", {
  axis <- c(seq(980, 1000, 2), seq(1000, 1020, 2))
  x <- matrix(3 * axis, 1, dimnames = list(NULL, axis))
  expect_close(preprocess(x, prep_savgol(5, derivative = 1)), rep(3, 22))
  expect_close(preprocess(x, prep_resample(c(990, 1011))), c(2970, 3033))
  expect_error(preprocess(x, prep_baseline()), "1000 is on the axis twice")
})

test_that("negative positions survive read.csv()", {
  shift <- seq(-23, 197, 10)
  table <- utils::read.csv(text = rep(paste(shift, collapse = ","), 2))
  expect_close(preprocess(table, prep_resample(c(-20, 10))), c(-20, 10))
})

test_that("a step along the axis is refused on scores", {
  expect_error(preprocess(meat, list(prep_pca(10), prep_savgol(5))), "columns are scores")
  expect_error(preprocess(fit_pca(meat)$scores, prep_savgol(5)), "columns are scores")
})

test_that("a windowed model takes spectra that lack only what it cuts away", {
  fit <- fit_pls(fat ~ spectra, meat, 5, prep = list(prep_window(900, 1000), prep_snv()))
  expect_equal(predict(fit, meat$spectra[, 20:80]), fitted(fit))
  expect_error(predict(fit, meat$spectra[, 30:80]), "\"900\"")
})

test_that("MSC does not turn over a spectrum that runs against the reference", {
  x <- rbind(meat$spectra[1:20, ], 6 - meat$spectra[21, ])
  corrected <- preprocess(x, prep_msc())
  expect_equal(cor(corrected[21, ], x[21, ]), 1)
  expect_equal(sd(corrected[21, ]), sd(colMeans(x)))
})

test_that("plots keep the axis beside an extra column, and break at a gap", {
  x <- cbind(meat$spectra[1:30, ], ratio = meat$fat[1:30])
  expect_equal(range(autoplot(fit_pca(x, 1), "loadings")$data$position), c(850, 1048))
  cut <- prep_window(c(850, 940), c(900, 1050))
  expect_length(unique(ggplot2::layer_data(plot_spectra(meat[1, ], prep = cut))$group), 2)
  loadings <- autoplot(fit_pca(meat, 1, prep = cut), "loadings")
  expect_length(unique(ggplot2::layer_data(loadings, 2)$group), 2)
})

test_that("units in one table must agree", {
  mixed <- cbind(meat, y_unit = rep_len(c("absorbance", "transmittance"), 193))
  expect_error(fit_pls(fat ~ spectra, mixed), class = "cuvette_error_units")
})
