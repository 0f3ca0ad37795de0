stored_file <- function(name) readRDS(test_path("fixtures", name))
# A kind that was added within a format has its models in a file of its own.
stored_models <- function(formats = seq_len(format_version)) {
  patterns <- paste0("^format-", formats, "(-kind-.*)?[.]rds$")
  files <- dir(test_path("fixtures"), paste(patterns, collapse = "|"))
  unlist(lapply(files, function(file) stored_file(file)$models), FALSE)
}

test_that("the current format has a stored model of every kind", {
  kinds <- vapply(stored_models(format_version), function(entry) model_kind(entry$model), "")
  fitters <- grep("^fit_", getNamespaceExports("cuvette"), value = TRUE)
  expect_equal(setdiff(fitters, paste0("fit_", kinds)), character())
})

predict_stored <- function(entry) {
  if (is.null(entry$newdata)) {
    return(predict(entry$model, horizon = 3))
  }
  predict(entry$model, entry$newdata)
}

# Format 1 did not take row names that are numbers for names.
expect_answer <- function(answer, stored, ...) {
  testthat::expect_equal(answer, stored, ignore_attr = c("names", "dimnames", "row.names"), ...)
}

test_that("stored models open whole, and predict what they did", {
  for (entry in stored_models()) {
    expect_answer(predict_stored(entry), entry$predicted)
    expect_output(print(summary(entry$model)))
    expect_s3_class(augment(entry$model, entry$newdata), "data.frame")
  }
})

test_that("a model from a newer version is refused by every method", {
  for (entry in stored_models(format_version)) {
    entry$model$format_version <- format_version + 1L
    expect_error(predict_stored(entry), "newer version", class = "cuvette_error_version")
    for (method in list(print, summary, tidy, glance, augment, autoplot, strip_data, update)) {
      expect_error(method(entry$model), class = "cuvette_error_version")
    }
  }
})

test_that("stored run sheets give their designs back", {
  design <- stored_file("format-1.rds")$design
  read <- read_runs(test_path("fixtures", "format-1.csv"))
  expect_equal(coded(read), coded(design))
  expect_equal(read$yield, design$yield)
})

old <- stored_file("format-1-results.rds")

for (name in names(old$models)) {
  test_that(paste("format 1,", name, "keeps its intervals and flags, whole and stripped"), {
    entry <- old$models[[name]]
    tolerance <- if (grepl("mlp", name)) 1e-3 else 1e-7
    # With gaps, format 1 divided T2 by the variance of the scores, and not by the eigenvalues.
    t2_tolerance <- if (name == "pca_gaps") 0.01 else 1e-7
    for (model in list(entry$model, entry$stripped, strip_data(entry$model))) {
      answer <- function(...) suppressWarnings(predict(model, ...))
      expect_answer(answer(entry$newdata), entry$predicted)
      if (!is.null(entry$scores)) {
        expect_answer(answer(entry$newdata, type = "scores"), entry$scores)
      }
      if (!is.null(entry$intervals)) {
        bounds <- answer(entry$newdata, interval = "prediction", level = 0.9)
        expect_answer(bounds, entry$intervals, tolerance = tolerance)
      }
      if (!is.null(entry$ahead)) {
        bounds <- answer(horizon = 3, interval = "prediction")
        expect_answer(bounds, entry$ahead, tolerance = tolerance)
      }
      expect_answer(augment(model, entry$newdata)[-1], entry$flags[-1], tolerance = t2_tolerance)
      expect_output(print(summary(model)))
      expect_equal(nrow(glance(model)), 1)
    }
    expect_equal(class(strip_data(entry$model))[-1], "cuvette_model")
    expect_plots(open_model(entry$model), except = if (grepl("svr|mlp", name)) "influence")
    expect_s3_class(tidy(entry$model), "data.frame")
  })
}

test_that("models of format 1 can be validated and fitted again", {
  withr::local_seed(1)
  for (name in c("pls", "pls_two", "pls_steps", "pls_classes", "svr", "ppf", "forecast")) {
    model <- old$models[[name]]$model
    expect_s3_class(suppressWarnings(cross_validate(model)), "cuvette_validation")
  }
  again <- update(old$models$pls_two$model, ncomp = 3)
  expect_answer(predict(again, old$models$pls_two$newdata), old$models$pls_two$predicted)
  expect_equal(again$replicates$count, 17)
  expect_error(update(old$models$surface$model), "give it as `data`")
})

test_that("what a stripped model of format 1 cannot give asks for a refit", {
  entry <- old$models$pls_classes
  prob <- predict(entry$model, entry$newdata, type = "prob")
  expect_equal(max.col(prob), as.integer(entry$predicted))
  expect_error(predict(entry$stripped, entry$newdata, type = "prob"), "Fit it again")
  expect_error(autoplot(old$models$svr$model, type = "influence"), "Fit it again")
})

test_that("results of format 1 print, plot and keep their numbers", {
  for (name in c("validation", "class_validation", "optimum", "blends", "selection")) {
    expect_output(print(summary(old$results[[name]])))
    expect_plots(old$results[[name]])
  }
  for (name in names(old$tidied)) {
    before <- old$tidied[[name]]
    kept <- setdiff(names(before), "max_error")
    expect_equal(tidy(old$results[[name]])[kept], before[kept])
  }
  expect_output(print(old$results$class_errors), "balanced")
  expect_equal(
    preprocess(meat, old$results$steps), preprocess(meat, list(prep_savgol(5), prep_msc()))
  )
})

test_that("held-out parts are found once, and never taken for those of another model", {
  data <- withr::with_seed(1, mixture_data())
  fit <- fit_pls(data$x, data$y, 3, seed = 1)
  found <- 0
  for (i in 1:2) remembered(fit, "test", found <- found + 1)
  expect_equal(found, 1)
  other <- fit_pls(data$x, 2 * data$y, 3, seed = 1)
  width <- function(model) with(predict(model, data$x, interval = "prediction"), upr - fit)
  expect_equal(2 * width(fit), width(other))
})
