test_that("terms go one by one, as with drop1()", {
  fit <- reduce_terms(sulfur_fit())
  expect_equal(fit$removed$term[1:2], c("flow:pressure", "temperature:pressure"))
  expect_equal(fit$removed$p_value[1], 0.8533508031)
  again <- fit_surface(stats::reformulate(names(coef(fit))[-1], "sulfur"), sulfur_design())
  expect_equal(tidy(fit), tidy(again))
  expect_output(print(summary(fit)), "Terms removed")
})

test_that("a term stays while another contains it", {
  design <- design_central_composite(3, randomize = FALSE)
  design$y <- with(design, 5 * A * B) + c(rep(0, 14), -1, 1, -1, 1, -1, 1) / 10
  fit <- fit_surface(y ~ ., design, "quadratic")
  reduced <- reduce_terms(fit)
  expect_named(coef(reduced), c("(Intercept)", "A", "B", "A:B"))
  expect_equal(predict(reduced, c(A = 1, B = 1)), 5)
  expect_equal(find_optimum(reduced, goal_max())$settings[["C"]], 0)
  expect_named(coef(reduce_terms(fit, keep = "C^2")), c("(Intercept)", "A", "B", "C", "C^2", "A:B"))
  expect_error(reduce_terms(fit, keep = "Z"), "\"Z\"")
  expect_error(reduce_terms(1), "fit_surface")
})

test_that("a saturated model keeps what Lenth's method finds", {
  fit <- reduce_terms(fit_surface(activity ~ ., enzyme, "interactions"))
  expect_named(coef(fit)[-1], c("x1", "x4", "x5", "x1:x4", "x4:x5"))
})

test_that("a model that loses every term still works", {
  design <- cbind(design_factorial(2, replicates = 2, randomize = FALSE), y = rep(1:2, each = 4))
  fit <- reduce_terms(fit_surface(y ~ A * B, design))
  expect_equal(predict(fit, design), rep(1.5, 8))
  expect_output(print(summary(fit)), "no term")
  expect_equal(nrow(glance(fit)), 1)
  expect_equal(find_optimum(fit, goal_max())$desirability, 1)
  expect_plots(fit)
})

test_that("curvature hides no real effect", {
  design <- design_factorial(3, center_points = 4, randomize = FALSE)
  design$y <- 10.1 + design$A + 5.3 * (design$A == 0)
  expect_named(coef(reduce_terms(fit_surface(y ~ ., design, "interactions"), 0.9))[-1], "A")
  design$y <- design$y + sin((1:12)^2) / 10
  fit <- fit_surface(y ~ ., design, model = "interactions")
  expect_output(print(fit), "set aside: A")
  reduced <- reduce_terms(fit, alpha = 0.001)
  expect_named(coef(reduced), c("(Intercept)", "A"))
  tests <- stats::coef(summary(stats::lm(y ~ (A + B + C)^2 + I(A^2), design)))
  first <- reduced$removed[1, ]
  expect_equal(first$p_value, tests[first$term, 4])
})
