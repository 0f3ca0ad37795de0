test_that("forecasts with different windows are compared on the days they share", {
  y <- daily()$y
  cv <- cross_validate(
    short = linear_forecast(y, 1), long = linear_forecast(y, 5), folds = folds_time(60, k = 20)
  )
  expect_equal(cv$predictions$row, rep(61:80, 2))
  expect_equal(cv$predictions$observed, y[cv$predictions$row])
  by_hand <- vapply(61:80, function(t) predict(linear_forecast(y[1:(t - 1)], 5)), 1)
  expect_equal(cv$predictions$predicted[21:40], by_hand)
})

test_that("by default, nothing about later days reaches a forecast", {
  y <- daily(120)$y
  predictions <- function(y) {
    fit <- suppressWarnings(fit_forecast(y, max_lags = 2, hidden = 1, restarts = 1, seed = 1))
    expect_silent(cv <- cross_validate(fit, seed = 1))
    cv$predictions$predicted[cv$predictions$row <= 100]
  }
  expect_identical(predictions(c(y[1:99], 50 * y[100:120])), predictions(y))
})

test_that("folds count the rows of the series, and warn if they see the future", {
  y <- daily()$y
  fit <- linear_forecast(y, 3)
  expect_silent(cv <- cross_validate(fit, folds = folds_holdout(1:80 > 70)))
  expect_equal(cv$predictions$row, 71:80)
  for (folds in list(folds_random(4), folds_holdout(10:20), rep(1:2, 40))) {
    expect_warning(cv <- cross_validate(fit, folds = folds), class = "cuvette_warning_future")
  }
  expect_equal(cv$predictions$row[1:2], c(5, 7))
  expect_error(cross_validate(fit, folds = folds_holdout(1:3)), "whole window")
  expect_error(cross_validate(fit, folds = folds_time(4)), "1 window to train")
  expect_error(cross_validate(fit, groups = 1:80), "replicates")
  expect_error(cross_validate(fit, linear_forecast(rev(y), 2)), "different responses")
})

test_that("days that look alike are not replicates", {
  fit <- linear_forecast(rep(c(0, 1, 5), 30), 2)
  cv <- cross_validate(fit, folds = folds_time(60, k = 1))
  expect_equal(cv$training$n, 58)
  expect_lt(cv$errors$rmse, 1e-8)
})

test_that("a forecast can be compared with a model of the same days", {
  y <- daily()$y
  cv <- cross_validate(same_day = fit_pls(cbind(x = y), y, 1), past = linear_forecast(y, 2))
  expect_equal(cv$predictions$row, rep(42:80, 2))
  expect_close(cv$predictions$predicted[1:39], y[42:80])
})
