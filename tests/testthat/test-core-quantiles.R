test_that("distances at 0 leave the quantiles of the others alone", {
  values <- stats::qchisq(stats::ppoints(12), 3)
  plain <- distance_quantiles(values, 1:12)
  for (center in list(0, 1e-33, 1e-9, numeric(4), rep(1e-32, 20))) {
    groups <- c(1:12, rep(13, length(center)))
    expect_equal(distance_quantiles(c(values, center), groups), plain)
  }
  expect_equal(distance_quantiles(numeric(5), 1:5, 1e-20), rep(1e-20, length(stored_levels)))
})

test_that("a minority of far outliers is not taken for the usual distance", {
  values <- stats::qchisq(stats::ppoints(12), 3)
  for (far in list(1e12 * 1:5, 1e30, 1e74, Inf)) {
    all <- c(values, far)
    expect_equal(distance_quantiles(all, seq_along(all)), distance_quantiles(values, 1:12))
  }
})

test_that("a model of a design with center points flags settings far outside it", {
  corners <- expand.grid(a = c(-1, 1), b = c(-1, 1), c = c(-1, 1))
  center <- function(n) data.frame(a = numeric(n), b = 0, c = 0)
  designs <- list(
    expand.grid(a = -1:1, b = -1:1, c = -1:1), rbind(corners, center(3)),
    rbind(corners, center(10)), 0.1 * rbind(corners, center(1)) + 0.7
  )
  for (x in designs) {
    middle <- colMeans(x)
    new <- t(middle + outer(unlist(x[1, ]) - middle, c(0, 0.9, 10)))
    y <- rowSums(x) + sin(seq_len(nrow(x))) / 100
    for (fit in list(fit_pca(x, 3), fit_pcr(x, y, 3))) {
      expect_equal(augment(fit, new)$.extrapolation, c(FALSE, FALSE, TRUE))
    }
  }
})
