test_that("the fault is laid on the spectrum or on the reference value", {
  faulty <- meat
  faulty$fat[c(20, 160)] <- faulty$fat[c(20, 160)] + 20
  faulty$spectra[c(30, 170), 40:42] <- faulty$spectra[c(30, 170), 40:42] + 0.02
  fit <- fit_pls(fat ~ spectra, faulty[1:150, ], ncomp = 8, prep = prep_snv())
  expect_equal(augment(fit)$.fault[c(20, 30, 1)], c("reference", "spectrum", "none"))
  fit <- exclude_samples(fit, c(20, 30), "faulty")
  expect_equal(augment(fit, faulty[c(160, 170, 151), ])$.fault, c("reference", "spectrum", "none"))
  expect_null(augment(fit, faulty$spectra[151:153, ])$.fault)
})

test_that("excluding equals fitting without, and every exclusion stays on the record", {
  fitter <- function(data) fit_pls(fat ~ spectra, data, prep = prep_msc(), seed = 3)
  fit <- fitter(meat)
  once <- exclude_samples(fit, c(5, 9), c("spilled", "mistyped"))
  twice <- exclude_samples(once, 10, "moldy")
  expect_equal(predict(twice, meat), predict(fitter(meat[-c(5, 9, 10), ]), meat))
  expect_equal(twice$excluded$sample, c("5", "9", "10"))
  expect_equal(twice$excluded$reason, c("spilled", "mistyped", "moldy"))
  expect_equal(twice$excluded$observed, meat$fat[c(5, 9, 10)])
  expect_equal(strip_data(update(twice, protein ~ .))$excluded, twice$excluded)
  expect_null(update(twice, data = meat)$excluded)
  expect_match(headline(twice), "Excluded: 3 samples", all = FALSE)
  expect_error(exclude_samples(once, 9, "again"), "Already excluded")
})

test_that("a name takes all its replicates, and given folds follow their rows", {
  named <- replace(meat[1:60, ], "sample", rep(paste0("s", 1:30), each = 2))
  fit <- fit_pls(fat ~ spectra, named, folds = rep(1:3, each = 20))
  fewer <- exclude_samples(fit, "s2", "wet")
  expect_equal(c(nobs(fewer), fewer$replicates$count), c(58, 29))
  expect_equal(fewer$settings$folds$fold, rep(1:3, c(18, 20, 20)))
})

test_that("models without a response, surfaces and lines can lose a sample", {
  pca <- exclude_samples(fit_pca(USArrests, 2), "Alaska", "remote")
  expect_equal(pca$variance, fit_pca(USArrests[-2, ], 2)$variance)
  surface <- function(data) fit_surface(yield ~ ph + catalyst, data, model = "quadratic")
  fewer <- exclude_samples(surface(ph_catalyst), 9, "lost")
  expect_equal(coef(fewer), coef(surface(ph_catalyst[-9, ])))
  line <- exclude_samples(fit_line(dist ~ speed, cars, weights = 1 / cars$speed), 49, "skidded")
  expect_equal(unname(coef(line)), unname(coef(lm(dist ~ speed, cars[-49, ], weights = 1 / speed))))
})

test_that("an exclusion needs known samples, a reason and the data", {
  fit <- fit_pls(Species ~ ., iris, ncomp = 2)
  expect_error(exclude_samples(fit, 1), "reason")
  expect_error(exclude_samples(fit, 1, " "), "reason")
  expect_error(exclude_samples(fit, c(1, 151, -2), "x"), "no samples 151 and -2")
  expect_error(exclude_samples(fit, TRUE, "x"), "each of 150 rows")
  expect_error(exclude_samples(fit, iris$Species == "setosa", "x"), "setosa")
  expect_error(exclude_samples(strip_data(fit), 1, "x"), class = "cuvette_error_stripped")
})

test_that("the terms of a surface are chosen again without the excluded run", {
  runs <- withr::with_seed(1, {
    transform(expand.grid(a = -1:1, b = -1:1, c = -1:1), y = 5 * a + b + rnorm(27, sd = 0.2))
  })
  runs$y[14] <- 40
  selected <- function(data) select_terms(y ~ a + b + c, data)
  reduced <- function(data) reduce_terms(fit_surface(y ~ a + b + c, data, "quadratic"))
  for (fitter in list(selected, reduced)) {
    expect_false("b" %in% names(coef(fitter(runs))))
    fewer <- exclude_samples(fitter(runs), 14, "mistyped")
    expect_true("b" %in% names(coef(fewer)))
    expect_equal(coef(fewer), coef(fitter(runs[-14, ])))
    expect_equal(coef(exclude_samples(fewer, 20, "lost")), coef(fitter(runs[-c(14, 20), ])))
    expect_equal(reduce_terms(fewer, 0.01)$excluded, fewer$excluded)
    expect_output(print(fewer), "Excluded: 1 sample")
  }
})

test_that("blocks, whole plots, groups and weights follow the rows that are left", {
  runs <- expand.grid(time = 1:3, heat = c(100, 150), block = 1:3)
  runs <- withr::with_seed(1, transform(runs, y = time * heat / 50 + rnorm(18), z = rnorm(18)))
  blocked <- function(data) fit_surface(cbind(y, z) ~ block + time * heat, data)
  expect_equal(coef(exclude_samples(blocked(runs), 1:6, "cold")), coef(blocked(runs[-(1:6), ])))
  split <- function(rows) {
    oven <- rep(1:6, each = 3)[rows]
    fit_surface(y ~ time * heat, runs[rows, ], whole_plot = oven, groups = runs$block[rows])
  }
  fewer <- exclude_samples(split(1:18), 2, "lost")
  expect_equal(tidy(fewer), tidy(split(-2)))
  expect_equal(fewer$replicates$count, 3)
  line <- exclude_samples(fit_line(dist ~ speed, cars, weights = 1:50), 3, "skidded")
  expect_equal(update(line)[c("coefficients", "excluded")], line[c("coefficients", "excluded")])
  expect_output(print(line), "Excluded: 1 sample")
})

test_that("both tables of a canonical correlation lose the sample", {
  fewer <- exclude_samples(fit_cca(mtcars[1:3], mtcars[4:6]), "Valiant", "worn")
  expect_equal(coef(fewer), coef(fit_cca(mtcars[-6, 1:3], mtcars[-6, 4:6])))
})

test_that("a number that could be a name or a position is refused", {
  fit <- fit_pls(fat ~ spectra, meat[seq(2, 100, 2), ], ncomp = 3)
  expect_error(exclude_samples(fit, 10, "typo"), "row 10 is sample \"20\"")
  expect_equal(exclude_samples(fit, "10", "typo")$excluded$observed, meat$fat[10])
  expect_equal(exclude_samples(fit, 1:50 == 10, "typo")$excluded$observed, meat$fat[20])
})
