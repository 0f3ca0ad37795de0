two_sets <- function(n = 60, p = 5, q = 3) {
  x <- random_matrix(n, p)
  list(x = x, y = x %*% random_matrix(p, q) + 2 * random_matrix(n, q))
}

test_that("correlations and coefficients are those of cancor(), on random and tied data", {
  withr::local_seed(1)
  for (sets in list(two_sets(), two_sets(40, 2, 6), lapply(two_sets(), round), two_sets(9, 1, 1))) {
    fit <- fit_cca(sets$x, sets$y)
    reference <- stats::cancor(sets$x, sets$y)
    pairs <- seq_along(reference$cor)
    root <- sqrt(nrow(sets$x) - 1)
    expect_close(fit$correlations, reference$cor)
    expect_same_axes(coef(fit)$x, root * reference$xcoef[, pairs])
    expect_same_axes(coef(fit)$y, root * reference$ycoef[, pairs])
    expect_close(stats::cor(fit$x_scores, fit$y_scores), diag(reference$cor, length(pairs)))
    expect_close(fit$x_loadings, stats::cor(sets$x, fit$x_scores))
    expect_close(fit$y_loadings, stats::cor(sets$y, fit$y_scores))
    expect_close(fitted(fit), fit$x_scores)
  }
})

test_that("the first test is that of manova(), and the last is an exact F test", {
  withr::local_seed(2)
  sets <- two_sets()
  fit <- fit_cca(sets$x, sets$y)
  wilks <- summary(stats::manova(sets$y ~ sets$x), test = "Wilks")$stats[1, -1]
  expect_close(unlist(fit$tests[1, 3:7]), wilks)
  expect_close(fit$group_correlation^2, 1 - wilks[[1]])
  r2 <- fit$correlations[3]^2
  expect_close(unlist(fit$tests[3, 4:6]), c(r2 / (1 - r2) * 54 / 3, 3, 54))
})

test_that("a formula, steps and another order give the same pairs", {
  x <- wines[c("ash", "hue", "proline", "alcohol")]
  y <- wines[c("flavanoids", "magnesium")]
  fit <- fit_cca(x, y)
  by_formula <- fit_cca(cbind(magnesium, flavanoids) ~ hue + ash + alcohol + proline, wines[21:1, ])
  expect_close(predict(by_formula, wines), fit$x_scores)
  stepped <- fit_cca(x, y, prep = prep_pca(2))
  expect_close(predict(stepped, wines), fit_cca(preprocess(x, prep_pca(2)), y)$x_scores)
  doubled <- fit_cca(cbind(x, twice = 2 * x$ash), y)
  expect_equal(doubled$tests, fit$tests)
  expect_warning(constant <- fit_cca(x, cbind(y, k = 1)), "\"k\"")
  expect_equal(constant$tests, fit$tests)
  expect_snapshot(summary(fit))
})

test_that("uncorrelated sets have correlations of zero", {
  axes <- stats::poly(1:12, 4)
  fit <- fit_cca(axes[, 1:2], axes[, 3:4])
  expect_close(fit$correlations, c(0, 0))
  expect_close(stats::cov(fit$y_scores), diag(2))
})

test_that("a perfect correlation from too many variables is refused", {
  wide <- outer(1:8, 1:9, function(a, b) sin(a * b))
  refused <- function(...) expect_error(fit_cca(...), "ridge", class = "cuvette_error_singular")
  refused(wide, 1:8)
  refused(wide[, 1:4], wide[, 5:8])
  refused(wide[rep(1:8, 5), ], rep(1:8, 5))
  refused(wide, 1:8, ridge = c(0, 1))
  expect_lt(fit_cca(wide, 1:8, ridge = c(1, 0))$correlations, 0.95)
  expect_error(fit_cca(wide, 1:8, ridge = -1), class = "cuvette_error_argument")
})

test_that("a ridge is added to the diagonals of the correlation matrices", {
  withr::local_seed(3)
  sets <- two_sets(20, 70, 3)
  for (scale in c(TRUE, FALSE)) {
    measure <- if (scale) stats::cor else stats::cov
    fit <- fit_cca(sets$x, sets$y, ridge = c(0.5, 0.1), scale = scale)
    cross <- measure(sets$x, sets$y)
    both <- solve(measure(sets$y) + diag(0.1, 3), t(cross)) %*%
      solve(measure(sets$x) + diag(0.5, 70), cross)
    expect_close(fit$correlations^2, eigen(both)$values)
  }
  expect_close(apply(fit$x_scores, 2, stats::sd), rep(1, 3))
  expect_null(fit[["tests"]])
  expect_equal(nrow(summary(fit)$variables), 24)
  expect_plots(fit)
})

test_that("a shared variable and a constant set are reported", {
  expect_warning(fit_cca(state.x77[, 1:3], state.x77[, 3:5]), "share a variable")
  expect_error(fit_cca(state.x77, rep(1, 50)), "No column of `y` varies")
})

test_that("correlations keep their digits as variables become collinear", {
  withr::local_seed(1)
  x <- matrix(rnorm(200), 50)
  y <- x[, 3:4] + rnorm(100)
  for (gap in 10^-(1:6)) {
    near <- cbind(x[, 1:3], x[, 1] + gap * x[, 4])
    expect_equal(fit_cca(near, y)$correlations, cancor(x, y)$cor, tolerance = 1e-9)
  }
})
