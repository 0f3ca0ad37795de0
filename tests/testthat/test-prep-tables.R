areas <- function(n = 40, p = 25) {
  x <- exp(random_matrix(n, p) * 0.3 + rep(rnorm(p, 8, 2), each = n))
  `colnames<-`(x, paste0("peak_", letters[seq_len(p)]))
}

test_that("a logarithm keeps gaps, and takes a zero for half the lowest training value", {
  x <- cbind(a = c(0, 2, 40, NA), b = c(1, 10, 100, 1000), c = 0)
  expect_equal(preprocess(x, prep_log()), log(cbind(a = c(1, 2, 40, NA), b = x[, 2], c = 0.5)))
  expect_equal(c(preprocess(x, prep_log(10), c(a = 10, b = 0, c = 1))), c(1, log10(0.5), 0))
  expect_error(preprocess(x - 1, prep_log()), "negative")
  expect_warning(new <- preprocess(x, prep_log(), rbind(1:3, -1:1)), "row 2")
  expect_equal(unname(new), rbind(log(1:3), NA))
})

test_that("cells are filled from the training rows alone", {
  x <- cbind(a = c(1, 2, 9, NA), b = c(NA, 5, 7, 8))
  new <- rbind(c(NA, 100), c(100, NA), NA)
  expect_equal(unname(preprocess(x, prep_impute(), new)), rbind(c(2, 100), c(100, 7), NA))
  expect_equal(c(preprocess(x, prep_impute("minimum"), new[1:2, ])), c(1, 100, 100, 5))
})

test_that("components fill correlated variables better than medians do", {
  withr::local_seed(1)
  whole <- scale_columns(random_matrix(80, 2) %*% random_matrix(2, 12), 10^(1:12 / 3)) + rnorm(960)
  x <- replace(whole, sample(960, 60), NA)
  error <- function(method) sqrt(mean((preprocess(x, prep_impute(method)) - whole)^2))
  expect_lt(error("pca"), error("median") / 5)
})

test_that("the quotient undoes dilution where the sum is misled by one large peak", {
  withr::local_seed(1)
  profile <- areas(1)[rep(1, 12), ]
  profile[1:4, 1] <- 50 * sum(profile[1, ])
  x <- profile * runif(12, 0.2, 5)
  x[2, 3] <- NA
  x[5, 4] <- 0
  normalized <- preprocess(x, prep_normalize("quotient"))
  expect_equal(normalized[, 2], rep(normalized[[1, 2]], 12))
  expect_equal(unname(c(normalized[2, 3], normalized[5, 4])), c(NA, 0))
  expect_error(preprocess(rbind(x, 0), prep_normalize("quotient")), "row 13")
})

test_that("gaps and zeros survive until they are filled, in every kind of model", {
  withr::local_seed(1)
  x <- areas()
  y <- log(x[, 1] / x[, 2]) + rnorm(40, sd = 0.05)
  x[cbind(1:20, 3:22)] <- c(0, NA)
  for (size in c("quotient", "sum")) {
    steps <- list(prep_normalize(size), prep_log(), prep_impute(), prep_scale("pareto"))
    expect_true(all(is.finite(preprocess(x, steps))))
    for (fitter in list(fit_pls, fit_pcr, fit_gp)) {
      fit <- fitter(x, y, prep = steps)
      expect_false(fit$settings$gaps)
      expect_false(anyNA(predict(fit, x, interval = "prediction")))
      expect_false(anyNA(augment(strip_data(fit), x)))
    }
  }
  expect_false(anyNA(cross_validate(fit, folds = 3)$predictions))
  expect_error(update(fit, prep = prep_log()), "prep_impute")
  expect_error(fit_gp(x, y, prep = prep_choice(prep_impute(), prep_log())), "missing values")
  expect_s3_class(fit_gp(x, y, prep = prep_choice(prep_impute(), prep_impute("pca"))), "cuvette_gp")
})

test_that("centering leaves the spread", {
  expect_equal(preprocess(trees, prep_scale("center")), scale(trees, scale = FALSE)[, ])
})
