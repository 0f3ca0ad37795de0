# Worked examples from the lecture notes of Durmus Ozdemir (Izmir Institute of Technology) and the
# coursework of Roman Slavik (University of Pardubice). The reference values were recomputed in
# base R 4.2 and have ten digits.

expect_example <- function(example, values, tolerance = 1e-8) {
  expect_stored("latent-examples.csv", example, values, tolerance)
}

by_cell <- function(values, prefix) {
  prefixed(prefix, values, paste0(row(values), col(values)))
}

# The two components are signed so that the `positive` variables load positively.
pca_values <- function(fit, positive) {
  signs <- sign(c(fit$loadings[positive[1], 1], fit$loadings[positive[2], 2]))
  axes <- lapply(1:2, function(a) {
    c(
      prefixed(paste0("loading_pc", a, "_"), signs[a] * fit$loadings[, a], rownames(fit$loadings)),
      prefixed(paste0("score_pc", a, "_"), signs[a] * fit$scores[, a])
    )
  })
  c(
    prefixed("eigenvalue_", fit$variance), prefixed("percent_", 100 * fit$eigenvalues$share),
    prefixed("cumulative_percent_", 100 * fit$eigenvalues$cumulative), unlist(axes)
  )
}

test_that("the wines and the olive oils have their components, by both methods", {
  means <- tapply(wines$nonflavanoid_phenols, wines$region, mean)
  for (method in c("svd", "nipals")) {
    expect_example("wine", c(
      pca_values(fit_pca(wines[-1], 13, method, scale = TRUE), c("flavanoids", "hue")),
      prefixed("mean_nonflavanoid_phenols_region_", means)
    ), 1e-7)
    oils <- fit_pca(olive_oils[-1], method = method, scale = TRUE)
    expect_example("olive_oil", pca_values(oils, c("oleic", "oleic")), 1e-7)
  }
})

test_that("shares are of the total variance, whatever the number of components", {
  expect_equal(fit_pca(wines[-1], scale = TRUE)$eigenvalues$share[1], 0.4718870645)
})

test_that("the trace of NIPALS is the iteration done by hand", {
  x <- cbind(1:3, c(1, 2, 0), c(6, 4, 2))
  fit <- fit_pca(x, 1, scale = TRUE, trace = TRUE)
  p <- fit$trace$loadings
  t <- fit$trace$scores
  steps <- lapply(1:8, function(i) {
    c(prefixed(paste0("step", i, "_p"), p[i, ]), prefixed(paste0("step", i, "_t"), t[i, ]))
  })
  sign <- sign(fit$loadings[1])
  expect_example("nipals", c(
    unlist(steps), by_cell(scale(x) - outer(t[8, ], p[8, ]), "step8_e_"),
    step2_p1_before_normalizing = sum(scale(x)[, 1] * t[1, ]) / sum(t[1, ]^2),
    prefixed("criterion_step_", fit$trace$change),
    prefixed("converged_p", sign * fit$loadings), prefixed("converged_t", sign * fit$scores),
    converged_eigenvalue = fit$variance, converged_percent = 100 * fit$eigenvalues$share
  ))
})

test_that("a ratio above Wold's limit rejects its own component", {
  table <- wold_table(press = c(NA, 3.5, 3.45), rss = c(NA, 10, 3.4, 3.39))
  expect_example("wold", c(prefixed("ratio_", table$ratio), components = wold_ncomp(table$ratio)))
})

test_that("one component gives back a missing element", {
  loadings <- c(0.541, 0.423, 0.514, 0.514)
  x <- outer(c(-1.34, -0.735, 2.076), loadings)
  x[2, 2] <- NA
  fit <- fit_pca(x, 1, center = FALSE)
  expect_example("missing_value", c(
    by_cell(tcrossprod(fit$scores, fit$loadings), "a_"),
    estimate = fit$imputed$estimate,
    loading_sum_of_squares = (fit$scores[1] / -1.34)^2
  ))
})

test_that("a communality is the sum of a variable's squared loadings", {
  loadings <- cbind(c(0.012, 0.458, -0.352, 0.987), c(0.926, -0.238, 0.872, -0.115))
  unit <- t(preprocess(t(loadings), prep_normalize("length")))
  expect_example("communality", c(
    prefixed("sum_sq_p", (loadings[1, ] / unit[1, ])^2),
    prefixed("as_given_h_", communalities(loadings)),
    prefixed("unit_length_h_", communalities(unit)),
    best_variable = which.max(communalities(loadings))
  ))
})

test_that("canonical correlations of 0.83 and 0.5 give the group correlation", {
  axes <- stats::poly(1:30, 6)
  r <- c(0.83, 0.5)
  fit <- fit_cca(axes[, 1:4], axes[, 1:2] %*% diag(r) + axes[, 5:6] %*% diag(sqrt(1 - r^2)))
  expect_equal(fit$correlations, r)
  expect_example("canonical", c(group_r = fit$group_correlation, group_r2 = 1 - fit$tests$wilks[1]))
})
