test_that("on the variables, it is the LDA of MASS, with any prior", {
  skip_if_not_installed("MASS")
  rows <- iris[c(1:50, 51:70, 101:135), ]
  for (prior in list(c(1, 1, 1) / 3, c(0.7, 0.1, 0.2))) {
    peer <- predict(MASS::lda(Species ~ ., rows, prior = prior), iris)
    ours <- predict(fit_lda(Species ~ ., rows, prior = prior), iris, type = "prob")
    expect_equal(ours, peer$posterior, tolerance = 1e-7, ignore_attr = TRUE)
  }
  peer <- MASS::lda(Species ~ ., rows)
  fit <- fit_lda(Species ~ ., rows, prior = "proportional")
  expect_equal(fit$singular_values, peer$svd, tolerance = 1e-7)
  expect_equal(abs(coef(fit)), abs(peer$scaling), tolerance = 1e-7)
  expect_equal(predict(fit, iris), predict(peer, iris)$class, ignore_attr = TRUE)
})

test_that("on components, it is the rule of PPF, and LDA after prep_pca()", {
  fit <- fit_lda(region ~ ., wines, ncomp = 5, scale = TRUE)
  prob <- predict(fit, type = "prob")
  expect_equal(prob, predict(fit_ppf(region ~ ., wines, ncomp = 5, scale = TRUE), type = "prob"))
  steps <- list(prep_scale(), prep_pca(5))
  by_step <- fit_lda(region ~ ., wines, prep = steps, on = "variables")
  expect_equal(prob, predict(by_step, type = "prob"))
})

test_that("wide data go to components, and are refused on the variables", {
  withr::local_seed(1)
  x <- random_matrix(30, 40)
  y <- rep(c("a", "b"), 15)
  expect_output(print(fit_lda(x, y)), "principal component")
  expect_output(print(fit_lda(x[, 1:10], y)), "on the variables")
  expect_error(fit_lda(x, y, on = "variables"), class = "cuvette_error_singular")
  expect_error(fit_lda(x, y, 3, on = "variables"), class = "cuvette_error_unused")
})

test_that("sums of variables do no harm, and one that parts the classes exactly is used", {
  x <- as.matrix(iris[1:4])
  expected <- predict(fit_lda(x, iris$Species), type = "prob")
  expect_equal(predict(fit_lda(cbind(x, s = rowSums(x)), iris$Species), type = "prob"), expected)
  marked <- fit_lda(cbind(x, mark = iris$Species == "virginica"), iris$Species)
  expect_equal(fitted(marked), iris$Species)
})

test_that("more classes than components are all found", {
  withr::local_seed(2)
  y <- factor(rep(1:6, each = 15))
  x <- cbind(as.integer(y) + stats::rnorm(90, sd = 0.1), 0.1 * random_matrix(90, 3))
  for (fit in list(fit_lda(x, y, ncomp = 1), fit_lda(x[, 1, drop = FALSE], y))) {
    expect_equal(fitted(fit), y)
    expect_equal(ncol(fit$scores), 1)
  }
})

test_that("with many chosen components, new samples are right as often as the model says", {
  withr::local_seed(3)
  y <- factor(rep_len(1:3, 1090))
  # The classes differ in the last of 40 components only.
  x <- random_matrix(1090, 40) * rep(c(rep(9, 38), 0.5, 0.5), each = 1090)
  x[, 39:40] <- x[, 39:40] + 1.5 * diag(3)[y, 1:2]
  new <- x[-(1:90), ]
  excess <- function(fit) {
    prob <- quietly(predict(fit, new, type = "prob"))
    mean(apply(prob, 1, max)) - mean(max.col(prob) == as.integer(y[-(1:90)]))
  }
  for (fitter in list(fit_lda, fit_ppf)) {
    fit <- fitter(x[1:90, ], y[1:90])
    textbook <- fitter(x[1:90, ], y[1:90], fit$ncomp)
    expect_gt(excess(textbook), 0.1)
    expect_lt(abs(excess(fit)), 0.07)
    expect_equal(quietly(predict(fit, new)), quietly(predict(textbook, new)))
    held <- fit$held_out
    right <- mean(max.col(held$values) == as.integer(y[held$rows]))
    expect_lt(abs(mean(apply(held$values, 1, max)) - right), 0.1)
  }
})
