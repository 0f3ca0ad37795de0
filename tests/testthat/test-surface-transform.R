# The survival times of Box and Cox (1964), in the boot package.
poisons <- function() {
  skip_if_not_installed("boot")
  boot::poisons
}

test_that("Box-Cox finds the published power, and tests are on that scale", {
  expect_equal(fit_surface(time ~ poison + treat, poisons(), transform = "box-cox")$lambda, -0.75)
  fit <- fit_surface(time ~ poison * treat, poisons(), transform = "inverse")
  terms <- anova(fit, by = "term")[c("poison", "treat", "poison:treat"), ]
  expect_close(terms$f, c(72.63, 28.34, 1.09), 1e-3)
  expected <- predict(lm(1 / time ~ poison * treat, poisons()), poisons(), interval = "confidence")
  expect_close(as.matrix(predict(fit, interval = "confidence")), 1 / expected[, c(1, 3, 2)])
  expect_plots(fit)
})

test_that("goals are in the user's units, and a written transform keeps its label", {
  fit <- fit_surface(time ~ poison + treat, poisons(), transform = "inverse")
  expect_equal(unname(find_optimum(fit, goal_max())$predicted), max(fitted(fit)))
  written <- fit_surface(1 / time ~ poison + treat, poisons())
  expect_output(print(find_optimum(list(survival = written), goal_max())), "1/time: maximize")
  curved <- fit_surface(yield ~ ph + catalyst, ph_catalyst, "quadratic", transform = "inverse")
  expect_equal(curved$canonical$kind, "maximum")
  target <- mean(ph_catalyst$yield)
  best <- find_optimum(curved, goal_target(target - 5, target, target + 5))
  expect_close(best$predicted, target, 1e-4)
})

test_that("a surface can be piped, updated and validated by groups", {
  fit <- sulfur |> fit_surface(sulfur ~ ., model = "quadratic")
  expect_equal(coef(fit_surface(formula(fit), sulfur)), coef(fit))
  smaller <- update(fit, . ~ . - flow:pressure)
  expect_equal(setdiff(names(coef(fit)), names(coef(smaller))), "flow:pressure")
  expect_close(tidy(cross_validate(fit))$rmse, sqrt(glance(fit)$press / nobs(fit)))
  grouped <- fit_surface(time ~ poison + treat, cbind(poisons(), day = 1:4), groups = day)
  expect_equal(cross_validate(grouped)$errors$n, rep(12, 4))
})

test_that("a forecast is answered in the units of the series", {
  y <- withr::with_seed(1, exp(autoregressive(150) / 2))
  fit <- fit_forecast(y, 2, method = "pls", transform = "log")
  bounds <- predict(fit, horizon = 5, interval = "prediction")
  expect_true(all(bounds$lwr > 0 & bounds$upr - bounds$fit > bounds$fit - bounds$lwr))
  expect_error(fit_forecast(y, groups = 1:150), class = "cuvette_error_unused")
})
