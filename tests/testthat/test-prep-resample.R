test_that("resampling is linear on any axis, and never extrapolates", {
  axis <- c(10, 9, 7, 4, 0.3)
  x <- matrix(c(1:5, 5, 1, NA, 3, 9), 2, byrow = TRUE, dimnames = list(NULL, axis))
  to <- c(0.1 + 0.2, 2, 4, 8, 9, 10)
  expected <- rbind(approx(axis, x[1, ], to)$y, replace(approx(axis, x[2, ], to)$y, 4, NA))
  expect_equal(preprocess(x, prep_resample(to)), `colnames<-`(expected, c(0.3, to[-1])))
  expect_close(preprocess(x[, 5:1], prep_resample(rev(to))), expected[, 6:1])
  expect_error(preprocess(x, prep_resample(c(5, 10.001))), "extrapolate.*10.001")
  expect_error(prep_resample(c(1, 3, 2)), "rise or fall")
})

test_that("a chain that starts by resampling takes any axis that covers its own", {
  line <- function(axis) `colnames<-`(outer(1:6, axis) + (1:6)^2, axis)
  step <- prep_resample(c(12, 15, 18))
  fit <- fit_pls(line(10:20), 1:6, ncomp = 2, prep = step)
  other <- line(seq(25, 11, -3.5))
  expect_equal(predict(fit, other), fitted(fit))
  expect_equal(predict(fit, data.frame(lot = "a", other)), fitted(fit))
  expect_equal(predict(fit, unname(line(10:20))), fitted(fit))
  expect_equal(preprocess(line(10:20), step, other), line(c(12, 15, 18)))
  expect_error(predict(fit, line(13:30)), "extrapolate")
  expect_error(preprocess(line(10:20), list(prep_snv(), step), other), "lacks")
})

test_that("rounding, units and direction do not move the edges of bins", {
  for (axis in list(1:12, (1:12) / 10, 1000 + (1:12) / 3)) {
    expect_close(preprocess(setNames(1:12, axis), prep_bin(4)), c(2, 5, 8, 11))
    on_edges <- setNames(1:9, axis[1:9])
    expect_close(preprocess(on_edges, prep_bin(4)), c(1.5, 3.5, 5.5, 8))
    expect_close(preprocess(rev(on_edges), prep_bin(4)), c(8, 5.5, 3.5, 1.5))
  }
})

test_that("bins of an uneven axis have equal widths, and none is empty", {
  x <- c("0" = 1, "1" = 2, "2" = 6, "10" = 7)
  expect_equal(preprocess(x, prep_bin(2)), cbind("1" = 3, "10" = 7))
  expect_error(preprocess(x, prep_bin(3)), "1 of the 3")
})

test_that("positions are named to twelve digits", {
  x <- c(0, 1, -1, 0.1 + 0.2, 1e5, 999.9999999999999, -447.484259, 4000 / 3, 1e-7, 3e15, 10.05)
  expect_equal(axis_names_cpp(x), sprintf("%.12g", x))
})
