test_that("a surface answers as lm() does", {
  fit <- sulfur_fit()
  runs <- data.frame(coded(sulfur_design()), y = sulfur$sulfur)
  plain <- lm(y ~ .^2 + I(temperature^2) + I(flow^2) + I(pressure^2), runs)
  methods <- list(rstandard, rstudent, cooks.distance, hatvalues, AIC, BIC, deviance, df.residual)
  for (method in methods) {
    expect_equal(method(fit), method(plain))
  }
  expect_equal(model.matrix(fit), model.matrix(plain), ignore_attr = TRUE)
  expect_equal(model.frame(fit), sulfur[c(4, 1:3)], ignore_attr = "row.names")
  expect_equal(drop1(fit)$p[4:6], tail(drop1(plain, test = "F")$`Pr(>F)`, 3))
  small <- update(fit, . ~ temperature + flow)
  expect_equal(anova(small, fit)$p, anova(lm(y ~ temperature + flow, runs), plain)$`Pr(>F)`)
  expect_error(anova(small, update(fit, . ~ pressure)), "contains")
  logs <- update(plain, log(y) ~ .)
  expect_equal(c(logLik(update(fit, transform = "log"))), c(logLik(logs)) - sum(log(runs$y)))
})

test_that("a blunder is named by its deleted residual", {
  design <- design_box_behnken(3, 3, randomize = FALSE)
  design$y <- design$A + sin(1:15) + 60 * (design$run == 14)
  fit <- fit_surface(y ~ ., design, "quadratic")
  expect_lt(augment(fit)$.std_resid[14], sqrt(5))
  expect_gt(augment(fit)$.deleted_resid[14], 30)
  expect_output(print(fit), "Check run 14")
  expect_equal(autoplot(fit, "influence")$data$value, unname(c(rstudent(fit), cooks.distance(fit))))
  by_factor <- autoplot(fit, "residuals_by_factor", factors = "B", residuals = "deleted")
  expect_equal(by_factor$data$value, unname(rstudent(fit)))
})

test_that("Box-Cox finds the published power of the poisons data, with its interval", {
  skip_if_not_installed("boot")
  power <- box_cox(fit_surface(time ~ poison + treat, boot::poisons))
  expect_equal(unname(c(power$lambda, power$interval)), c(-0.75, -1.138, -0.357), tolerance = 1e-3)
  expect_output(print(power), "transform = \"inverse\"")
  expect_plots(power)
  inverse <- fit_surface(time ~ poison * treat, boot::poisons, transform = power$suggested)
  expect_equal(round(anova(inverse, "term")$f[2:4], 2), c(72.63, 28.34, 1.09))
  expect_error(box_cox(fit_surface(time - 1 ~ poison, boot::poisons)), "above 0")
})

test_that("aliases that the model lacks are named", {
  design <- design_fractional(6, runs = 16)
  design$y <- 3 * design$C * design$E + sin(design$std_order)
  fit <- fit_surface(y ~ . + A:B, design)
  expect_match(tidy(fit)$aliases[8], "C:E")
  expect_output(print(fit), "A:B with C:E")
  expect_equal(tidy(fit_surface(y ~ A * B, design))$aliases[4], tidy(fit)$aliases[8])
  expect_null(tidy(fit_surface(y ~ ., design))$aliases)
})

test_that("several responses are fitted, each to its own runs", {
  runs <- tire_tread
  runs$hardness[3] <- NA
  expect_warning(fits <- fit_surface(cbind(abrasion, h = hardness) ~ ., runs, "quadratic"), "run 3")
  expect_equal(coef(fits)[, "abrasion"], coef(tire_fits()$abrasion))
  expect_equal(glance(fits)[1:2], data.frame(response = c("abrasion", "h"), nobs = c(20L, 19L)))
  expect_equal(which(is.na(residuals(fits)[, "h"])), c("3" = 3))
  expect_equal(predict(fits, runs[1:2, ])[, "h"], predict(fits$h, runs[1:2, ]))
  expect_equal(nrow(tidy(fits)), 20)
  expect_equal(reduce_terms(fits)$h$terms, reduce_terms(fits$h)$terms)
  best <- find_optimum(fits, list(h = goal_range(60, 70), abrasion = goal_max()))
  expect_equal(best$predicted[["h"]], 70, tolerance = 1e-6)
  plain <- as.data.frame(tire_tread)[c("silica", "silane", "abrasion", "modulus")]
  expect_equal(nrow(coef(fit_surface(cbind(abrasion, modulus) ~ ., plain))), 3)
})

test_that("the right run is excluded when an earlier one has failed", {
  runs <- corrosion
  runs$resistance[2] <- NA
  fit <- exclude_samples(suppressWarnings(corrosion_fit(runs)), "11", "scratched")
  expect_equal(coef(fit), coef(corrosion_fit(corrosion[-c(2, 11), ])))
})
