test_that("tuning is redone in each split, on its training rows", {
  fold <- rep_len(1:4, 193)
  fit <- function(rows) fit_pls(fat ~ spectra, meat[rows, ], folds = folds_blocks(5), scale = TRUE)
  cv <- cross_validate(pls = fit(1:193), folds = fold)
  for (k in 1:4) {
    own <- fit(fold != k)
    test <- meat[fold == k, ]
    expect_equal(cv$settings$ncomp[k], own$ncomp)
    predicted <- suppressWarnings(predict(own, test))
    expect_equal(cv$errors$rmse[k], prediction_errors(test$fat, predicted)$rmse)
    expect_equal(cv$training$rmse[k], glance(own)$training_rmse)
  }
})

test_that("all splits at once equal refits, in training and test", {
  withr::local_seed(1)
  for (shape in list(c(60, 8), c(25, 70))) {
    data <- mixture_data(shape[1], shape[2])
    for (folds in list(folds_loo(), folds_time(15, 3))) {
      together <- fit_pls(data$x, data$y, 4, scale = TRUE)
      refitted <- fit_pls(data$x, data$y, 4, prep = prep_scale())
      expect_equal(
        cross_validate(m = together, folds = folds, seed = 1),
        cross_validate(m = refitted, folds = folds, seed = 1)
      )
    }
  }
})

test_that("models share folds and the replicates of each", {
  withr::local_seed(2)
  data <- mixture_data()
  groups <- rep(1:10, each = 4)
  one <- fit_pls(data$x, data$y, 1)
  cv <- cross_validate(one, list(three = fit_pls(data$x, data$y, 3, groups = groups)))
  rows <- split(cv$predictions[c("split", "row")], cv$predictions$model)
  expect_equal(rows$one, rows$three, ignore_attr = TRUE)
  expect_equal(nrow(unique(cbind(rows$one$split, groups[rows$one$row]))), 10)
  expect_equal(glance(cv)$model, "three")
  by_argument <- cross_validate(one, folds = folds_loo(), groups = groups)
  expect_equal(by_argument$errors$n, rep(4L, 10))
})

test_that("summaries pool each repeat, and pair the splits", {
  withr::local_seed(3)
  data <- mixture_data()
  models <- lapply(c(a = 1, b = 3), function(k) fit_pls(data$x, data$y, k))
  cv <- cross_validate(models, folds = folds_random(4, repeats = 3))
  tables <- summary(cv)
  a <- cv$predictions[cv$predictions$model == "a", ]
  by_repeat <- sqrt(tapply((a$predicted - a$observed)^2, a$repetition, mean))
  expect_equal(c(tables$test$rmse[1], tables$test$rmse_sd[1]), c(mean(by_repeat), sd(by_repeat)))
  d <- cv$errors$rmse[1:12] - cv$errors$rmse[13:24]
  expect_equal(tables$differences$difference, mean(d))
  expect_equal(tables$differences$upper, mean(d) + qt(0.975, 11) * sd(d) * sqrt(1 / 12 + 1 / 3))
  expect_equal(tables$differences$wins, sum(d < 0))
  expect_equal(tables$settings$median, c("1", "3"))
  expect_plots(cv)
  expect_equal(ggplot2::layer_data(autoplot(cv, "paired"), 3)$y, cv$errors$rmse[13:24])
  expect_error(autoplot(cv, "paired", models = c("a", "z")), "two of")
})

test_that("classes and several responses are summarized", {
  withr::local_seed(4)
  cv <- cross_validate(lapply(1:5, function(k) fit_pls(Species ~ ., iris, min(k, 4))))
  tables <- summary(cv)
  first <- cv$predictions[cv$predictions$model == "pls", ]
  expect_equal(tables$test$accuracy[1], mean(first$observed == first$predicted))
  expect_close(as.matrix(tables$confusion[1:3, 3:5]), table(first$observed, first$predicted))
  expect_equal(nrow(tables$differences), 4)
  expect_plots(cv)
  both <- cross_validate(fit_pls(cbind(fat, water) ~ spectra, meat, 8), folds = folds_blocks(3))
  water <- subset(augment(both), response == "water")
  expect_equal(water$observed, meat$water)
  expect_equal(tidy(both)$rmse[2], prediction_errors(water$observed, water$predicted)$rmse)
  expect_plots(both)
})

test_that("a two-worker cluster gives the sequential result", {
  skip_on_cran()
  skip_on_covr()
  skip_if_not_installed("future.apply")
  skip_if(!file.exists(system.file("Meta", "package.rds", package = "cuvette")), "not installed")
  fit <- fit_pls(fat ~ spectra, meat, prep = prep_msc())
  run <- function() withr::with_seed(5, list(cross_validate(fit), runif(1)))
  sequential <- run()
  cluster <- parallel::makePSOCKcluster(2)
  withr::defer(parallel::stopCluster(cluster))
  parallel::clusterCall(cluster, eval, call(".libPaths", .libPaths()))
  before <- future::plan(future::cluster, workers = cluster)
  withr::defer(future::plan(before))
  expect_identical(run(), sequential)
  used <- parallel::clusterEvalQ(cluster, isNamespaceLoaded("cuvette"))
  expect_equal(unlist(used), c(TRUE, TRUE))
})

test_that("leave-one-out pairs absolute errors, and says so", {
  models <- lapply(c(a = 3, b = 9), function(k) fit_pls(fat ~ spectra, meat, k))
  tables <- summary(cross_validate(models, folds = folds_loo()))
  expect_equal(tables$differences$difference, -diff(tables$test$mae))
  expect_output(print(tables), "difference in MAE")
})

test_that("the stored seed repeats a fit and a validation", {
  fit <- fit_pls(fat ~ spectra, meat)
  expect_identical(fit_pls(fat ~ spectra, meat, seed = fit$seed), fit)
  cv <- cross_validate(fit)
  expect_identical(cross_validate(fit, seed = cv$seed), cv)
})

test_that("models that cannot be compared are refused", {
  fat <- fit_pls(fat ~ spectra, meat, 2)
  expect_error(cross_validate(fat, fit_pls(water ~ spectra, meat, 2)), "different responses")
  expect_error(cross_validate(fat, fold = 5), "`fold` must be a model")
  expect_error(cross_validate(), "at least one")
  expect_error(cross_validate(strip_data(fat)), class = "cuvette_error_stripped")
})

test_that("a validation prints its tables", {
  models <- lapply(c(five = 5, ten = 10), function(k) fit_pls(fat ~ spectra, meat, k))
  cv <- cross_validate(models, folds = folds_venetian(5))
  expect_snapshot(cv)
  expect_snapshot(summary(cv))
})
