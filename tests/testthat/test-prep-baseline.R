peaks_on <- function(axis, rows = 19) {
  x <- outer(1:rows, axis, function(i, w) i * exp(-((w - 40) / 3)^2) + sin(w / 30 + i) + 100)
  `colnames<-`(x + withr::with_seed(1, 0.01 * random_matrix(rows, length(axis))), axis)
}

uneven <- cumsum(rep(c(1, 1, 2), 20))
steps <- list(prep_baseline("hull"), prep_baseline("polynomial"), prep_baseline(lambda = 1000))

test_that("the hull touches both ends and never climbs a peak", {
  expect_close(preprocess(c(5, 4, 9, 2, 1), prep_baseline("hull")), c(0, 0, 6, 0, 0))
  x <- peaks_on(uneven)
  corrected <- preprocess(x, prep_baseline("hull"))
  expect_gte(min(corrected), 0)
  expect_true(all(corrected[, c(1, 60)] == 0))
  slopes <- diff(t(x - corrected)) / diff(uneven)
  expect_gte(min(diff(slopes)), -1e-10)
  expect_lt(max(corrected[, 2:59][t(diff(slopes)) > 1e-9]), 1e-12)
})

test_that("the polynomial is that of repeated fits by lm()", {
  x <- peaks_on(uneven)
  for (iterations in c(1, 20)) {
    clipped <- t(x)
    for (i in seq_len(iterations)) {
      baseline <- fitted(lm(clipped ~ poly(uneven, 3)))
      clipped <- pmin(clipped, baseline)
    }
    step <- prep_baseline("polynomial", 3, iterations = iterations)
    for_each_simd_level(function() expect_close(preprocess(x, step), x - t(baseline)))
  }
})

test_that("asymmetric least squares solves its defining equation", {
  x <- peaks_on(seq(2, 120, 2))
  penalty <- 500 * crossprod(diff(diag(60), differences = 2))
  for_each_simd_level(function() {
    corrected <- preprocess(x, prep_baseline(lambda = 500, asymmetry = 0.02))
    expect_close(ifelse(corrected > 0, 0.02, 0.98) * corrected, (x - corrected) %*% penalty, 1e-6)
  })
})

test_that("no method minds a straight background, the direction of the axis or other rows", {
  x <- peaks_on(uneven)
  for (step in steps) {
    expected <- preprocess(x, step)
    expect_equal(preprocess(x[, 60:1], step), expected[, 60:1])
    expect_equal(preprocess(x + rep(3 * uneven, each = 19), step), expected)
    expect_identical(preprocess(x[18, ], step), expected[18, , drop = FALSE])
  }
})

test_that("missing cells are skipped, and too few points are refused", {
  x <- peaks_on(uneven, 3)
  gaps <- replace(x, cbind(c(2, 2, rep(3, 58)), c(1, 30, 1:58)), NA)
  for (step in steps) {
    expect_warning(corrected <- preprocess(x, step, gaps), "row 3")
    expect_close(corrected[1, ], preprocess(x[1, ], step))
    expect_close(corrected[2, -c(1, 30)], preprocess(x[2, -c(1, 30)], step))
    expect_equal(rowSums(is.na(corrected)), c(0, 2, 60))
    expect_error(preprocess(1:2, step), "have 2")
  }
  expect_error(prep_baseline("als", degree = 3), "degree.*not apply")
  expect_error(prep_baseline(lambda = 0), "lambda")
})
