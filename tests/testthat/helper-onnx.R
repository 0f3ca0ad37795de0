# Exported models run in the real ONNX Runtime, in the Python that CUVETTE_PYTHON names.

# For each of the `models` and its matrix among the `inputs`: the `outputs` and the `metadata`.
run_onnx <- function(models, inputs, ...) {
  python <- Sys.getenv("CUVETTE_PYTHON")
  testthat::skip_if(python == "", "CUVETTE_PYTHON names no Python with onnx and onnxruntime")
  folder <- withr::local_tempdir()
  stems <- file.path(folder, seq_along(models))
  inputs <- rep_len(inputs, length(models))
  for (i in seq_along(models)) {
    export_model(models[[i]], paste0(stems[i], ".onnx"), ...)
    writeBin(as.double(t(inputs[[i]])), paste0(stems[i], ".in"), endian = "little")
  }
  script <- testthat::test_path("fixtures", "run-onnx.py")
  log <- system2(python, shQuote(c(script, folder)), stdout = TRUE, stderr = TRUE)
  testthat::expect(is.null(attr(log, "status")), paste(c("Python failed:", log), collapse = "\n"))
  lapply(stems, function(stem) {
    result <- jsonlite::fromJSON(paste0(stem, ".json"))
    result$outputs <- lapply(result$outputs, `storage.mode<-`, "double")
    result
  })
}

# The named `models` give in ONNX Runtime, for `x`, what they give in R for `newdata`.
expect_onnx_agrees <- function(models, x, newdata = x) {
  results <- run_onnx(models, list(x))
  agree <- function(found, wanted, name, rounding = 0) {
    wanted <- as.vector(wanted)
    testthat::expect_equal(is.na(as.vector(found)), is.na(wanted), label = name)
    excess <- abs(found - wanted) - 1e-8 * abs(wanted) - rounding
    testthat::expect_lte(max(excess, na.rm = TRUE), 0, label = name)
  }
  for (i in seq_along(models)) {
    fit <- models[[i]]
    found <- results[[i]]$outputs
    name <- names(models)[i] %||% as.character(i)
    wanted <- quietly(predict(fit, newdata, type = if (has_classes(fit)) "prob" else "response"))
    agree(found[[1]], wanted, name, 1e-11 * max(abs(wanted), na.rm = TRUE))
    rows <- quietly(augment(fit, newdata))
    testthat::expect_equal(is.null(found$q), is.null(rows[[".q"]]), label = name)
    if (!is.null(found$q)) {
      agree(found$t2, rows$.t2, paste(name, "t2"))
      agree(found$q, rows$.q, paste(name, "q"), 1e3 * q_rounding(subspace_of(fit)))
      beyond <- rows$.t2 > rows$.t2_limit | rows$.q > rows$.q_limit
      agree(found$beyond_limits, as.double(beyond), paste(name, "flag"))
    }
  }
}

# Meat spectra at fewer wavelengths, with a class.
export_data <- function(rows) {
  table <- meat[rows, ]
  table$spectra <- table$spectra[, seq(1, 100, 3)]
  table$grade <- cut(table$fat, c(0, 8, 20, 60), c("lean", "medium", "fat"))
  table
}
