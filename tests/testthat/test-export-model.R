old <- export_data(1:60)
new <- export_data(151:160)

exported <- function(fit, type = "csv", ...) {
  file <- withr::local_tempfile(fileext = paste0(".", type), .local_envir = teardown_env())
  export_model(fit, file, ...)
}

expect_sheet_agrees <- function(fit, x, newdata = x) {
  sheet <- read.csv(exported(fit), check.names = FALSE)
  expect_equal(sheet$term, c("(Intercept)", colnames(x)))
  expect_close(cbind(1, x) %*% as.matrix(sheet[-1]), quietly(predict(fit, newdata)), 1e-10)
}

test_that("a linear chain becomes an intercept and a slope for each raw variable", {
  chains <- list(
    NULL, list(prep_window(880, 1020), prep_savgol(7, derivative = 2), prep_scale()),
    list(prep_bin(11), prep_pca(5)), prep_resample(seq(860, 1040, 7)),
    list(prep_impute(), prep_splice(950), prep_select())
  )
  for (prep in chains) {
    expect_sheet_agrees(fit_pls(cbind(fat, water) ~ spectra, old, 4, prep = prep), new$spectra)
  }
  fit <- fit_pcr(fat ~ spectra, old, 5, scale = TRUE)
  expect_equal(read.csv(exported(strip_data(fit)))$fat, unname(coef(fit)), tolerance = 1e-12)
  for (method in c("pds", "epo", "slope-bias")) {
    standards <- old$spectra[1:10, ]
    expect_sheet_agrees(quietly(transfer_model(fit, standards, standards^1.1, method)), new$spectra)
  }
  x <- as.matrix(new[c("water", "protein")])
  expect_sheet_agrees(fit_surface(fat ~ water + protein + block, cbind(old, block = 1:2)), x, new)
  expect_sheet_agrees(fit_pls(fat ~ I(water / 2 - protein) + protein, old, 2), x, new)
  expect_sheet_agrees(fit_line(fat ~ water, old), x[, 1, drop = FALSE])
  expect_sheet_agrees(fit_pca(old$spectra, 2), new$spectra)
  expect_sheet_agrees(fit_svr(fat ~ spectra, old, 1, 0.1, kernel = "linear"), new$spectra)
  expect_sheet_agrees(fit_orthogonal_pls(fat ~ spectra, old, 2), new$spectra)
})

test_that("a workbook has the same numbers, and users' text stays text", {
  x <- old$spectra[, c(1, 10, 20, 30)]
  colnames(x) <- c("=1+1", "a,\"b\"", "\u00b5g", "1-2")
  fit <- fit_pls(x, cbind("@fat" = old$fat), 3)
  file <- exported(fit, "xlsx")
  sheet <- readxl::read_excel(file)
  expect_equal(sheet$term, c("(Intercept)", colnames(x)))
  expect_equal(sheet[["@fat"]], unname(coef(fit)), tolerance = 1e-12)
  expect_true("pls" %in% readxl::read_excel(file, "About")$value)
  lines <- readLines(exported(fit), encoding = "UTF-8")
  expect_match(lines[1], "term,'@fat$")
  expect_equal(substr(lines[c(3, 6)], 1, 3), c("'=1", "'1-"))
})

test_that("what a sheet cannot hold is refused by name", {
  refused <- function(fit, part) expect_error(exported(fit), paste0(part, ".*not linear.*onnx"))
  pls <- function(...) fit_pls(..., data = old, ncomp = 2)
  refused(pls(fat ~ spectra, prep = list(prep_savgol(5), prep_snv())), "prep_snv")
  refused(pls(fat ~ spectra, transform = "log"), "transform")
  refused(pls(grade ~ spectra), "probability")
  refused(pls(fat ~ protein + log(water)), "log\\(water\\)")
  refused(fit_svr(fat ~ spectra, old, 1, 0.1, 0.1), "fit_svr")
  refused(fit_surface(fat ~ water * protein, old), "fit_surface")
})

test_that("what no file can hold is refused by name, with what can", {
  refused <- function(fit, text) {
    file <- withr::local_tempfile(fileext = ".onnx")
    expect_error(export_model(fit, file), text, class = "cuvette_error_export")
    expect_false(file.exists(file))
  }
  refused(fit_pls(fat ~ spectra, old, 2, prep = prep_baseline()), "prep_baseline.*prep_savgol")
  refused(fit_pls(fat ~ spectra, old, 2, prep = prep_despike()), "prep_despike.*beforehand")
  refused(quietly(fit_local_pls(fat ~ spectra, old, 20, 2)), "fit_local_pls.*fit_gp")
  refused(quietly(fit_mcr(old$spectra, 2)), "fit_mcr.*fit_pls")
  local <- quietly(fit_auto(old$spectra[, 1:4], old$fat, "local_pls", folds = 3))
  refused(local, "exportable = TRUE")
  refused(fit_clusters(old$spectra, k = 2), "fit_clusters.*fit_lda")
  refused(fit_pls(fat ~ protein + sin(water), old, 2), "sin\\(water\\)")
  expect_error(exported(lm(fat ~ water, old)), "must be a model")
})

test_that("a chain that differs from the model is never written", {
  fit <- fit_pls(fat ~ spectra, old, 3)
  traced <- trace_model(fit)
  data <- probe_data(fit, traced$input)
  expect_no_error(check_flows(fit, data, traced$outputs))
  fit$y_center <- fit$y_center + 0.01
  expect_error(check_flows(fit, data, traced$outputs), "would differ")
})

test_that("no file is replaced unasked, and the same model gives the same file", {
  fit <- fit_pls(fat ~ spectra, old, 3, prep = prep_snv())
  file <- exported(fit, "onnx")
  bytes <- readBin(file, "raw", 1e6)
  writeLines("mine", file)
  expect_error(export_model(fit, file), "overwrite = TRUE")
  expect_equal(readLines(file), "mine")
  export_model(fit, file, overwrite = TRUE)
  expect_identical(readBin(file, "raw", 1e6), bytes)
  expect_error(export_model(fit, file.path(file, "a.onnx")), "does not exist")
  expect_error(exported(fit, "json"), "ends in .onnx, .csv or .xlsx")
  expect_error(exported(update(fit, prep = NULL), level = 0.9), "no use")
  expect_error(exported(fit, "onnx", level = 2), "level")
})
