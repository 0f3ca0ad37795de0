test_that("the corrosion study is tested in two strata", {
  fit <- corrosion_fit()
  table <- anova(fit, by = "term")
  terms <- table[c("temperature", "coating", "temperature:coating"), ]
  expect_equal(terms$f, c(2.755, 11.480, 4.376), tolerance = 1e-4)
  expect_equal(terms$error_df, c(3, 9, 9), tolerance = 1e-5)
  expect_equal(signif(terms$p, 3), c(0.209, 0.00198, 0.0241))
  expect_equal(fit$variances, c(whole_plot = 1172.167, residual = 124.542), tolerance = 1e-5)
  classical <- summary(aov(resistance ~ temperature * coating + Error(factor(heat)), corrosion))
  expect_equal(table$ss, unlist(lapply(classical, function(part) part[[1]]$`Sum Sq`)),
    tolerance = 1e-6, ignore_attr = TRUE
  )
  expect_output(print(fit), "6 whole plots.*\n.*Significant at 5%: coating, temperature:coating")
  expect_equal(anova(update(fit)), table)
  expect_equal(signif(anova(update(fit, whole_plot = FALSE), "term")$p[2:4], 1), c(0.003, 0.4, 0.9))
})

test_that("unequal plots give the tests and the likelihood of lmerTest 3.1.3", {
  runs <- corrosion
  runs$resistance[c(2, 11, 24)] <- NA
  expect_warning(fit <- corrosion_fit(runs), class = "cuvette_warning_failed_runs")
  terms <- anova(fit)[c("temperature", "coating", "temperature:coating"), ]
  expect_equal(terms$error_df, c(2.996796, 6.078087, 6.063581), tolerance = 1e-5)
  expect_equal(terms$f, c(3.302475, 9.177249, 4.825279), tolerance = 1e-5)
  expect_equal(terms$p, c(0.174691, 0.01130432, 0.03774458), tolerance = 1e-5)
  expect_equal(unname(fit$variances), c(1025.31021, 121.51109), tolerance = 1e-5)
  expect_equal(as.numeric(logLik(fit)), -81.4788539)
})

test_that("estimates, intervals and residuals are those of generalized least squares", {
  runs <- corrosion[-c(2, 11), ]
  fit <- corrosion_fit(runs)
  x <- unname(model.matrix(fit)[, ])
  v <- fit$variances[[1]] * outer(runs$heat, runs$heat, "==") + diag(fit$variances[[2]], 22)
  covariance <- solve(crossprod(x, solve(v, x)))
  expect_equal(unname(vcov(fit)), covariance)
  expect_equal(unname(coef(fit)), drop(covariance %*% crossprod(x, solve(v, runs$resistance))))
  p <- solve(v) - solve(v, x) %*% covariance %*% t(solve(v, x))
  free <- diag(p) > 1e-10
  standardized <- drop(p %*% runs$resistance)[free] / sqrt(diag(p)[free])
  expect_equal(unname(rstandard(fit))[free], standardized)
  # A new bar has the variance of a run and half that again, from mean squares on 3 and 9 df.
  parts <- c(4813.208 / 4, 124.5417 * 3 / 4)
  half <- sqrt(1.5 * sum(parts)) * qt(0.975, sum(parts)^2 / sum(parts^2 / c(3, 9)))
  found <- predict(corrosion_fit(), corrosion[1, ], interval = "prediction")
  expect_equal(found$upr - found$fit, half, tolerance = 1e-5)
})

test_that("an unreplicated split plot has one Lenth error for each stratum", {
  fit <- fit_surface(y ~ ., plasma_runs(), "full", whole_plot = plot)
  expect_equal(fit$lenth$pse, c(whole_plot = 4.95, subplot = 0.43125))
  table <- tidy(fit)[-1, ]
  expect_setequal(table$term[table$p.value < 0.05], c("D", "A:D", "E", "A:E"))
  effects <- autoplot(fit, "half_normal")$data
  expect_equal(as.vector(table(effects$stratum)), c(15, 16))
  expect_setequal(effects$term[effects$size > effects$limit], c("D", "A:D", "E", "A:E"))
  expect_named(coef(reduce_terms(fit)), c("(Intercept)", "A", "D", "E", "A:D", "A:E"))
  expect_equal(as.numeric(logLik(fit)), Inf)
})

test_that("a stratum without an error leaves the other to be tested", {
  fit <- corrosion_fit(corrosion[1:12, ])
  expect_equal(fit$error$method, "none")
  fit <- update(fit, . ~ temperature + coating)
  plain <- anova(lm(resistance ~ temperature + coating, corrosion[1:12, ]))
  expect_equal(anova(fit)[c("temperature", "coating"), "p"], c(NA, plain["coating", "Pr(>F)"]))
  expect_output(print(fit), "between plots cannot be\\s+tested")
})

test_that("plots are found by their column, lie within blocks, and are validated whole", {
  runs <- transform(corrosion, block = rep(1:2, each = 12), whole_plot = temperature)
  fit <- fit_surface(resistance ~ block + temperature * coating, runs)
  expect_equal(anova(fit)["temperature", "error_df"], 2, tolerance = 1e-5)
  expect_equal(fit$data$groups, corrosion$heat)
  expect_error(corrosion_fit(transform(corrosion, heat = 1:24)), "marks 24 for 24 runs")
  expect_error(corrosion_fit(transform(corrosion, heat = replace(heat, 5, NA))), "run 5")
  expect_error(fit_surface(resistance ~ coating, corrosion, whole_plot = oven), "oven")
})
