test_that("the seed does not move the default choice", {
  chosen <- vapply(1:5, function(seed) fit_pls(fat ~ spectra, meat, seed = seed)$ncomp, 1L)
  expect_length(unique(chosen), 1)
})

test_that("stratified folds span the response and keep groups whole", {
  groups <- rep(1:20, each = 2)
  data <- list(x = matrix(1:40 + 0, 40), y = matrix(21 - groups), groups = groups)
  splits <- make_splits(folds_stratified(4), data)
  expect_equal(data$y[splits[[1]]$test], rep(c(17, 13, 9, 5, 1), each = 2))
})

test_that("print() of noise leads with the held-out error, and claims nothing", {
  withr::local_seed(1)
  fit <- fit_pls(random_matrix(40, 100), rnorm(40))
  expect_match(headline(fit)[1], format_number(fit$validation$rmse[fit$ncomp]), fixed = TRUE)
  expect_lt(glance(fit)$cv_r2, 0.2)
  expect_false(any(grepl("of the response", headline(fit))))
  expect_gt(fit$tuned$optimism, 1)
})

test_that("a search widens past its first range", {
  withr::local_seed(2)
  x <- random_matrix(200, 60) %*% diag(0.85^(1:60))
  fit <- fit_pcr(x, x[, 1:30] %*% (1 / 0.85^(1:30)) + 0.01 * rnorm(200))
  expect_gte(fit$ncomp, 30)
  expect_equal(fit$validation$ncomp, seq_len(nrow(fit$validation)))
})

test_that("SVR looks past the edge of a default range, and not of a given one", {
  withr::local_seed(3)
  x <- matrix(runif(120), 60)
  y <- x[, 1] + x[, 2]^2
  quick <- function(...) fit_svr(x, y, epsilon = 1e-4, gamma = 0.001, search = swarm(8, 10, ...))
  expect_gt(suppressWarnings(quick())$cost, 1e4)
  expect_warning(fit <- quick(cost = c(0.01, 1e4)), class = "cuvette_warning_edge")
  expect_lte(fit$cost, 1e4)
})

test_that("SVR tries a more local model on all rows than a subsample could bear", {
  withr::local_seed(4)
  wavy <- function(x) sin(18 * x[, 1]) * sin(18 * x[, 2]) + x[, 1]
  x <- matrix(runif(3000), 1500)
  fit <- suppressMessages(suppressWarnings(
    fit_svr(x, wavy(x) + 0.02 * rnorm(1500), search = swarm(8, 6, max_rows = 40))
  ))
  new <- matrix(runif(400), 200)
  expect_lt(sqrt(mean((predict(fit, new) - wavy(new))^2)), 0.1)
})

test_that("preprocessing is chosen on shared folds, and again in validation", {
  derivative <- list(prep_savgol(11, derivative = 2), prep_snv())
  choice <- prep_choice(NULL, prep_savgol(101), derivative)
  fit <- fit_pls(fat ~ spectra, meat, prep = choice)
  alone <- lapply(list(NULL, derivative), function(prep) fit_pls(fat ~ spectra, meat, prep = prep))
  scores <- vapply(alone, function(own) glance(own)$cv_rmse, 1)
  expect_equal(fit$choices$score, c(scores[1], NA, scores[2]))
  expect_equal(fitted(fit), fitted(alone[[2]]))
  expect_match(cross_validate(fit, folds = 3)$settings$prep, "derivative = 2")
  expect_equal(nrow(fit_pls(fat ~ spectra, meat, 8, prep = prep_savgol())$choices), 5)
  expect_error(preprocess(meat, choice), "needs a model")
  expect_error(fit_pca(meat, prep = choice), "with a response")
})

test_that("Box-Cox finds the scale on which the response is linear", {
  withr::local_seed(5)
  data <- mixture_data(100, noise = 0.002)
  z <- 1 + 4 * data$y + 0.03 * rnorm(100)
  for (power in c(1, 0.5, 0, -1)) {
    y <- if (power == 0) exp(z) else z^(1 / power)
    expect_equal(fit_pls(data$x, y, transform = "box-cox")$lambda, power)
  }
  cv <- cross_validate(fit_pls(data$x, exp(z), 4, transform = "box-cox"), folds = 3)
  expect_equal(cv$settings$lambda, c(0, 0, 0))
})

test_that("a limit past the domain of the inverse is 0 or Inf", {
  data <- linear_data()
  for (power in c(0.5, -1)) {
    fit <- fit_pls(data$x, exp(data$z / 2), 1, transform = power)
    bounds <- suppressWarnings(predict(fit, interval = "prediction", level = 0.9999))
    expect_true(if (power > 0) any(bounds$lwr == 0) else any(bounds$upr == Inf))
    expect_false(anyNA(bounds))
  }
})

test_that("several responses count alike, in the fit and in all splits at once", {
  withr::local_seed(6)
  data <- mixture_data()
  units <- c(1e5, 1, 1e-3)
  fit <- fit_pls(data$x, scale_columns(data$amounts, units), 2)
  expect_close(fitted(fit), scale_columns(fitted(fit_pls(data$x, data$amounts, 2)), units))
  fold <- rep_len(1:4, 40)
  part <- fit_pls(data$x[fold != 1, ], fit$data$y[fold != 1, ], 2)
  predictions <- cross_validate(fit, folds = fold)$predictions
  expect_close(predictions$predicted[predictions$split == 1], predict(part, data$x[fold == 1, ]))
})

test_that("validation counts the fits that did not converge", {
  withr::local_seed(7)
  fit <- suppressWarnings(fit_mlp(Volume ~ ., trees, 3, decay = 0, epochs = 3))
  expect_warning(cv <- cross_validate(net = fit, folds = 3), "In 3 splits of \"net\"")
  expect_output(print(cv), "3 of 3 splits: Training did not converge")
})

test_that("validation reports the samples that it tested, and the largest error of all", {
  fit <- fit_pls(fat ~ spectra, meat, 8)
  expect_output(print(cross_validate(fit, folds = folds_holdout(1:10))), "on 10 samples")
  cv <- cross_validate(fit, folds = folds_split(40, 0.02), seed = 1)
  errors <- with(cv$predictions, predicted - observed)
  expect_equal(tidy(cv)$max_error, max(abs(errors)))
  expect_gt(tidy(cv)$r2, 0.85)
})

test_that("a report takes only the validation of its own model", {
  fits <- lapply(c(3, 8), function(ncomp) fit_pls(fat ~ spectra, meat, ncomp))
  cv <- cross_validate(fits[[2]], folds = 3)
  expect_identical(report_validation(fits[[2]], cv), cv)
  expect_error(report_validation(fits[[1]], cv), "not of this model")
})

test_that("Box-Cox passes over a power whose inverse blows up held-out errors", {
  for (seed in 1:10) {
    data <- withr::with_seed(seed, mixture_data(40))
    y <- 1 / (0.05 + data$y - min(data$y)) * withr::with_seed(seed, exp(rnorm(40, sd = 0.3)))
    fits <- suppressWarnings(list(fit_pls(data$x, y, transform = "box-cox"), fit_pls(data$x, y)))
    expect_lte(glance(fits[[1]])$cv_rmse, 1.25 * glance(fits[[2]])$cv_rmse)
  }
  fit <- fit_pls(fat ~ spectra, meat[1:100, ], 5, transform = "inverse")
  expect_warning(fitted(fit), "infinite for samples")
})

test_that("a setting that is fitted after the search leaves the plot of its curve", {
  expect_s3_class(autoplot(fit_ppf(Species ~ ., iris), type = "validation"), "ggplot")
})
