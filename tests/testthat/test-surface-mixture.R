test_that("the yarn study gives Scheffe's quadratic, with R2 about the mean", {
  fit <- fiber_fit()
  expect_equal(unname(coef(fit)), c(11.7, 9.4, 16.4, 19, 11.4, -9.6))
  expect_equal(c(sigma(fit)^2, df.residual(fit)), c(0.72889, 9), tolerance = 1e-5)
  slack <- lm(elongation ~ poly(polyethylene, polystyrene, degree = 2, raw = TRUE), fiber_blends)
  expect_equal(glance(fit)$r.squared, summary(slack)$r.squared)
  expect_equal(glance(fit)$statistic, summary(slack)$fstatistic[[1]])
  scheffe <- lm(elongation ~ 0 + .^2, fiber_blends)
  expect_equal(vcov(fit), vcov(scheffe))
  expect_equal(model.matrix(fit)[, ], model.matrix(scheffe)[, ])
  expect_equal(coef(fit_surface(elongation ~ 0 + .^2, fiber_blends)), coef(fit))
  expect_equal(is.na(tidy(fit)$p.value), rep(c(TRUE, FALSE), each = 3))
  expect_equal(anova(fit)["Linear blending", "df"], 2)
  best <- find_optimum(fit, goal_max())
  expect_equal(unname(best$settings), c(0.29386, 0, 0.70614), tolerance = 1e-5)
  expect_equal(round(best$predicted[[1]], 2), 17.38)
})

test_that("cubic models fit a constrained region", {
  runs <- bounded_blends()
  fit <- fit_surface(y ~ ., runs, "special-cubic")
  published <- c(4.4259, 3.5181, 1.2367, 6.9004, 8.9528, 5.3135, 25.5460)
  expect_equal(round(unname(coef(fit)), 4), published)
  expect_equal(round(sigma(fit), 4), 0.2374)
  expect_true(all(c("x1", "x2", "x3") %in% names(coef(reduce_terms(fit, 1e-9)))))
  lattice <- transform(subset(expand.grid(a = 0:4, b = 0:4) / 4, a + b <= 1), c = 1 - a - b)
  lattice$y <- sin(1:15)
  full <- y ~ 0 + a * b * c + I(a * b * (a - b)) + I(a * c * (a - c)) + I(b * c * (b - c))
  expect_equal(fitted(fit_surface(y ~ ., lattice, "cubic")), fitted(lm(full, lattice)))
})

test_that("rounded recipes are scaled to their total, and wrong ones refused", {
  percent <- fiber_blends
  percent[1:3] <- 100 * percent[1:3] * rep_len(c(1.0001, 1, 0.9999), 15)
  fit <- fiber_fit(percent)
  expect_equal(fit$mixture$total, 100)
  expect_equal(coef(fit), coef(fiber_fit()))
  expect_equal(unname(coef(fit, "natural")), unname(coef(fit)) / rep(c(100, 1e4), each = 3))
  expect_equal(predict(fit, rep(33.33, 3)), predict(fiber_fit(), rep(1 / 3, 3)))
  expect_equal(sum(find_optimum(fit, goal_max())$settings), 100)
  expect_error(predict(fit, c(50, 60, 0)), "add up to 100")
  percent$polyethylene[7] <- 5
  expect_error(fiber_fit(percent), "row 7", class = "cuvette_error_mixture")
  expect_null(fit_surface(elongation ~ ., percent, mixture = FALSE)$mixture)
  expect_error(fit_surface(y ~ 0 + time, catalyst), "intercept")
})

test_that("process factors are told from components, and crossed with them", {
  runs <- merge(bounded_blends()[1:3], expand.grid(heat = c(150, 180), salt = c(0.01, 0.02)))
  runs$y <- with(runs, 3 * x1 + 8 * x1 * x2 + (heat - 165) / 15 * (x3 - x2)) + sin(1:48) / 100
  fit <- fit_surface(y ~ ., runs, "quadratic")
  expect_equal(fit$mixture$components, c("x1", "x2", "x3"))
  written <- y ~ 0 + (x1 + x2 + x3)^2 + (x1 + x2 + x3):(heat + salt) + heat:salt
  coded <- transform(runs, heat = (heat - 165) / 15, salt = (salt - 0.015) / 0.005)
  expect_equal(sort(coef(fit)), sort(coef(lm(written, coded))))
  expect_length(coef(fit_surface(y ~ (x1 + x2 + x3) * heat, runs)), 6)
})

test_that("an optimum is a recipe, whatever is held, bounded or left out", {
  runs <- bounded_blends()
  fit <- fit_surface(y ~ ., runs, "special-cubic")
  best <- function(...) find_optimum(fit, goal_max(), ...)$settings
  along <- function(x1) predict(fit, c(x1, 0.6 - x1, 0.4))
  x1 <- optimize(along, c(0, 0.5), maximum = TRUE, tol = 1e-9)$maximum
  expect_equal(unname(best(hold = list(x3 = 0.4))), c(x1, 0.6 - x1, 0.4), tolerance = 1e-6)
  expect_equal(sum(best(constraints = list(~ 5 * x1 + x2 <= 2)) * c(5, 1, 0)), 2)
  expect_equal(sum(suppressWarnings(best(region = "box"))), 1)
  expect_error(best(hold = list(x1 = 0.7, x2 = 0.5)), class = "cuvette_error_region")
  slack <- find_optimum(fit_surface(y ~ x1 + x2, runs), goal_max())
  expect_equal(slack$settings, c(x1 = 0.8, x2 = 0.1))
})

test_that("ternary and trace plots keep to the recipes that were covered", {
  fit <- fit_surface(y ~ ., bounded_blends(), "special-cubic")
  grid <- autoplot(fit)$data
  triangle <- list(lower = c(x1 = 0, x2 = 0.1, x3 = 0.05), size = 0.85)
  recipes <- ternary_amounts(grid$x, grid$y, triangle)
  expect_equal(grid$value, predict(fit, recipes))
  expect_equal(max(recipes[, "x3"]), 0.5, tolerance = 1e-3)
  trace <- autoplot(fit, "trace", hold = list(x1 = 0.4, x2 = 0.4))$data
  own <- trace[trace$component == "x1", ]
  rest <- 0.6 - own$change
  expect_equal(own$value, predict(fit, cbind(x1 = 1 - rest, x2 = rest * 2 / 3, x3 = rest / 3)))
  expect_error(autoplot(fit, "trace", hold = list(x1 = 0.8, x2 = 0.4)), "add up to 1.2")
  expect_plots(find_optimum(fit, goal_max(6, 6.5)))
})
