# A definitive screening design with Lawson's results.
screening_runs <- function() {
  half <- rbind(
    c(0, 1, 1, -1, -1), c(1, 0, -1, -1, 1), c(1, -1, 0, 1, -1), c(1, -1, 1, 0, 1), c(1, 1, 1, 1, 0)
  )
  x <- rbind(half[rep(1:5, each = 2), ] * c(1, -1), matrix(0, 3, 5))
  y <- c(241, 295, 260, 338, 320, 265, 275, 248, 92.5, 383, 313, 305, 304)
  data.frame(`colnames<-`(x, LETTERS[1:5]), y)
}

test_that("forward selection finds the published model of a definitive screening design", {
  runs <- screening_runs()
  expect_error(fit_surface(y ~ ., runs, "quadratic"), "select_terms")
  fit <- select_terms(y ~ ., runs)
  expect_equal(round(coef(fit), 3), c(
    "(Intercept)" = 304, A = -42.803, B = -76.030, D = -26.609, E = -21.459, "B^2" = -44.318,
    "B:D" = -21.023
  ))
  expect_equal(c(round(sigma(fit), 2), df.residual(fit)), c(11.21, 6))
  expect_equal(fit$added$term, c("B", "A", "B^2", "D, B:D", "E"))
  expect_true("C" %in% names(coef(select_terms(y ~ ., runs, keep = "C"))))
  expect_error(select_terms(y ~ ., runs, keep = "Z"), "\"Z\"")
  expect_false("B^2" %in% names(coef(select_terms(y ~ (A + B + D)^2, runs))))
  # Each fold selects for itself, and so does far worse than the chosen model claims.
  expect_gt(sqrt(mean((cross_validate(fit)$predictions$predicted - runs$y)^2)),
    1.5 * sqrt(glance(fit)$press / 13))
})

test_that("an interaction brings its parts, and noise may bring nothing", {
  design <- design_factorial(4, levels = 3, randomize = FALSE)
  design$y <- 5 * design$A * design$C + rep_len(c(1, -1), 81) / 10
  expect_named(coef(select_terms(y ~ ., design, alpha = 0.001)), c("(Intercept)", "A", "C", "A:C"))
  design$y <- rep_len(c(1, -1), 81)
  empty <- select_terms(y ~ ., design)
  expect_named(coef(empty), "(Intercept)")
  expect_output(print(summary(empty)), "no term")
})

test_that("selection respects strata and mixtures", {
  split <- select_terms(y ~ ., plasma_runs(), "interactions", alpha = 0.01, whole_plot = plot)
  expect_named(coef(split), c("(Intercept)", "A", "D", "E", "A:D", "A:E"))
  expect_equal(coef(select_terms(elongation ~ ., fiber_blends)), coef(fiber_fit()))
})

test_that("an interaction of factors that do nothing alone needs strong evidence", {
  design <- design_factorial(4, replicates = 2, randomize = FALSE)
  noise <- with(design, A * B * C * D)
  design$y <- noise + 0.6 * design$A * design$B
  expect_named(coef(select_terms(y ~ ., design, "interactions")), "(Intercept)")
  design$y <- noise + 0.6 * design$A * design$B + design$A
  expect_named(coef(select_terms(y ~ ., design, "interactions")), c("(Intercept)", "A", "B", "A:B"))
})
