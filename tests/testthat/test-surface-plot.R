test_that("a contour plot shows the fit at the held values", {
  fit <- sulfur_fit()
  plot <- autoplot(
    fit, type = "contour", factors = c("flow", "pressure"), hold = list(temperature = 355)
  )
  grid <- data.frame(flow = plot$data$x, pressure = plot$data$y, temperature = 355)
  expect_equal(plot$data$value, predict(fit, grid))
  expect_equal(plot$labels$subtitle, "Held: temperature = 355")
  expect_equal(autoplot(fit, hold = list(flow = 130))$labels$y, "pressure")
  expect_error(autoplot(fit, factors = c("flow", "speed")), "\"speed\"")
})

test_that("effect plots show t against its limit", {
  fit <- fit_surface(activity ~ ., enzyme, model = "interactions")
  pareto <- autoplot(fit, type = "pareto")
  expect_equal(as.character(pareto$data$term[1:2]), c("x1", "x4"))
  expect_equal(pareto$data$size[1], 22 / 2.625)
  expect_equal(ggplot2::layer_data(pareto, 2)$xintercept, stats::qt(0.975, 5))
  expect_equal(autoplot(fit, type = "half_normal")$data$score[1], stats::qnorm(0.5 + 14.5 / 30))
})

test_that("main effects and interactions run through the cell means", {
  fit <- fit_surface(y ~ ., catalyst, model = "full")
  main <- autoplot(fit, type = "main_effects", factors = "time")$data
  expect_close(range(main$value), tapply(catalyst$y, catalyst$time, mean))
  lines <- autoplot(fit, type = "interactions", factors = c("catalyst", "time"))$data
  expect_close(lines$value[c(1, 21, 22, 42)], tapply(catalyst$y, catalyst[c(1, 3)], mean))
})

test_that("effects with long names can be told apart", {
  design <- design_factorial(c("Column temperature (C)", "Column temperature ramp", "pressure"))
  design$y <- sin(1:8)
  fit <- fit_surface(y ~ ., design, model = "interactions")
  labels <- ggplot2::layer_scales(autoplot(fit, type = "pareto"))$y$get_labels()
  expect_length(unique(labels), 6)
  expect_error(autoplot(fit, type = "contour", hold = design[1, 3:4]), "not held")
})
