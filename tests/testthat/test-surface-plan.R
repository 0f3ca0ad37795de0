constrained_study <- function() {
  withr::local_seed(1)
  design <- design_optimal(list(temp = c(60, 100), time = c(10, 50), ph = c(3, 7)), 16,
    constraints = list(~ temp + time <= 130)
  )
  design$y <- with(design, temp / 4 + time / 5 - (ph - 5.5)^2 + sin(run) / 1000)
  design
}

best_of <- function(...) {
  find_optimum(fit_surface(...), goal_max())$settings
}

test_that("a dot stands for the model that a design was made for", {
  design <- constrained_study()
  expect_equal(best_of(y ~ ., design), c(temp = 100, time = 30, ph = 5.5), tolerance = 1e-3)
  design$humidity <- cos(design$run)
  expect_length(coef(fit_surface(y ~ . + humidity, design)), 11)
  expect_length(coef(fit_surface(y ~ ., design, "linear")), 4)
  expect_length(coef(fit_surface(y ~ . + temp:ph, design)), 5)
  blends <- design_mixture(3)
  blends$y <- with(blends, 5 * A + 3 * B + 8 * C + 9 * A * C + sin(run) / 1e5)
  expect_equal(best_of(y ~ ., blends), c(A = 1 / 3, B = 0, C = 2 / 3), tolerance = 1e-3)
})

test_that("constraints still hold when the model leaves out one of their factors", {
  withr::local_seed(1)
  design <- design_optimal(3, 16, constraints = list(~ A + B <= 1, ~ A - B <= 0.2))
  design$y <- design$A + design$C + sin(design$run) / 100
  expect_equal(best_of(y ~ A + C, design), c(A = 0.6, C = 1))
})

test_that("no run widens the region that a design has declared", {
  design <- constrained_study()
  design$ph[which.max(design$ph)] <- 70
  design$y <- design$y + design$ph
  expect_equal(best_of(y ~ ., design, "linear")[["ph"]], 7)
  grown <- design_optimal(existing = design_central_composite(3, center_points = 2), runs = 19)
  grown$y <- with(grown, A + B + C + sin(run) / 100)
  expect_equal(best_of(y ~ ., grown, "linear"), c(A = 1, B = 1, C = 1))
})

test_that("an optimum keeps away from runs that failed, or says that it has not", {
  design <- constrained_study()
  design$y[design$temp > 95] <- NA
  best <- suppressWarnings(best_of(y ~ ., design, "linear"))
  expect_equal(best[["temp"]], max(design$temp[!is.na(design$y)]))
  cube <- design_factorial(3, randomize = FALSE)
  cube$y <- replace(with(cube, A + B + C + sin(run) / 100), 8, NA)
  fit <- suppressWarnings(fit_surface(y ~ ., cube))
  expect_warning(find_optimum(fit, goal_max()), "run 8", class = "cuvette_warning_failed_nearby")
  expect_silent(find_optimum(fit, goal_min()))
})

test_that("a factor in new units leaves its old levels and constraints behind", {
  design <- constrained_study()
  expect_warning(best <- best_of(y ~ ., transform(design, time = time / 60)), "no longer match")
  expect_equal(best, c(temp = 100, time = 0.5, ph = 5.5), tolerance = 0.02)
  expect_warning(best <- best_of(y ~ ., transform(design, temp = temp + 273)), "no longer match")
  expect_equal(best, c(temp = 373, time = 30, ph = 5.5), tolerance = 0.02)
  narrow <- design_mixture(list(a = c(0, 1), b = c(0, 1), c = c(0.9, 1)))
  expect_silent(fit_surface(y ~ ., transform(narrow, y = sin(run))))
})

test_that("a split plot is not analyzed without its plots", {
  design <- design_optimal(3, 16, "linear", hard_to_change = "A", whole_plots = 4)
  design$y <- sin(design$run)
  bare <- design[c("A", "B", "C", "y")]
  expect_error(fit_surface(y ~ ., bare), "whole_plot")
  expect_error(evaluate_design(bare), "whole_plot")
  expect_equal(df.residual(fit_surface(y ~ ., bare, whole_plot = FALSE)), 12)
  expect_output(print(evaluate_design(design, effect = 1)), "about\\s+\\d+\\s+runs\\s+in\\s+\\d+")
})

test_that("a run is made up for though its covariate was noted, and added runs get new numbers", {
  design <- constrained_study()
  expect_equal(rbind(design, design[1:2, ])$run, 1:18)
  design$y[3] <- NA
  design$humidity <- 40 + 1:16
  expect_message(design_optimal(existing = design, runs = 17), "row 3")
})

test_that("a mistyped recipe is found among rounded ones", {
  blends <- as.data.frame(round(design_mixture(3, randomize = FALSE)[c("A", "B", "C")], 2))
  blends$y <- sin(1:10)
  blends$A[blends$A == 0.67] <- 0.76
  expect_error(fit_surface(y ~ ., blends, "quadratic"), "must add up to 1")
})

test_that("the power of a minor component is that of its trace", {
  design <- design_mixture(list(a = c(5, 10), b = c(40, 80), c = c(10, 50), d = c(0.25, 1.5)), 100)
  expect_equal(evaluate_design(design)$power$power[4], 0.996, tolerance = 0.005)
})

test_that("effect plots end at the constraints, and a simplex shows its path", {
  design <- constrained_study()
  lines <- autoplot(fit_surface(y ~ ., design), "interactions", factors = c("temp", "time"))$data
  expect_equal(max(lines$x[lines$rank == "High"]) - 1e4, 0)
  simplex <- design_sequential(list(ph = c(5, 6), temp = c(30, 40)))
  simplex$y <- 1:3
  simplex <- next_run(simplex, y, "max")
  expect_equal(autoplot(simplex)$data$y, simplex$temp)
  expect_equal(autoplot(simplex, "progress")$data$value, 1:3)
})

test_that("the profile of a recipe at a vertex stays within the bounds", {
  design <- design_mixture(list(a = c(5, 10), b = c(40, 80), c = c(10, 50)), 100)
  design$y <- design$c - design$a + sin(design$run) / 10
  lines <- autoplot(find_optimum(fit_surface(y ~ ., design, "linear"), goal_max()))$data
  expect_true(all(table(lines$across) > 50))
})
