test_that("predictions and support vectors equal e1071's", {
  skip_if_not_installed("e1071")
  withr::local_seed(1)
  d <- curved_data(150)
  new <- random_matrix(30, 4)
  for (values in list(c(1, 0.1, 0.25), c(100, 0.01, 0.02), c(0.05, 0.5, 2), c(10, 0, 0.5))) {
    fit <- fit_svr(d$x, d$y, values[1], values[2], values[3])
    peer <- e1071::svm(
      d$x, d$y,
      cost = values[1], epsilon = values[2], gamma = values[3], tolerance = 1e-7
    )
    # LIBSVM keeps its kernel in single precision.
    expect_close(predict(fit, new), predict(peer, new), 1e-5)
    expect_equal(fit$support, peer$index)
  }
})

test_that("the KKT conditions hold at every SIMD level, however ill-conditioned the kernel", {
  withr::local_seed(2)
  d <- curved_data(83, 2)
  # Copies with another response make the kernel singular.
  x <- d$x[c(1:83, 1:20), ]
  y <- c(d$y, d$y[1:20] + stats::rnorm(20))
  grid <- expand.grid(cost = c(1e-3, 1, 1e3, 1e6), epsilon = c(0, 0.2), gamma = c(1e-4, 0.3, 1e3))
  for_each_simd_level(function() {
    violations <- apply(grid, 1, function(values) {
      fit <- fit_svr(x, y, values[[1]], values[[2]], values[[3]])
      kkt_violation(scale(x), drop(scale(y)), fit)
    })
    expect_lt(max(violations), 1e-6)
  })
})

test_that("a large problem is solved by parts, with any cache and any thread count", {
  withr::local_seed(3)
  d <- curved_data(1203)
  y <- drop(scale(d$y))
  for (values in list(c(3, 0.05, 2), c(1e4, 0.1, 0.02), c(0.01, 0.1, 0.2))) {
    values <- as.list(stats::setNames(values, svr_settings))
    fit <- solve_svr(d$x, y, values)
    expect_lt(kkt_violation(d$x, y, fit, values), 1e-3)
    expect_identical(withr::with_options(list(cuvette.threads = 1), solve_svr(d$x, y, values)), fit)
    small_cache <- solve_svr(d$x, y, values, cache_bytes = 3e6)
    expect_lt(kkt_violation(d$x, y, small_cache, values), 1e-3)
  }
})

test_that("the documented fields give the prediction", {
  d <- linear_data()
  fit <- fit_svr(d$x, d$z, 5, 0.1, 0.3, scale = FALSE)
  kernel <- exp(-0.3 * colSums((t(d$x[fit$support, ]) - c(0.1, 0.2, 1))^2))
  expected <- mean(d$z) + stats::sd(d$z) * (fit$bias + sum(fit$beta * kernel))
  expect_close(predict(fit, cbind(a = 0.1, b = 0.2, c = 1)), expected)
  expect_null(fit[["search"]])
})

test_that("a tube that holds every sample gives a constant, with a warning", {
  d <- linear_data()
  expect_warning(fit <- fit_svr(d$x, d$y, 1, 5, 1), class = "cuvette_warning_constant")
  expect_close(fitted(fit), rep(mean(range(d$y)), 20))
  expect_output(print(summary(fit)), "is a constant")
  expect_false(any(augment(fit, d$x)$.extrapolation))
  expect_plots(fit)
})

test_that("two samples, one predictor and a large offset are fitted", {
  expect_close(fitted(fit_svr(cbind(a = 1:2), c(3, 5), 100, 0, 1)), c(3, 5))
  d <- linear_data()
  fit <- function(x) fitted(fit_svr(x, d$z, 10, 0.1, 0.5, scale = FALSE))
  expect_close(fit(d$x + 1e6), fit(d$x), 1e-7)
})

test_that("bad settings are named", {
  d <- linear_data()
  expect_error(fit_svr(d$x, d$y, cost = 0), "cost")
  expect_error(fit_svr(d$x, d$y, cost = 1e9), "cost")
  expect_error(fit_svr(d$x, d$y, epsilon = -1), "epsilon")
  expect_error(fit_svr(d$x, d$y, gamma = c(1, 2)), "gamma")
  expect_error(fit_svr(d$x, d$y, search = list()), "swarm")
  expect_error(fit_svr(d$x, d$y, metric = "r2"), "metric")
  expect_error(fit_svr(d$x, cbind(u = d$y, v = d$z)), "one response")
  expect_error(fit_svr(0 * d$x, d$y, scale = FALSE), class = "cuvette_error_constant")
})

test_that("a sample beyond the data is flagged when support vectors are few", {
  x <- seq(0, 10, length.out = 200)
  fit <- fit_svr(x, 2 * x, cost = 100, epsilon = 0.1, gamma = 0.01)
  expect_equal(augment(fit, c(5.1, 12))$.extrapolation, c(FALSE, TRUE))
})

test_that("a linear kernel gives the solution of e1071, in any units and at any size", {
  skip_if_not_installed("e1071")
  withr::local_seed(1)
  for (n in c(60, 1300)) {
    x <- 5 + 3 * random_matrix(n, 4)
    y <- drop(scale(x %*% 1:4 + stats::rt(n, 3)))
    fit <- fit_svr(x, y, 0.2, 0.1, kernel = "linear", scale = FALSE)
    peer <- e1071::svm(x, y, kernel = "linear", cost = 0.2, scale = FALSE, tolerance = 1e-6)
    expect_lt(max(abs(fitted(fit) - fitted(peer))), if (n == 60) 1e-4 else 5e-3)
    expect_equal(fit$slopes, colSums(fit$beta * fit$support_vectors), ignore_attr = TRUE)
  }
})

test_that("a linear kernel is tuned, resists a wrong value, and has slopes in the user's units", {
  withr::local_seed(2)
  x <- cbind(a = 1000 * stats::runif(60), b = stats::runif(60))
  y <- replace(drop(2 + x %*% c(0.01, -3)) + stats::rnorm(60, sd = 0.05), 7, 40)
  fit <- suppressWarnings(fit_svr(x, y, kernel = "linear", metric = "mae"))
  expect_equal(coef(fit) / c(2, 0.01, -3), c(1, 1, 1), tolerance = 0.05, ignore_attr = TRUE)
  expect_equal(drop(cbind(1, x) %*% coef(fit)), fitted(fit))
  expect_named(fit$search, c("cost", "epsilon", "score", "iteration", "particle"))
  expect_error(fit_svr(x, y, gamma = 1, kernel = "linear"), class = "cuvette_error_unused")
  expect_error(fit_svr(x, y, search = swarm(gamma = 1:2), kernel = "linear"), "gamma")
})
