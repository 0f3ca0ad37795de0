summed_squares <- function(formula, table) {
  rowSums(sapply(summary(stats::aov(formula, table)), `[[`, "Sum Sq"))
}

test_that("the candies give the reference values", {
  candies <- package_data("candies", "HDANOVA")
  fit <- fit_asca(assessment ~ candy * assessor, candies, seed = 1)
  expect_close(tidy(fit)$sumsq, c(33416.66, 1961.374, 3445.730, 6043.515), 1e-6)
  expect_close(tidy(fit)$statistic[1:3], c(152.057, 3.56996, 1.56792), 1e-5)
  expect_close(fit$effects$candy$shares[1:2], c(0.942403, 0.0508771), 1e-6)
  fewer <- update(fit, data = candies[-seq(7, 165, 7), ], times = 0)
  expect_close(tidy(fewer)$sumsq[c(1, 4)], c(28059.0, 4834.53), 1e-5)
  expect_close(sum(predict(fewer, term = "candy")^2), 29183.9, 1e-5)
  expect_close(tidy(update(fewer, type = "II"))$sumsq[1], 29060.4, 1e-5)
})

test_that("a balanced design splits as by aov(), and each effect has its PCA", {
  withr::local_seed(1)
  table <- two_factor_data(p = 50)
  fit <- fit_asca(y ~ a * b, table, times = 19)
  expect_close(tidy(fit)$sumsq, summed_squares(y ~ a * b, table))
  expect_close(tidy(fit)$statistic[1], with(tidy(fit), sumsq[1] / 2 / (sumsq[4] / 18)))
  effect <- apply(scale(table$y, scale = FALSE), 2, stats::ave, table$a)
  expect_close(predict(fit, term = "a"), effect)
  loadings <- stats::prcomp(effect, rank. = 2)$rotation
  expect_close(abs(fit$scores$a), abs((effect + residuals(fit)) %*% loadings))
  expect_close(predict(fit, table[5:6, 1:2]), stats::fitted(stats::lm(y ~ a * b, table))[5:6, ])
  expect_close(tidy(fit_asca(y ~ a / b, table, 0))$sumsq, summed_squares(y ~ a / b, table))
  expect_equal(tidy(table |> fit_asca(y ~ a * b, times = 19, seed = fit$seed)), tidy(fit))
  for (term in c("a:b", "b", "Residuals")) {
    expect_no_warning(ggplot2::ggplotGrob(autoplot(fit, term = term, components = 1, color = copy)))
  }
})

test_that("unbalanced designs have sums of type III, or II if a cell is empty", {
  withr::local_seed(2)
  table <- two_factor_data(p = 3)[-c(1, 2, 7, 12), ]
  coding <- list(a = "contr.sum", b = "contr.sum")
  dropped <- sapply(1:3, function(j) {
    stats::drop1(stats::lm(y[, j] ~ a * b, table, contrasts = coding), ~.)[-1, "Sum of Sq"]
  })
  expect_close(tidy(fit_asca(y ~ a * b, table, 0))$sumsq[1:3], rowSums(dropped))
  table <- table[table$a != "a1" | table$b != "b1", ]
  fit <- fit_asca(y ~ a * b, table, 9)
  expect_equal(tidy(fit)$df[1:3], c(2, 1, 1))
  expect_close(tidy(fit)$sumsq[2:4], summed_squares(y ~ a * b, table)[2:4])
  expect_close(sum(predict(fit, term = "a:b")^2), tidy(fit)$sumsq[3])
  expect_error(update(fit, type = "III"), class = "cuvette_error_aliased")
})

test_that("a small effect is found beside a large one, and noise holds the level", {
  withr::local_seed(3)
  p <- replicate(60, tidy(fit_asca(y ~ a * b, two_factor_data(c(100, 0.7))[-(1:2), ], 99))$p.value)
  expect_gt(mean(p[2, ] <= 0.05), 0.9)
  expect_lt(mean(p[3, ] <= 0.05), 0.14)
  expect_gt(mean(p[3, ] <= 0.5), 0.3)
})

test_that("p-values on noise are uniform with many variables too", {
  withr::local_seed(7)
  p <- replicate(60, tidy(fit_asca(y ~ a * b, two_factor_data(c(0, 0), 2, 500), 49))$p.value[1:3])
  expect_close(mean(p <= 0.2), 0.2, 0.45)
})

test_that("groups are tested in their own stratum, and scans count once", {
  withr::local_seed(4)
  table <- expand.grid(time = factor(1:3), subject = factor(1:8))
  table$diet <- factor(as.integer(table$subject) > 4)
  table$y <- 3 * random_matrix(8, 1)[table$subject, , drop = FALSE] + random_matrix(24, 1)
  strata <- summary(stats::aov(y ~ diet * time + Error(subject), table))
  f <- unlist(lapply(strata, function(stratum) stats::na.omit(stratum[[1]][["F value"]])))
  fit <- fit_asca(y ~ diet * time, table, groups = subject)
  expect_close(tidy(fit)$statistic[1:3], f)
  expect_equal(tidy(fit)$df.residual[1:3], c(6, 12, 12))
  scans <- cbind(table, sample = paste0("s", 1:24))[rep(1:24, 2), ]
  expect_close(tidy(update(fit, data = scans))$statistic[1:3], f)
  expect_equal(tidy(fit_asca(y ~ diet * time, scans, 9))$df.residual[1], 18)
  expect_error(fit_asca(y ~ diet + subject, table), "groups", class = "cuvette_error_aliased")
})

test_that("a large effect is found however few the replicates", {
  withr::local_seed(8)
  pairs <- expand.grid(time = gl(2, 1), subject = gl(7, 1))
  pairs$diet <- factor(c(1, 1, 1, 2, 2, 3, 3))[pairs$subject]
  pairs$y <- random_matrix(14, 30) + 3 * (pairs$time == 1)
  expect_equal(tidy(fit_asca(y ~ time * diet, pairs, groups = subject))$p.value[1], 0.001)
  for (a in list(gl(2, 3), gl(6, 2), gl(2, 2))) {
    y <- random_matrix(length(a), 30) + 5 * (a == 1)
    fit <- fit_asca(y ~ a)
    expect_lt(tidy(fit)$p.value[1], 0.02)
    expect_equal(fit$rotated, "a")
  }
  expect_output(print(fit), "999 rotations")
})

test_that("rotations of one variable give the F test, and ample groups are shuffled whole", {
  withr::local_seed(9)
  table <- two_factor_data(c(0.5, 0.5), 2, 2)[-c(1, 4), ]
  table$y <- table$y[, 1, drop = FALSE]
  fit <- fit_asca(y ~ a + b, table, 20000)
  expect_equal(fit$rotated[1], "a")
  exact <- stats::drop1(stats::lm(y ~ a + b, table), test = "F")["a", "Pr(>F)"]
  expect_lt(abs(tidy(fit)$p.value[1] - exact), 0.012)
  diet <- gl(2, 14)
  y <- random_matrix(28, 3)
  fit <- fit_asca(y ~ diet, times = 9999, groups = gl(14, 2))
  expect_lte(length(unique(signif(fit$permuted, 7))[, 1]), choose(14, 7) / 2 + 5)
})

test_that("a design brings its factors, levels and blocks", {
  withr::local_seed(5)
  design <- design_factorial(list(temp = c(20, 30, 50), ph = c(4, 6)), replicates = 2)
  design$spectra <- random_matrix(12, 30) + 5 * (design$temp == 30)
  fit <- fit_asca(spectra ~ .^2, design, 99)
  expect_equal(tidy(fit)$df, c(2, 1, 2, 6))
  expect_lte(tidy(fit)$p.value[1], 0.03)
  curved <- fit_asca(spectra ~ temp + I(temp^2), design, 0)
  expect_close(fitted(curved), fitted(fit_asca(spectra ~ temp, design, 0)))
  design$block <- factor(duplicated(design[c("temp", "ph")]))
  expect_equal(tidy(fit_asca(spectra ~ temp, design, 0))$term, c("block", "temp", "Residuals"))
})

test_that("bad input is named, and gives no NaN", {
  withr::local_seed(6)
  table <- two_factor_data()
  expect_error(fit_asca(y ~ a * b, table[1:6, ]), "a:b", class = "cuvette_error_replicates")
  expect_error(fit_asca(y ~ a + b, table, groups = a), "`a`", class = "cuvette_error_replicates")
  expect_error(fit_asca(y ~ a + b, table[table$b == "b1", ]), "`b` is the same")
  expect_error(fit_asca(y ~ a, transform(table, a = replace(a, 3, NA))), "row 3")
  expect_error(fit_asca(a ~ y, table), class = "cuvette_error")
  expect_error(fit_asca(~a, table), "on its left")
  table$y <- random_matrix(3, 40)[table$a, ]
  exact <- tidy(fit_asca(y ~ a * b, table, 99))
  expect_equal(exact$p.value[1:3], c(0.01, 1, 1))
  expect_true(all(is.finite(exact$statistic[1:3])))
})

test_that("repeats within a group are tested against the interaction with the groups", {
  withr::local_seed(10)
  table <- expand.grid(copy = 1:3, a = gl(2, 1), subject = gl(8, 1))
  table$y <- random_matrix(16, 1)[rep(1:16, each = 3), , drop = FALSE] + random_matrix(48, 1)
  fit <- fit_asca(y ~ a, table, 9, groups = subject)
  strata <- summary(stats::aov(y ~ a + Error(subject / a), table))
  expect_close(tidy(fit)$statistic[1], strata[["Error: subject:a"]][[1]][1, "F value"])
  expect_equal(tidy(fit)$df.residual[1], 7)
  expect_output(print(fit), "within groups: a")
})

test_that("unevenly spaced numbers leave a balanced design balanced", {
  withr::local_seed(11)
  table <- expand.grid(copy = 1:3, ph = c(2, 3, 10), buffer = gl(2, 1))
  table$y <- random_matrix(18, 5) + (table$ph - 5) * c(1, -1)[table$buffer]
  fit <- fit_asca(y ~ ph * buffer, table, 0)
  expect_close(tidy(fit)$sumsq, summed_squares(y ~ ph * buffer, table))
})

test_that("gaps can be filled, and slips in the formula are named", {
  withr::local_seed(12)
  table <- two_factor_data()
  whole <- tidy(fit_asca(y ~ a, table, 0))$sumsq
  table$y[2, 3] <- NA
  expect_close(tidy(fit_asca(y ~ a, table, 0, prep = prep_impute()))$sumsq, whole, 0.02)
  expect_error(fit_asca(y ~ a, table), class = "cuvette_error_missing")
  expect_error(fit_asca(mpg + hp ~ am, mtcars), "cbind")
  expect_error(fit_asca(mpg ~ am + (1 | cyl), mtcars), "groups")
})
