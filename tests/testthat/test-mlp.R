friedman <- function(n) {
  x <- matrix(runif(10 * n), n)
  y <- 10 * sin(pi * x[, 1] * x[, 2]) + 20 * (x[, 3] - 0.5)^2 + 10 * x[, 4] + 5 * x[, 5]
  list(x = x, y = y + rnorm(n))
}

rmse <- function(a, b) sqrt(mean((a - b)^2))

activations <- list(sigmoid = plogis, tanh = tanh, relu = function(z) pmax(z, 0))

by_hand <- function(layers, x, activation) {
  for (l in seq_along(layers)) {
    x <- cbind(1, x) %*% layers[[l]]
    if (l < length(layers)) x <- activations[[activation]](x)
  }
  x
}

quietly <- function(code) suppressWarnings(code, classes = "cuvette_warning")

test_that("the objective and its gradient are right for each activation, depth and loss", {
  withr::local_seed(1)
  # Two blocks of rows, the second partly padding.
  x <- random_matrix(261, 5)
  cases <- expand.grid(activation = 1:3, depth = 1:3, outputs = c(1, 2, 5), softmax = 0:1 > 0)
  for (case in split(cases, seq_len(nrow(cases)))) {
    hidden <- c(7L, 2L, 4L)[seq_len(case$depth)]
    m <- case$outputs + case$softmax
    sizes <- c(5, hidden, m)
    layers <- Map(function(from, to) random_matrix(from + 1, to) / 2, head(sizes, -1), sizes[-1])
    y <- if (case$softmax) diag(m)[sample(m, 261, TRUE), ] else random_matrix(261, m)
    design <- list(activation = case$activation - 1L, softmax = case$softmax, outputs = m)
    objective <- function(w) mlp_objective_cpp(x, y, w, hidden, 0.3, design, runtime())
    w <- unlist(layers)
    out <- by_hand(layers, x, mlp_activations[case$activation])
    loss <- if (case$softmax) -sum(y * (out - log(rowSums(exp(out))))) else sum((out - y)^2)
    penalty <- 0.3 * sum(unlist(lapply(layers, function(layer) layer[-1, ]^2)))
    slopes <- vapply(seq_along(w), function(k) {
      step <- replace(0 * w, k, 1e-7)
      (objective(w + step)$value - objective(w - step)$value) / 2e-7
    }, 1)
    for_each_simd_level(function() {
      result <- objective(w)
      expect_lt(abs(result$value / ((loss + penalty) / 261) - 1), 1e-12)
      expect_lt(max(abs(result$gradient - slopes)), 1e-6)
    })
  }
})

test_that("predictions are the mean of the stored networks, in the units of y", {
  withr::local_seed(1)
  d <- linear_data(600)
  y <- cbind(u = d$z, v = 1000 * d$x[, "a"]^2)
  for (activation in mlp_activations) {
    fit <- quietly(fit_mlp(d$x, y, c(5, 3), activation, epochs = 60, decay = 0.1, restarts = 3))
    outputs <- lapply(seq_len(ncol(fit$weights)), function(k) {
      by_hand(coef(fit, k), scale(d$x), activation)
    })
    expected <- t(t(Reduce(`+`, outputs) / length(outputs)) * apply(y, 2, sd) + colMeans(y))
    for_each_simd_level(function() expect_close(fitted(fit), expected))
  }
  expect_equal(dimnames(coef(fit)$output), list(c("(Bias)", paste0("H2.", 1:3)), c("u", "v")))
})

test_that("L-BFGS ends at a minimum of the objective on tall, wide and collinear data", {
  withr::local_seed(1)
  for (p in c(10, 90)) {
    d <- mixture_data(40, p)
    fit <- fit_mlp(d$x, d$y, 2, decay = 0.1, restarts = 1)
    at <- mlp_objective_cpp(
      scale(d$x), scale(d$y), fit$weights, 2L, 0.1, mlp_design(fit), runtime()
    )
    expect_equal(at$value, fit$restarts$objective)
    expect_lt(max(abs(at$gradient)), 1e-3)
  }
})

test_that("an epoch of gradient descent is one fixed step down the gradient", {
  d <- linear_data()
  after <- function(epochs) {
    quietly(fit_mlp(d$x, d$y, 3, "sigmoid", "gradient_descent", epochs, 0, 1, seed = 1))
  }
  fit <- after(7)
  at <- mlp_objective_cpp(scale(d$x), scale(d$y), fit$weights, 3L, 0, mlp_design(fit), runtime())
  expect_close(after(8)$weights, fit$weights - 0.02 * at$gradient, 1e-12)
})

test_that("the defaults come within 15% of the noise on Friedman's first problem", {
  withr::local_seed(1)
  train <- friedman(2000)
  test <- friedman(4000)
  fit <- fit_mlp(train$x, train$y)
  expect_gt(fit$decay, 1e-6)
  expect_lt(rmse(predict(fit, test$x), test$y), 1.15)
  # Adam must not be misled by rows that are sorted.
  rows <- order(train$y)
  adam <- fit_mlp(train$x[rows, ], train$y[rows], 20, optimizer = "adam", decay = 0.1, restarts = 2)
  expect_lt(rmse(predict(adam, test$x), test$y), 1.25)
})

test_that("the nested error for fat in meat is at most 0.75", {
  skip_on_cran()
  withr::local_seed(1)
  fit <- quietly(fit_mlp(fat ~ spectra, meat, prep = list(prep_snv(), prep_pca(20))))
  expect_lt(tidy(cross_validate(fit))$rmse, 0.75)
})

test_that("principal scores are Pareto scaled, and other inputs autoscaled", {
  spreads <- function(prep, ...) {
    fit <- fit_mlp(fat ~ spectra, meat, 1, decay = 1, restarts = 1, prep = prep, ...)
    unname(apply(preprocess(meat, prep), 2, sd) * fit$factor)
  }
  scores <- prcomp(meat$spectra)$sdev[1:4]
  expect_equal(spreads(prep_pca(4)), sqrt(scores / mean(scores)))
  expect_equal(spreads(prep_pca(4), scale = FALSE), scores / sqrt(mean(scores^2)))
  expect_equal(spreads(list(prep_pca(4), prep_scale())), rep(1, 4))
  expect_equal(spreads(prep_snv()), rep(1, 100))
})

test_that("a rate too small to learn anything gives a warning", {
  withr::local_seed(1)
  for (optimizer in c("gradient_descent", "adam")) {
    expect_warning(
      fit_mlp(Volume ~ ., trees, 3, optimizer = optimizer, learning_rate = 1e-9, decay = 0),
      class = "cuvette_warning_convergence"
    )
  }
})

test_that("a default network follows a response of any sign and size", {
  withr::local_seed(1)
  d <- linear_data()
  for (factor in c(1, -1, 1e8)) {
    fit <- quietly(fit_mlp(d$x * 1000, d$y * factor))
    expect_lt(rmse(fitted(fit) / factor, d$y), 0.02)
  }
})

test_that("classes get probabilities, and a curved border is found", {
  withr::local_seed(1)
  x <- matrix(runif(1200, -1, 1), ncol = 2)
  y <- factor(ifelse(x[, 1] * x[, 2] > 0, "same", "other"))
  fit <- quietly(fit_mlp(x[1:300, ], y[1:300], folds = folds_random(3)))
  expect_gt(mean(predict(fit, x[-(1:300), ]) == y[-(1:300)]), 0.92)
  scores <- predict(fit, x, type = "scores")
  expect_equal(colnames(scores), levels(y))
  expect_close(rowSums(scores), rep(1, 600))
})

test_that("tuning keeps what is given, and reports an edge", {
  withr::local_seed(1)
  d <- linear_data(60)
  fit <- fit_mlp(d$x, d$z, hidden = c(3, 2))
  expect_equal(fit$hidden, c(3L, 2L))
  expect_equal(unique(fit$search$hidden), "3, 2")
  expect_equal(min(fit$search$score, na.rm = TRUE), 0.75, tolerance = 0.2)
  expect_equal(unique(fit_mlp(d$x, d$z, decay = 0.5)$search$decay), 0.5)
  # With more rows, the last step gains so little that rounding decides whether it is taken.
  few <- linear_data(20)
  expect_warning(fit_mlp(few$x, few$y, hidden = 1), "decay", class = "cuvette_warning_edge")
})

test_that("early stopping keeps the epoch that predicted the held-out rows best", {
  withr::local_seed(1)
  d <- friedman(150)
  fit <- fit_mlp(d$x, d$y, 20,
    decay = 0, restarts = 1, early_stopping = TRUE, patience = 15, folds = folds_time()
  )
  best <- fit$history[which.min(fit$history$held_out), ]
  expect_equal(fit$restarts$epochs, best$epoch)
  expect_equal(max(fit$history$epoch), best$epoch + 15)
  expect_equal(mean(residuals(fit)[121:150]^2) / var(d$y), best$held_out)
  expect_plots(fit)
})

test_that("failed training is never passed off as a model", {
  withr::local_seed(1)
  d <- linear_data()
  for (optimizer in c("gradient_descent", "adam")) {
    expect_error(
      fit_mlp(d$x, d$y * 1e8, 3, optimizer = optimizer, epochs = 50, learning_rate = 1e6),
      class = "cuvette_error_diverged"
    )
  }
  expect_warning(fit_mlp(d$x, d$y, 3, epochs = 3, decay = 0), class = "cuvette_warning_convergence")
  expect_error(fit_mlp(d$x[1:3, ], d$y[1:3], early_stopping = TRUE), "at least 5 samples")
  expect_true(all(is.finite(fitted(quietly(fit_mlp(d$x[1:3, ], d$y[1:3]))))))
  expect_error(quietly(fit_mlp(0 * d$x, d$y)), class = "cuvette_error_constant")
})

test_that("without autoscaling, the common size of the inputs does not matter", {
  d <- linear_data()
  fit <- function(x) fitted(fit_mlp(x, d$z, 2, decay = 1, scale = FALSE, seed = 1))
  expect_close(fit(1e6 * d$x + 1e8), fit(d$x), 1e-4)
})

test_that("one input far outside its range is an extrapolation", {
  withr::local_seed(1)
  x <- matrix(runif(4000), 100)
  fit <- fit_mlp(x, x[, 1] + rnorm(100), 1, decay = 1)
  new <- rbind(rep(0.5, 40), c(2, rep(0.5, 39)))
  expect_equal(augment(fit, new)$.extrapolation, c(FALSE, TRUE))
})

test_that("bad settings are refused", {
  d <- linear_data()
  expect_error(fit_mlp(d$x, d$y, hidden = c(3, 0)), "hidden")
  expect_error(fit_mlp(d$x, d$y, hidden = "3"), "hidden")
  expect_error(fit_mlp(d$x, d$y, learning_rate = 0.1), "L-BFGS")
  expect_error(fit_mlp(d$x, d$y, patience = 5), "early_stopping")
  withr::local_options(cuvette.memory = 1e9)
  expect_error(fit_mlp(d$x, d$y, c(1e5, 1e5), decay = 0), class = "cuvette_error_memory")
})

test_that("the diagram of a large network shows its strongest units", {
  fit <- fit_mlp(fat ~ spectra, meat, c(20, 2), decay = 1, restarts = 1, seed = 1)
  expect_equal(as.vector(table(autoplot(fit, "network")$data$layer)), c(16, 16, 2, 1))
})

test_that("threads that share one network give the same weights", {
  withr::local_seed(1)
  x <- matrix(rnorm(3000 * 10), 3000)
  weights <- lapply(1:3, function(threads) {
    withr::local_options(cuvette.threads = threads)
    withr::local_seed(2)
    fit <- suppressWarnings(fit_mlp(x, sin(x[, 1]), 12, epochs = 30, decay = 0.1, restarts = 3))
    fit$weights
  })
  expect_identical(weights[[2]], weights[[1]])
  expect_identical(weights[[3]], weights[[1]])
})
