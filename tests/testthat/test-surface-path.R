test_that("the path of steepest ascent is that of the chemical reaction study", {
  runs <- data.frame(
    time = c(80, 80, 90, 90, 85, 85, 85), temp = c(170, 180, 170, 180, 175, 175, 175),
    yield = c(80.5, 81.5, 82, 83.5, 83.9, 84.3, 84)
  )
  fit <- fit_surface(yield ~ ., runs)
  path <- steepest_path(fit)
  expect_equal(attr(path, "direction"), c(time = 0.8137335, temp = 0.5812382), tolerance = 1e-7)
  expect_equal(c(path$time[3], path$temp[3]), c(89.070, 177.905), tolerance = 2e-5)
  expect_equal(path$predicted, predict(fit, path))
  expect_equal(steepest_path(fit, goal_min())$time, 170 - path$time)
  expect_gt(steepest_path(update(fit, transform = "inverse"))$time[2], 85)
  expect_equal(steepest_path(fit, distances = 2, hold = list(temp = 172))$time, 95)
  limited <- as_design(runs, c("time", "temp"), limits = list(temp = c(0, 181)))
  expect_message(short <- steepest_path(fit_surface(yield ~ ., limited)), "temp")
  expect_equal(short$distance, 0:4 / 2)
  expect_error(steepest_path(fiber_fit()), "mixture")
  expect_error(steepest_path(fit_surface(y ~ ., catalyst, "full")), "second order")
  expect_error(steepest_path(fit, goal_target(1, 2, 3)), "goal_max")
})

test_that("a ridge path has the best point at each distance", {
  design <- design_central_composite(2)
  angles <- seq(0, 2 * pi, length.out = 1e5)
  fits <- list(
    exact_surface(design, A + B / 3 - A^2 + A * B - 2 * B^2), exact_surface(design, A + 2 * B^2),
    exact_surface(design, A * B)
  )
  for (fit in fits) {
    path <- steepest_path(fit, distances = c(0.1, 2))
    expect_equal(sqrt(path$A^2 + path$B^2), path$distance)
    circle <- cbind(cos(angles), sin(angles))
    best <- vapply(path$distance, function(r) max(predict(fit, r * circle)), 1)
    expect_equal(path$predicted, best, tolerance = 1e-7)
  }
})

test_that("the ridge of the helicopter study is the published one", {
  skip_if_not_installed("rsm")
  runs <- data.frame(lapply(rsm::heli, identity))
  levels <- stats::setNames(rep(list(c(-1, 1)), 4), paste0("x", 1:4))
  fit <- fit_surface(ave ~ ., as_design(runs, levels), "quadratic")
  point <- steepest_path(fit, distances = 1)[names(levels)]
  expect_equal(round(unlist(point, use.names = FALSE), 3), c(-0.351, 0.538, 0.312, -0.7))
  # The published response is for the first block.
  expect_equal(predict(fit, cbind(point, block = 1)), 382.675, tolerance = 1e-5, ignore_attr = TRUE)
})
