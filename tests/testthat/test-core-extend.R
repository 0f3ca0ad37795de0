# As a user would write them: with exported functions only.
prep_best <- function(count = NULL) {
  cuvette::new_step("best", count = count, learns = "y", tune = list(count = c(5, 20)))
}
.S3method("learn_step", "cuvette_prep_best", function(step, data) {
  step$keep <- sort(head(order(-abs(cor(data$x, data$y[, 1]))), step$settings$count))
  step
})
.S3method("apply_step", "cuvette_prep_best", function(step, data) {
  stopifnot(is.null(data$y))
  data$x <- data$x[, step$keep, drop = FALSE]
  data
})

fit_ridge <- function(x, y = NULL, penalty = NULL, ...) {
  cuvette::train_model("ridge", cuvette::model_input(x, y, ...), list(penalty = penalty))
}
ridge_fits <- 0
.S3method("engine_fit", "cuvette_ridge", function(model, data) {
  ridge_fits <<- ridge_fits + 1
  y <- if (is.factor(data$y)) diag(nlevels(data$y))[data$y, ] else data$y
  x <- scale(data$x, scale = FALSE)
  slopes <- solve(crossprod(x) + diag(model$settings$penalty, ncol(x)), crossprod(x, y))
  list(slopes = slopes, intercept = colMeans(y) - drop(colMeans(data$x) %*% slopes))
})
.S3method("engine_predict", "cuvette_ridge", function(model, x) {
  sweep(x %*% model$slopes, 2, model$intercept, "+")
})
.S3method("engine_search", "cuvette_ridge", function(model, data, size) {
  list(penalty = cuvette::search_range(10^(2:0), more = list(10^(-1:-2), 10^(-3:-6))))
})

test_that("a step that sees the response finds no skill in noise, in tuning or validation", {
  withr::local_seed(1)
  x <- random_matrix(50, 300)
  y <- rnorm(50)
  fits <- suppressWarnings(list(
    pls = fit_pls(x, y, prep = prep_best()),
    svr = fit_svr(x, y, search = swarm(6, 4), prep = prep_best(10))
  ))
  expect_true(all(tidy(cross_validate(fits, folds = 5))$r2 < 0.15))
  expect_true(is_plain(fits$pls))
})

test_that("tuning learns such a step again in every fold", {
  withr::local_seed(1)
  x <- random_matrix(50, 300)
  y <- rnorm(50)
  fold <- rep_len(1:5, 50)
  fit <- suppressWarnings(fit_pls(x, y, prep = prep_best(5), folds = fold))
  errors <- unlist(lapply(1:5, function(k) {
    part <- fit_pls(x[fold != k, ], y[fold != k], fit$ncomp, prep = prep_best(5))
    predict(part, x[fold == k, ]) - y[fold == k]
  }))
  expect_equal(glance(fit)$cv_rmse, sqrt(mean(errors^2)))
})

test_that("a step that breaks the rules is named", {
  .S3method("apply_step", "cuvette_prep_root", function(step, data) {
    data$x <- suppressWarnings(sqrt(data$x))
    data
  })
  .S3method("apply_step", "cuvette_prep_bare", function(step, data) data$x)
  expect_error(preprocess(rbind(1:3, -1), new_step("root")), "prep_root.*row 2")
  expect_error(preprocess(meat, new_step("bare")), "must return the data")
  expect_error(new_step("f", action = sqrt), "no function")
  expect_error(new_step("f", learns = "y", shared = TRUE), "cannot share")
})

test_that("an engine from outside inherits tuning, intervals, flags, plots and storage", {
  fit <- fit_ridge(fat ~ spectra, meat[1:150, ], prep = prep_snv())
  expect_lt(fit$chosen$penalty, 0.1)
  expect_equal(fit$chosen$penalty, fit$validation$penalty[which.min(fit$validation$rmse)])
  expect_match(headline(fit)[1], "ridge model of fat with penalty .*RMSECV")
  before <- ridge_fits
  bounds <- predict(fit, meat[151:193, ], interval = "prediction")
  expect_equal(ridge_fits, before)
  expect_gt(mean(bounds$lwr < meat$fat[151:193] & meat$fat[151:193] < bounds$upr), 0.85)
  expect_identical(predict(strip_data(fit), meat[151:193, ], interval = "prediction"), bounds)
  expect_true(augment(fit, 10^-meat$spectra[1, ])$.outlier)
  expect_output(print(summary(fit)), "Candidates")
  expect_plots(fit)
  expect_equal(update(fit, penalty = 1)$prep, fit$prep)
  expect_match(report_text(fit), "|Penalty|", fixed = TRUE)
})

test_that("an untuned engine takes one held-out pass for all its intervals", {
  fit <- fit_ridge(fat ~ spectra, meat, 0.01, folds = 4)
  before <- ridge_fits
  for (level in c(0.9, 0.95)) predict(fit, meat[1:2, ], interval = "prediction", level = level)
  expect_equal(ridge_fits - before, 4)
})

test_that("an engine from outside inherits probabilities for classes", {
  fit <- fit_ridge(Species ~ ., iris, 0.1, scale = TRUE)
  expect_gt(tidy(cross_validate(fit, seed = 1))$balanced_accuracy, 0.95)
})

test_that("a step cannot look at other rows or take the name of a step of the package", {
  .S3method("apply_step", "cuvette_prep_batch", function(step, data) {
    data$x <- sweep(data$x, 2, colMeans(data$x))
    data
  })
  expect_error(fit_pls(fat ~ spectra, meat, 2, prep = new_step("batch", k = 3)), "a row alone")
  expect_error(new_step("bin"), "another name")
})

test_that("an engine finds its tuned settings when it predicts", {
  .S3method("engine_fit", "cuvette_part", function(model, data) list())
  .S3method("engine_predict", "cuvette_part", function(model, x) x[, 1] * model$settings$share)
  .S3method("engine_search", "cuvette_part", function(model, data, size) list(share = 1:3))
  x <- withr::with_seed(1, random_matrix(30, 2))
  fit <- train_model("part", model_input(x, 2 * x[, 1]), list(share = NULL))
  expect_equal(predict(fit, x), 2 * x[, 1])
})
