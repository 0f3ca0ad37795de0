fixtures <- list.files(test_path("fixtures"), "^format-.*rds$", full.names = TRUE)

test_that("the current format has a stored model of every kind", {
  stored <- readRDS(test_path("fixtures", paste0("format-", format_version, ".rds")))
  kinds <- vapply(stored$models, function(entry) sub("cuvette", "fit", class(entry$model)[1]), "")
  expect_setequal(kinds, grep("^fit_", getNamespaceExports("cuvette"), value = TRUE))
})

predict_stored <- function(entry) {
  if (is.null(entry$newdata)) {
    return(predict(entry$model, horizon = 3))
  }
  predict(entry$model, entry$newdata)
}

test_that("stored models open whole, and predict what they did", {
  for (entry in unlist(lapply(fixtures, function(file) readRDS(file)$models), recursive = FALSE)) {
    expect_equal(predict_stored(entry), entry$predicted)
    expect_output(print(summary(entry$model)))
    expect_s3_class(augment(entry$model, entry$newdata), "data.frame")
  }
})

test_that("a model from a newer version is refused by every method", {
  for (entry in readRDS(fixtures[1])$models) {
    entry$model$format_version <- format_version + 1L
    expect_error(predict_stored(entry), "newer version", class = "cuvette_error_version")
    for (method in list(print, summary, tidy, glance, augment, autoplot, strip_data)) {
      expect_error(method(entry$model), class = "cuvette_error_version")
    }
  }
})

test_that("stored run sheets give their designs back", {
  for (file in fixtures) {
    design <- readRDS(file)$design
    read <- read_runs(sub("rds$", "csv", file))
    expect_equal(coded(read), coded(design))
    expect_equal(read$yield, design$yield)
  }
})
