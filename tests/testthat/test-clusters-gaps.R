gappy_wines <- function() {
  x <- scale(as.matrix(wines[-1]))
  replace(x, withr::with_seed(1, sample(length(x), 30)), NA)
}

test_that("distances with gaps are those of dist() and of pairwise correlations", {
  x <- gappy_wines()
  pairwise <- function(x) stats::as.dist(1 - stats::cor(x, use = "pairwise.complete.obs"))
  for_each_simd_level(function() {
    expect_close(distances(x), stats::dist(x))
    expect_close(distances(x, "manhattan"), stats::dist(x, "manhattan"))
    expect_close(distances(x, "correlation"), pairwise(t(x)))
    expect_close(distances(x, of = "variables"), pairwise(x))
  })
})

test_that("a table with gaps is clustered, described and plotted", {
  x <- gappy_wines()
  fit <- fit_clusters(x, k = 3)
  expect_close(as.hclust(fit)$height, stats::hclust(stats::dist(x), "ward.D2")$height)
  expect_equal(predict(strip_data(fit), x), fit$cluster)
  expect_equal(unname(predict(fit, NA * x[1:2, ])), rep(NA_integer_, 2))
  expect_close(coef(fit)[, 2], colMeans(x[fit$cluster == 2, ], na.rm = TRUE))
  expect_false(anyNA(augment(fit)) || anyNA(augment(fit, x)) || anyNA(tidy(fit, "clusters")))
  expect_plots(fit)
})

test_that("gaps that leave a distance unknown are named", {
  x <- rbind(a = c(1, NA, 2), b = c(NA, 3, NA), c = 1:3, d = 3:1)
  expect_error(fit_clusters(x), "\"a\" and \"b\"", class = "cuvette_error_missing")
  expect_error(fit_clusters(gappy_wines(), distance = "mahalanobis"), "need every cell")
  square <- as.matrix(stats::dist(1:5))
  expect_error(fit_clusters(replace(square, c(2, 6), NA)), "holds distances")
})
