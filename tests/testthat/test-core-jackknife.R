test_that("standard errors are those of pls::jack.test()", {
  skip_if_not_installed("pls")
  x <- unclass(pls::gasoline$NIR)
  table <- tidy(fit_pls(x, pls::gasoline$octane, 3), "jackknife")[-1, ]
  expect_close(table$std.error[c(1, 155)], c(0.167595, 0.150938), 1e-5)
  expect_equal(sum(table$p.value < 0.05), 232)
})

test_that("folds are compared in original units, with their replicates", {
  groups <- rep(1:16, each = 2)
  fit <- fit_pcr(cbind(mpg, qsec) ~ wt + hp, mtcars, 2, scale = TRUE, groups = groups)
  refits <- sapply(1:16, function(g) coef(lm(cbind(mpg, qsec) ~ wt + hp, mtcars[groups != g, ])))
  errors <- sqrt(15 / 16 * rowSums((refits - rowMeans(refits))^2))
  expect_equal(tidy(fit, "jackknife")$std.error, errors)
  limits <- confint(fit, "hp", 0.9)
  expect_equal(dimnames(limits), list(c("mpg:hp", "qsec:hp"), c("5 %", "95 %")))
  expect_equal(limits[, 2], coef(fit)[3, ] + qt(0.95, 15) * errors[c(3, 6)], ignore_attr = TRUE)
})

test_that("what the jackknife cannot do is named", {
  fit <- fit_pls(mpg ~ ., mtcars, 2)
  expect_error(confint(fit, "weight"), "weight")
  expect_error(confint(fit, folds = folds_split()), "each row once")
  expect_error(confint(update(fit, prep = prep_pca(3))), "prep_pca")
  expect_error(confint(fit_lda(Species ~ ., iris)), "PLS, PCR")
})
