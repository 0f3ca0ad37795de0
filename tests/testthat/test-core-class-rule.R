# The printed balanced accuracy of PLS-DA, that on new samples, and that of the highest output.
class_scores <- function(sizes, spread = 0, step = 0, p = 40, times = 5) {
  k <- length(sizes)
  rowMeans(replicate(times, {
    centers <- spread * random_matrix(k, p) + step * seq_len(k)
    draw <- function(classes) centers[classes, ] + random_matrix(length(classes), p)
    classes <- factor(rep(seq_len(k), sizes))
    fit <- suppressWarnings(fit_pls(draw(classes), classes))
    truth <- gl(k, 1, 60 * k)
    new <- draw(truth)
    suppressWarnings(c(
      printed = glance(fit)$cv_balanced_accuracy, new = mean(predict(fit, new) == truth),
      highest = mean(max.col(predict(fit, new, type = "scores")) == as.integer(truth))
    ))
  }))
}

test_that("many small classes show no skill in noise, and lose nothing to the plain rule", {
  withr::local_seed(1)
  expect_lt(class_scores(rep(5, 10))[["printed"]], 0.22)
  found <- class_scores(rep(4, 20), spread = 0.6)
  expect_gt(found[["new"]], found[["highest"]] - 0.02)
  expect_lt(found[["printed"]], found[["new"]] + 0.05)
})

test_that("small classes between others are found, and their printed accuracy is honest", {
  withr::local_seed(2)
  found <- class_scores(rep(6, 6), step = 0.6)
  expect_gt(found[["new"]], found[["highest"]] + 0.3)
  expect_lt(found[["printed"]], found[["new"]] + 0.1)
})

test_that("a class that lies in one group is still learned, and is named as not validated", {
  withr::local_seed(3)
  classes <- gl(3, 20)
  x <- random_matrix(60, 10) + 3 * as.integer(classes)
  for (groups in list(c(1:40, rep(41, 20)), classes)) {
    expect_warning(fit <- fit_pls(x, classes, 2, groups = groups), "held out at once")
    expect_equal(unname(fitted(fit)), classes)
    expect_equal(summary(fit)$held_out_classes$sensitivity[3], 0)
  }
})
