# Quick versions of the studies in inst/bench/rates.R.

relative_noise <- function(n, p = 20) {
  data <- mixture_data(n, p)
  data$y <- (25 * data$y - 4) * (1 + 0.1 * stats::rnorm(n))
  data
}

coverage <- function(fitter, n, times) {
  rowMeans(vapply(seq_len(times), function(seed) {
    withr::local_seed(seed)
    old <- relative_noise(n)
    new <- relative_noise(300)
    bounds <- suppressWarnings(predict(fitter(old$x, old$y), new$x, interval = "prediction"))
    inside <- bounds$lwr <= new$y & new$y <= bounds$upr
    c(all = mean(inside), top = mean(inside[rank(bounds$fit) > 240]))
  }, numeric(2)))
}

test_that("intervals of tuned models cover, also where the noise is largest", {
  skip_on_cran()
  cases <- list(
    coverage(fit_pls, 15, 100), coverage(fit_pls, 100, 40), coverage(fit_svr, 20, 60),
    coverage(function(x, y) fit_mlp(x, y, 2, restarts = 1), 30, 30)
  )
  for (rates in cases) {
    expect_true(rates[["all"]] > 0.925 && rates[["all"]] < 0.975)
    expect_gt(rates[["top"]], 0.89)
  }
})

test_that("Q flags 1% of good samples and catches an impurity, with few samples in triplicate", {
  rates <- sapply(1:20, function(seed) {
    withr::local_seed(seed)
    data <- mixture_data(315, 200)
    rows <- rep(1:15, each = 3)
    x <- data$x[rows, ] + 0.002 * random_matrix(45, 200)
    fit <- fit_pca(x, if (seed %% 2) 4 else 10, groups = if (seed > 10) rows)
    good <- augment(fit, data$x[-(1:15), ])
    impurity <- replace(numeric(200), 150:152, sqrt(median(good$.q)))
    spoiled <- augment(fit, shift_columns(data$x[-(1:15), ], impurity))
    c(mean(good$.extrapolation), mean(good$.outlier), mean(spoiled$.outlier))
  })
  expect_true(all(rowMeans(rates)[1:2] < 0.03))
  expect_gt(mean(rates[3, ]), 0.9)
})

test_that("the limits hold on real spectra", {
  rates <- sapply(1:20, function(seed) {
    rows <- withr::with_seed(seed, sample(193, 50))
    colMeans(augment(fit_pca(meat[rows, ], 5, prep = prep_snv()), meat[-rows, ])[flag_columns])
  })
  expect_true(all(rowMeans(rates) > 0.002 & rowMeans(rates) < 0.03))
})

test_that("an outlier among the training samples does not hide the next", {
  withr::local_seed(1)
  x <- mixture_data(61, 100)$x
  x[1, 20] <- x[1, 20] + 0.5
  x[61, 70] <- x[61, 70] + 0.2
  expect_true(augment(fit_pca(x[1:60, ], 4), x[61, ])$.outlier)
})

test_that("a content near zero gets no negative limit that its prediction does not have", {
  withr::local_seed(2)
  data <- mixture_data(400)
  y <- pmax(0.01, 10 * (data$y - 0.2)^3 + 0.1 * rnorm(400))
  bounds <- predict(fit_pls(data$x[1:200, ], y[1:200]), data$x[-(1:200), ], interval = "prediction")
  expect_true(all(bounds$lwr >= pmin(0, bounds$fit)))
})

test_that("transmittance given for absorbance is not answered in silence", {
  fit <- fit_svr(fat ~ spectra, meat[1:150, ], 100, 0.02, 0.001, prep = prep_snv())
  transmitted <- 10^-meat$spectra[151, ]
  expect_warning(bounds <- predict(fit, transmitted, interval = "prediction"), "cannot be trusted")
  expect_gt(bounds$upr - bounds$lwr, 20)
  linear <- fit_pls(fat ~ spectra, meat[1:150, ], prep = prep_snv())
  expect_warning(predict(linear, transmitted), "cannot be trusted")
  expect_no_warning(predict(linear, meat[151:193, ], interval = "prediction"))
})

test_that("a classifier of noise is not sure of itself", {
  sureness <- sapply(1:10, function(seed) {
    withr::local_seed(seed)
    fit <- suppressWarnings(fit_pls(random_matrix(40, 100), gl(2, 20), 3))
    mean(apply(predict(fit, random_matrix(100, 100), type = "prob"), 1, max))
  })
  expect_lt(mean(sureness), 0.65)
})

test_that("plain predictions warn of a drifted batch and of a lost sample, but not of good ones", {
  withr::local_seed(11)
  data <- mixture_data(400, 40)
  fit <- fit_pls(data$x[1:100, ], data$y[1:100], 4)
  new <- data$x[101:400, ]
  expect_no_warning(predict(fit, new))
  size <- sqrt(augment(fit, new)$.q_limit[1] / 40)
  ripple <- rep(size * c(-1, 1), each = 300, times = 20)
  expect_warning(predict(fit, new + ripple), "most of these samples")
  expect_warning(predict(fit, new[1, ] + 5 * size * c(-1, 1)), "far outside")
})
