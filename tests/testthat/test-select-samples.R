kennard_stone_by_hand <- function(d, n) {
  d <- as.matrix(d)
  chosen <- sort(as.vector(arrayInd(which.max(d), dim(d))))
  while (length(chosen) < n) {
    chosen <- c(chosen, unname(which.max(apply(d[, chosen], 1, min))))
  }
  chosen
}

test_that("the Kennard-Stone rule is followed for every distance, and from a dist", {
  withr::local_seed(1)
  for (x in list(random_matrix(150, 3), random_matrix(80, 30))) {
    for (distance in names(metric_codes)) {
      d <- distances(x, distance)
      expected <- kennard_stone_by_hand(d, 12)
      expect_equal(select_samples(x, 12, distance = distance)$selected, expected)
      expect_equal(select_samples(d, 12)$selected, expected)
    }
  }
})

test_that("each sample is tied to the nearest selected one", {
  chosen <- select_samples(USArrests, 5, scale = TRUE)
  d <- as.matrix(dist(scale(USArrests)))[, chosen$selected]
  expect_close(chosen$distance, apply(d, 1, min))
  expect_equal(augment(chosen)$.nearest, colnames(d)[apply(d, 1, which.min)])
  expect_equal(chosen$gap[c(1, 5)], c(max(d[, 1]), max(chosen$distance)))
  expect_equal(sort(c(chosen$selected, chosen$remaining)), 1:50)
  expect_equal(sum(tidy(chosen)$stands_for), 50)
})

test_that("copies of a sample come last, and no row comes twice", {
  expect_equal(select_samples(c(1, 1, 1, 5, 5, 9), 6)$selected, c(1, 6, 4, 2, 3, 5))
  expect_equal(select_samples(matrix(0, 4, 2), 3)$selected, 1:3)
  expect_equal(select_samples(c(3, 1, 9), 1)$selected, 2)
})

test_that("a cluster is represented by its most central sample", {
  x <- c(0, 1, 2, 3, 14, 100, 101, 103)
  expect_equal(select_samples(x, 2, "clusters")$selected, c(4, 7))
  expect_equal(select_samples(x, method = "clusters")$selected, c(4, 7))
  expect_equal(select_samples(dist(x), 2, "clusters")$selected, c(3, 7))
  fit <- fit_clusters(olive_oils[-1], "average", k = 4, scale = TRUE)
  expect_equal(fit$cluster[select_samples(fit)$selected], 1:4)
  expect_equal(cutree(as.hclust(fit), 6)[select_samples(fit, 6)$selected], 1:6)
})

test_that("a selection prints and plots", {
  chosen <- select_samples(~ Murder + Rape, USArrests, n = 4)
  expect_snapshot(summary(chosen))
  expect_plots(chosen)
  expect_plots(select_samples(dist(blood), 1))
  expect_plots(select_samples(c(1, 4, 9, 16), 2))
})

test_that("bad input is named", {
  expect_error(select_samples(blood), "`n` must be a whole number")
  expect_error(select_samples(blood, 7), "at most 6")
  expect_error(select_samples(blood, 2, "random"), "`method` must be one of")
  expect_error(select_samples(fit_clusters(blood), scale = TRUE), "to `fit_clusters")
  expect_error(select_samples(fit_clusters(wines[-1], of = "variables")), "not of samples")
})
