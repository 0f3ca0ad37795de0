test_that("a new sample joins the cluster of its nearest neighbor, by the fit's distance", {
  withr::local_seed(1)
  x <- random_matrix(600, 20)
  new <- random_matrix(110, 20)
  both <- rbind(new, x)
  between <- list(
    euclidean = as.matrix(dist(both)), manhattan = as.matrix(dist(both, "manhattan")),
    correlation = 1 - cor(t(both)), mahalanobis = as.matrix(dist(both %*% solve(chol(cov(x)))))
  )
  for (distance in names(between)) {
    fit <- fit_clusters(x, "complete", distance, k = 8)
    nearest <- apply(between[[distance]][1:110, -(1:110)], 1, which.min)
    expect_equal(predict(fit, new), fit$cluster[nearest])
    expect_equal(predict(strip_data(fit), x), fit$cluster)
  }
})

test_that("rings with one centroid are told apart", {
  ring <- function(radius, angle) radius * cbind(cos(angle), sin(angle))
  fit <- fit_clusters(rbind(ring(1, 1:60 / 10), ring(4, 1:60 / 10)), "single", k = 2)
  expect_equal(predict(fit, ring(c(3.8, 1.2), c(2.05, 4))), c(2, 1))
})

test_that("lone and distant samples are flagged", {
  withr::local_seed(1)
  x <- rbind(blob_data(2, 40)$x, 50)
  fit <- fit_clusters(x, k = 3)
  expect_true(augment(fit)$.outlier[81])
  expect_lt(sum(augment(fit)$.outlier), 5)
  flags <- augment(fit, rbind(c(12, 0, 0, 0), c(12, 0, 9, 0)))
  expect_equal(flags$.outlier, c(FALSE, TRUE))
  expect_equal(flags$.extrapolation, c(FALSE, TRUE))
  from_distances <- fit_clusters(dist(x), k = 3)
  expect_equal(which(augment(from_distances)$.outlier), 81)
  expect_error(predict(from_distances, x), "came from distances")
})
