test_that("an optimum and its contours keep out of a corner that was not run", {
  runs <- cornered_runs()
  for (data in list(runs, as_design(runs, c("temp", "time")))) {
    fit <- fit_surface(y ~ ., data, "quadratic")
    best <- find_optimum(fit, goal_max())
    expect_equal(best$settings, c(temp = 80, time = 50))
    expect_true(best$inside)
  }
  edge <- augment(fit, list(temp = c(95, 95), time = c(35, 36)))
  expect_equal(edge$.extrapolation, c(FALSE, TRUE))
  expect_warning(corner <- find_optimum(fit, goal_max(), region = "box"), "outside")
  expect_equal(corner$settings, c(temp = 100, time = 50))
  painted <- function(...) ggplot2::layer_data(autoplot(fit, "contour", ...), 1)
  expect_equal(max(painted()$x + painted()$y), 130, tolerance = 1e-4)
  expect_equal(max(painted(region = "box")$x + painted(region = "box")$y), 150)
  best <- find_optimum(fit, goal_max(), hold = list(temp = 95))
  expect_equal(best$settings, c(temp = 95, time = 35))
  expect_true(best$on_boundary)
  expect_warning(find_optimum(fit, goal_max(), hold = list(temp = 95, time = 45)), "outside")
  expect_error(find_optimum(fit, goal_max(), constraints = ~ temp + time >= 140), "No settings")
})

test_that("an optimal design brings its constraints, levels and whole plots to the analysis", {
  withr::local_seed(1)
  design <- design_optimal(list(temp = c(60, 100), time = c(10, 50), rpm = c(100, 200, 400)), 18,
    "quadratic",
    constraints = list(~ temp + time <= 130), hard_to_change = "temp", whole_plots = 6
  )
  design$y <- with(design, temp + 1.5 * time - (rpm - 260)^2 / 1000 + sin(run) / 10)
  sheet <- write_runs(design, withr::local_tempfile(fileext = ".csv"))
  fit <- fit_surface(y ~ ., read_runs(sheet), "quadratic")
  expect_equal(anova(fit)[c("temp", "time"), "stratum"], c("whole plot", "subplot"))
  for (region in c("studied", "box")) {
    best <- find_optimum(fit, goal_max(), region = region)
    expect_equal(best$settings, c(temp = 80, time = 50, rpm = 200))
  }
  expect_equal(find_optimum(fit, goal_max(), list(rpm = c(250, Inf)))$settings[["rpm"]], 400)
})

test_that("a fraction in a plain data frame stands for its whole cube", {
  runs <- as.data.frame(coded(design_fractional(7, runs = 8)))
  runs$y <- drop(as.matrix(runs) %*% c(1, 1, 1, -1, 1, 1, 1))
  expect_equal(find_optimum(fit_surface(y ~ ., runs), goal_max())$predicted[["y"]], 7)
})

test_that("distances to a hull are those of geometry, also for a flat or a large one", {
  withr::local_seed(1)
  cube <- rbind(matrix(runif(1500), 500), as.matrix(expand.grid(0:1, 0:1, 0:1)) + 0)
  x <- matrix(runif(300, -1, 2), 100)
  expect_equal(hull_distances_cpp(cube, x, runtime()), sqrt(rowSums(pmax(x - 1, -x, 0)^2)))
  flat <- hull_distances_cpp(diag(3), rbind(c(0.2, 0.3, 0.5), c(1, 1, 1)), runtime())
  expect_equal(flat, c(0, 2 / sqrt(3)))
})

test_that("a plane is highest at the best of scattered runs", {
  withr::local_seed(2)
  for (k in c(3, 8)) {
    runs <- data.frame(matrix(rnorm(200 * k, 1000), 200))
    runs$y <- drop(as.matrix(runs) %*% rnorm(k))
    expect_equal(find_optimum(fit_surface(y ~ ., runs), goal_max())$predicted[["y"]], max(runs$y))
  }
})

test_that("constraints cut a cube and a sphere", {
  cube <- exact_surface(design_factorial(3, levels = 3), -(A - 1)^2 - (B - 1)^2 - (C - 1)^2)
  best <- function(fit, ...) find_optimum(fit, goal_max(), constraints = list(...))
  found <- best(cube, ~ A + 2 * B <= 0.5, ~ C == A)
  expect_equal(found$settings, c(A = 13 / 18, B = -1 / 9, C = 13 / 18), tolerance = 1e-6)
  expect_output(print(found), "At the limit of: A \\+ 2 B <= 0.5")
  sphere <- exact_surface(design_central_composite(2), 3 * A + 4 * B)
  expect_equal(best(sphere, ~ B <= 0.5)$settings, c(A = sqrt(1.75), B = 0.5), tolerance = 1e-6)
  expect_error(best(cube, ~ A + B >= 2.1), "No settings", class = "cuvette_error_region")
  expect_error(best(cube, ~ A * B <= 1), "not linear")
  # A factor that is in no term gives way, and no more than it must.
  idle <- reduce_terms(exact_surface(design_factorial(2, levels = 3), A + 0 * B))
  expect_equal(best(idle, ~ A + B <= 0.5)$settings, c(A = 1, B = -0.5))
})

test_that("a range is a condition that takes no weight", {
  design <- design_factorial(2, levels = 3)
  fits <- list(y = exact_surface(design, A + 2 * B), r = exact_surface(design, A^2 + B^2))
  for (goal in list(goal_max(), goal_max(0, 2))) {
    best <- find_optimum(fits, list(goal, goal_range(0.1, 0.45)))
    expect_equal(best$settings, c(A = 0.3, B = 0.6), tolerance = 1e-4)
    expect_lte(best$predicted[["r"]], 0.45)
  }
  expect_equal(best$desirability, 0.75, tolerance = 1e-6)
  expect_equal(find_optimum(fits$y, goal_range(1, 2))$predicted[["y"]], 1.5, tolerance = 1e-6)
  expect_warning(find_optimum(fits$y, goal_range(4, 5)), "range of 4 to 5 for y cannot")
  expect_equal(format(goal_range(1, 2)), "in range (1 to 2)")
  expect_plots(best)
})

test_that("a covariate is allowed for, and not set", {
  design <- design_factorial(2, levels = 3, replicates = 2, randomize = FALSE)
  design$humidity <- 50 + 20 * sin(1:18)
  design$y <- with(design, 10 - (A - 0.5)^2 - B^2 + humidity / 10)
  plain <- as.data.frame(design)
  fits <- list(
    fit_surface(y ~ . + humidity, design, "quadratic"),
    update(fit_surface(y ~ ., plain, "quadratic", covariates = "humidity"))
  )
  for (fit in fits) {
    expect_length(coef(fit), 7)
    best <- find_optimum(fit, goal_max())
    expected <- c(A = 0.5, B = 0, humidity = mean(design$humidity))
    expect_equal(best$settings, expected, tolerance = 1e-6)
    expect_equal(fit$canonical$predicted, best$predicted[["y"]])
  }
  expect_equal(find_optimum(fit, goal_max(), hold = c(humidity = 40))$predicted[["y"]], 14)
  expect_length(coef(update(fit, . ~ . - humidity)), 6)
  expect_error(fit_surface(y ~ A + B, plain, covariates = "humidity"), "humidity")
  design$stretched <- exp(design$A)
  expect_false(any(is_covariate(surface_factors(fit_surface(y ~ stretched + B, design)))))
})

test_that("an optimum names the scale of its response, and a lone goal has no desirability", {
  runs <- transform(ph_catalyst, time = yield)
  best <- find_optimum(list(survival = fit_surface(1 / time ~ ph + catalyst, runs)), goal_max())
  expect_output(print(best), "1/time: maximize")
  expect_false(any(grepl("desirability", capture.output(summary(best), best))))
})

test_that("confirmation runs keep the constraints, and are judged as a mean", {
  fit <- fiber_fit()
  best <- find_optimum(fit, goal_max(), constraints = ~ 7 * polypropylene - polyethylene <= 3.1)
  runs <- confirmation_runs(best, 4)
  expect_equal(rowSums(runs[names(best$settings)]), rep(1, 4), ignore_attr = TRUE)
  expect_lte(7 * runs$polypropylene[1] - runs$polyethylene[1], 3.1 + 1e-12)
  expect_equal(unlist(runs[1, names(best$settings)]), best$settings, tolerance = 1e-3)
  expect_error(confirm_optimum(best, runs), "no results")
  runs$elongation <- c(16.5, 17.5, 17, NA)
  sheet <- write_runs(runs, withr::local_tempfile(fileext = ".csv"))
  found <- confirm_optimum(best, read_runs(sheet))
  scheffe <- lm(elongation ~ 0 + .^2, fiber_blends)
  expected <- predict(scheffe, runs[1, ], interval = "prediction", pred.var = sigma(fit)^2 / 3)
  expect_equal(unlist(found[c("predicted", "lwr", "upr")]), expected[1, ], ignore_attr = TRUE)
  expect_true(found$confirmed)
  expect_false(confirm_optimum(best, transform(runs, elongation = elongation - 3))$confirmed)
})
