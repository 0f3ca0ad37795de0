test_that("fractions and percent give the same absorbance", {
  x <- rbind(c(1, 0.1, 0.01), c(0.5, NA, 1.02))
  expect_equal(preprocess(x, prep_absorbance()), -log10(x))
  expect_equal(preprocess(100 * x, prep_absorbance()), -log10(x))
  expect_equal(preprocess(x, prep_absorbance(percent = TRUE)), -log10(x / 100))
})

test_that("opaque spectra, and spectra on the other scale, are not converted", {
  x <- rbind(c(0.9, 0.5), c(0.8, 0.1))
  expect_error(preprocess(rbind(x, 0), prep_absorbance()), "row 3.*zero")
  expect_error(preprocess(rbind(x, 50), prep_absorbance()), "row 3.*fractions")
  expect_warning(new <- preprocess(x, prep_absorbance(), rbind(c(90, 50), 0.1)), "row 1")
  expect_equal(new, rbind(c(NA, NA), 1))
})
