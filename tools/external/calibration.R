# fit_auto() on public calibration data that may not be shipped.

calibration_set <- function(name) {
  readRDS(file.path(Sys.getenv("CUVETTE_SHARED"), "calibration", paste0(name, ".rds")))
}

test_predictions <- function(formula, old, new) {
  suppressWarnings(predict(cuvette::fit_auto(formula, old, seed = 1), new))
}

testthat::test_that("the error on cassava's next year is under 0.7 of plain PLS's 1.54", {
  sets <- split(calibration_set("cassava"), ~train)
  errors <- test_predictions(tbc ~ spectra, sets[["1"]], sets[["0"]]) - sets[["0"]]$tbc
  testthat::expect_lt(sqrt(mean(errors^2)), 0.7 * 1.54)
})

testthat::test_that("the error on the tablets is under 0.7 of plain PLS's 3.97", {
  sets <- split(subset(calibration_set("tablets"), instrument == 1 & !suspect), ~set)
  errors <- test_predictions(assay ~ spectra, sets$calibrate, sets$test) - sets$test$assay
  testthat::expect_lt(sqrt(mean(errors^2)), 0.7 * 3.97)
})

testthat::test_that("97% of the test forages get their class", {
  sets <- split(calibration_set("forages"), ~train)
  right <- test_predictions(type ~ spectra, sets[["1"]], sets[["0"]]) == sets[["0"]]$type
  testthat::expect_gte(sum(right), 97)
})
