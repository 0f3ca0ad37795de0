test_that("the step gives the scores of fit_pca(), for new rows too", {
  fit <- fit_pca(meat[1:100, ], 4, prep = prep_snv())
  new <- meat$spectra[101:105, ]
  new[2, 5] <- NA
  new[3, ] <- NA
  steps <- list(prep_scale(), prep_pca(4))
  scores <- preprocess(meat[1:100, ], steps, newdata = new)
  expect_close(scores, predict(fit_pca(meat[1:100, ], 4, scale = TRUE), new))
  expect_equal(is.na(scores[, "PC1"]), 1:5 == 3, ignore_attr = TRUE)
  expect_close(preprocess(meat[1:100, ], list(prep_snv(), prep_pca(4))), fit$scores)
})

test_that("all components and PLS give least squares, also in a fold of lower rank", {
  data <- linear_data()
  x <- cbind(data$x, once = c(1, rep(0, 19)))
  fit <- fit_pls(x, data$z, 4, prep = prep_pca(4))
  expect_close(fitted(fit), fitted(stats::lm(data$z ~ x)))
  held_out <- expect_no_warning(cross_validate(fit, folds = folds_loo()))$predictions
  without <- stats::lm(data$z[-1] ~ data$x[-1, ])
  expect_close(held_out$predicted[held_out$row == 1], sum(coef(without) * c(1, data$x[1, ])))
  expect_warning(preprocess(data$x, prep_pca(5)), class = "cuvette_warning_rank")
  expect_error(prep_pca(0), class = "cuvette_error_argument")
})
