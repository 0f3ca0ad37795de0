spectrum <- function(values, axis) stats::setNames(values, axis)

test_that("derivatives are per unit of the axis, whether it rises, falls or is uneven", {
  uneven <- 1000 + cumsum(c(1, 2, 1, 4, 2, 3, 1, 1))
  for (w in list(seq(1020, 1000, -2), seq(1000, 1020, 2), uneven)) {
    for_each_simd_level(function() {
      first <- preprocess(spectrum(3 * w, w), prep_savgol(5, derivative = 1))
      expect_close(first, rep(3, length(w)))
    })
    third <- preprocess(spectrum(w^3, w), prep_savgol(7, degree = 3, derivative = 3))
    expect_close(third, rep(6, length(w)), 1e-6)
  }
})

test_that("smoothing has the published weights", {
  impulse <- replace(numeric(13), 7, 1)
  expect_close(preprocess(impulse, prep_savgol(5))[5:9], c(-3, 12, 17, 12, -3) / 35)
})

test_that("rounding of an even axis does not reach the derivative", {
  w <- seq(850, 1050, length.out = 100)
  second <- preprocess(spectrum(w^2, round(w, 2)), prep_savgol(5, derivative = 2))
  expect_close(second, rep(2, 100))
  w <- seq(4000, 3000, length.out = 260)
  first <- preprocess(spectrum(3 * w, paste0("wn-", round(w))), prep_savgol(5, derivative = 1))
  expect_close(first, rep(3, 260), 1e-3)
})

test_that("no window reaches across a gap in the axis", {
  filter <- prep_savgol(7, derivative = 1)
  apart <- function(from, to) preprocess(meat, list(prep_window(from, to), filter))
  expect_equal(apart(c(850, 1000), c(900, 1040)), cbind(apart(850, 900), apart(1000, 1040)))
})

test_that("a filter that cannot work says why", {
  expect_error(prep_savgol(4), "odd")
  expect_error(prep_savgol(5, degree = 5), "at most 4")
  expect_error(prep_savgol(5, derivative = 3), "degree")
  expect_error(preprocess(1:4, prep_savgol(5)), "5 points.*4")
  expect_error(preprocess(spectrum(1:5, c(1, 2, 5, 4, 6)), prep_savgol(3)), "turn back at 4")
})

test_that("SNV standardizes each row, with gaps and under a large offset", {
  withr::local_seed(1)
  x <- random_matrix(37, 21)
  x[3, 5] <- NA
  for_each_simd_level(function() expect_close(preprocess(x, prep_snv()), t(scale(t(x)))))
  expect_close(preprocess(x + 1e8, prep_snv()), t(scale(t(x))), 1e-6)
})

test_that("MSC equals a regression on the mean training spectrum", {
  withr::local_seed(2)
  x <- mixture_data(11, 20)$x
  x[2, 4] <- NA
  reference <- colMeans(x, na.rm = TRUE)
  expected <- t(apply(x, 1, function(row) {
    line <- coef(lm(row ~ reference))
    (row - line[1]) / line[2]
  }))
  expect_close(preprocess(x, prep_msc()), expected)
  r <- c(1, 2, 4, 3)
  expect_close(preprocess(rbind(0.5 * r, 1.5 * r), prep_msc(), newdata = 2 * r + 1), r)
  chain <- list(prep_snv(), prep_msc())
  expect_close(preprocess(rbind(0.5 * r, 1.5 * r), chain, newdata = 2 * r + 1), scale(r))
})

test_that("a flat spectrum is an error in training and NA in new data", {
  x <- rbind(c(1, 2, 4, 3), c(0.3, 0.1 + 0.2, 0.3, 0.3), c(2, 3, 7, 4))
  for (step in list(prep_snv(), prep_msc())) {
    expect_error(preprocess(x, step), "row 2")
    expect_warning(new <- preprocess(x[-2, ], step, newdata = x), "row 2")
    expect_equal(is.na(new[, 1]), c(FALSE, TRUE, FALSE))
  }
  expect_error(preprocess(rbind(1:3, 3:1), prep_msc()), "mean spectrum is flat")
})

test_that("a window keeps its ranges in either order, on any spelling of the axis", {
  x <- matrix(1:12, 2, dimnames = list(NULL, paste0("X", seq(910, 900, -2))))
  expect_equal(colnames(preprocess(x, prep_window(906, 902))), c("X906", "X904", "X902"))
  expect_equal(colnames(preprocess(x, prep_window(c(900, 909), c(900, 920)))), c("X910", "X900"))
  expect_equal(colnames(preprocess(unname(x), prep_window(2, 3))), c("2", "3"))
  expect_error(preprocess(x, prep_window(1, 2)), "900 to 910")
  expect_error(prep_window("a", 2), "numbers")
})

test_that("scaling follows its definitions, at any magnitude", {
  x <- linear_data()$x
  centered <- scale(x, scale = FALSE)
  spreads <- list(auto = sd, pareto = function(v) sqrt(sd(v)), range = function(v) diff(range(v)))
  for (method in names(spreads)) {
    expected <- sweep(centered, 2, apply(x, 2, spreads[[method]]), "/")
    for_each_simd_level(function() expect_close(preprocess(x, prep_scale(method)), expected))
  }
  expect_close(preprocess(x * 1e-10, prep_scale()), scale(x))
  x[2, 1] <- NA
  expect_close(preprocess(x, prep_scale()), scale(x))
})

test_that("a column that varies by rounding only is constant", {
  x <- cbind(a = 1:4, k = c(0.3, 0.1 + 0.2, 0.3, 0.3))
  expect_warning(scaled <- preprocess(x, prep_scale()), "\"k\"")
  expect_close(scaled, cbind(scale(1:4), 0))
})

test_that("chains are checked, print as calls, and never run across unlike columns", {
  expect_error(preprocess(1:5, prep_snv), "a step such as")
  expect_output(print(prep_savgol(5)), "prep_savgol(window = 5, degree = 2, derivative = 0)",
    fixed = TRUE
  )
  expect_error(fit_pls(fat ~ spectra + water, meat, prep = prep_snv()), "one spectrum")
  expect_equal(rownames(preprocess(USArrests, prep_scale())), rownames(USArrests))
})

test_that("steps follow an axis that rises, falls, is uneven or has a gap", {
  even <- seq(1000, 1058, 2)
  for (w in list(even, 1e7 / rev(seq(5000, 7900, 100)), even + 40 * (even > 1028))) {
    line <- spectrum(2 + w / 100, w)
    peak <- replace(numeric(30), 8, 1)
    for (order in list(1:30, 30:1)) {
      run <- function(values, step) preprocess(values[order], step)
      expect_close(run(line + peak, prep_baseline("hull")), peak[order], 1e-6)
      expect_lt(max(abs(run(line^2, prep_baseline("polynomial")))), 1e-6)
      expect_lt(max(abs(run(line + peak, prep_baseline()) - peak[order])), 0.01)
      expect_close(run(line, prep_savgol(5, derivative = 1)), rep(0.01, 30), 1e-6)
      expect_close(run(line, prep_absorbance(FALSE)), -log10(line[order]))
      expect_close(run(line, prep_window(w[3] - 0.1, w[20] + 0.1)), line[intersect(order, 3:20)])
      at <- (w[-1] + w[-30])[c(1, 6, 12, 20, 29)] / 2
      expect_close(run(line, prep_resample(at)), 2 + at / 100, 1e-6)
      halves <- tapply(line, w >= mean(range(w)), mean)
      expect_close(sort(run(line, prep_bin(2))), halves)
    }
  }
})
