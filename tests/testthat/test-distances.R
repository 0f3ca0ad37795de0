test_that("each distance equals base R's, at every SIMD level and across block edges", {
  withr::local_seed(1)
  for (shape in list(c(2, 3), c(37, 5), c(700, 3), c(610, 21), c(70, 900))) {
    x <- random_matrix(shape[1], shape[2])
    expected <- list(
      euclidean = dist(x), manhattan = dist(x, "manhattan"), correlation = as.dist(1 - cor(t(x)))
    )
    for_each_simd_level(function() {
      for (method in names(expected)) {
        expect_lt(max(abs(distances(x, method) - expected[[method]])), 1e-10)
      }
    })
  }
})

test_that("the result is a dist with the names of the samples", {
  ours <- distances(USArrests)
  theirs <- dist(USArrests)
  attr(theirs, "call") <- NULL
  expect_equal(ours, theirs)
  expect_equal(distances(~ Murder + Rape, USArrests), distances(USArrests[c(1, 4)]))
  expect_equal(labels(distances(data.frame(sample = c("a", "b"), v = 1:2))), c("a", "b"))
  expect_close(distances(c(0, 1, 4)), c(1, 4, 3))
})

test_that("close points keep their digits under a large offset", {
  withr::local_seed(1)
  x <- random_matrix(400, 40) + 1e9
  expect_close(distances(x), dist(x), 1e-12)
})

test_that("Mahalanobis distances ignore units and survive near collinearity", {
  withr::local_seed(1)
  x <- random_matrix(30, 4)
  expected <- sqrt(mahalanobis(x[-1, ], x[1, ], cov(x)))
  expect_close(distances(x, "mahalanobis")[1:29], expected)
  mixed <- cbind(1e-9 * x[, 1], 1e7 * x[, 2], x[, 3], x[, 3] + 1e-6 * x[, 4])
  expect_close(distances(mixed, "mahalanobis")[1:29], expected)
  expect_warning(constant <- distances(cbind(x, k = 2), "mahalanobis"), "\"k\"")
  expect_close(constant[1:29], expected)
  expect_error(distances(cbind(x, x[, 1] + x[, 2]), "mahalanobis"), "span only 4")
  expect_error(distances(x[1:5, ], "mahalanobis"), "prep_pca", class = "cuvette_error_size")
})

test_that("variables are compared by correlation unless told otherwise", {
  x <- as.matrix(wines[-1])
  expect_equal(as.matrix(distances(x, of = "variables")), 1 - cor(x))
  expect_close(distances(x, "euclidean", of = "variables", scale = TRUE), dist(t(scale(x))))
  expect_warning(found <- distances(cbind(x, k = 1), of = "variables"), "\"k\"")
  expect_equal(labels(found), colnames(x))
  expect_error(distances(x[, 1], of = "variables"), "2 columns")
})

test_that("bad input is named", {
  expect_error(distances(blood, "cosine"), "`method` must be one of")
  expect_error(distances(wines), "region")
  expect_error(distances(cbind(a = c(1, NA, 3))), "row 2")
  expect_error(distances(rbind(1:3, 2, 3:1), "correlation"), "row 2.*do not vary")
  expect_error(distances(cbind(a = c(1, 1e200), b = 1)), "row 2, column \"a\"")
  expect_error(distances(blood * 1e-170), "change its units")
  expect_error(distances(dist(blood)), "already holds distances")
  withr::local_options(cuvette.memory = 1e9)
  expect_error(distances(seq_len(1e5)), "40 GB.*single", class = "cuvette_error_memory")
})
