test_that("decision values and support vectors are those of e1071", {
  skip_if_not_installed("e1071")
  x <- as.matrix(iris[1:4])
  for (cost in c(0.1, 100)) {
    peer <- e1071::svm(x, iris$Species, cost = cost, gamma = 0.3, scale = FALSE, tolerance = 1e-8)
    expected <- attr(predict(peer, x, decision.values = TRUE), "decision.values")
    fit <- fit_svm(x, iris$Species, cost, 0.3, scale = FALSE)
    ours <- predict(fit, x, type = "decision")
    expect_equal(ours, expected, tolerance = 1e-4, ignore_attr = TRUE)
    expect_equal(colnames(ours), colnames(expected))
  }
})

test_that("probabilities follow from the documented fields", {
  x <- as.matrix(iris[1:4])
  fit <- fit_svm(x, iris$Species, 5, 0.2, scale = FALSE)
  kernel <- exp(-0.2 * unname(as.matrix(stats::dist(x)))[, fit$support]^2)
  values <- sweep(kernel %*% fit$beta, 2, fit$bias, "+")
  expect_equal(predict(fit, type = "decision"), values)
  expect_equal(predict(fit, type = "scores")[, 2], pmin(-values[, 1], values[, 3]))
  odds <- exp(t(t(values) * fit$sigmoid[, "slope"] + fit$sigmoid[, "offset"]))
  against <- cbind(rowSums(1 / odds[, 1:2]), odds[, 1] + 1 / odds[, 3], rowSums(odds[, 2:3]))
  shares <- 1 / (1 + against)
  expect_equal(predict(fit, type = "prob"), shares / rowSums(shares), ignore_attr = TRUE)
})

test_that("a kernel too large to hold gives the same machines", {
  data <- list(x = as.matrix(iris[1:4]), y = iris$Species)
  values <- list(cost = 5, gamma = 0.2)
  model <- function(...) solve_svm(data, values, ...)[c("bias", "sigmoid")]
  expect_equal(model(cache_bytes = 1e4), model(), tolerance = 1e-5)
})

test_that("a ring around a rare class is learned, and noise earns no confidence", {
  withr::local_seed(1)
  ring <- function(sizes) {
    y <- factor(rep(c("core", "ring"), sizes))
    angle <- stats::runif(length(y), 0, 2 * pi)
    x <- 3 * (y == "ring") * cbind(cos(angle), sin(angle)) + 0.6 * random_matrix(length(y), 2)
    list(x = x, y = y)
  }
  old <- ring(c(12, 150))
  new <- ring(c(200, 200))
  fit <- suppressWarnings(fit_svm(old$x, old$y))
  expect_gt(mean(suppressWarnings(predict(fit, new$x)) == new$y), 0.93)
  noise <- fit_svm(random_matrix(200, 30), rep(1:2, 100), 100, 1 / 30)
  prob <- predict(noise, random_matrix(200, 30), type = "prob")
  expect_lt(mean(abs(prob - 0.5)), 0.1)
})

test_that("a search that would be ignored is refused", {
  expect_error(fit_svm(Species ~ ., iris, 1, 1, swarm()), class = "cuvette_error_unused")
  expect_error(fit_svm(Species ~ ., iris, search = swarm(epsilon = 1:2)), "epsilon")
})

test_that("probabilities among many classes are about as high as the share that is right", {
  withr::local_seed(2)
  y <- rep(1:20, each = 12)
  means <- random_matrix(20, 20)[y, ]
  fit <- fit_svm(means + random_matrix(240, 20), y, 3, 0.02)
  prob <- predict(fit, means + random_matrix(240, 20), type = "prob")
  expect_lt(abs(mean(apply(prob, 1, max)) - mean(max.col(prob) == y)), 0.12)
})
