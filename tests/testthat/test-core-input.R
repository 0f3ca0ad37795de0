test_that("a dot stands for 10,000 columns, and so does their sum", {
  withr::local_seed(1)
  x <- random_matrix(12, 10000)
  data <- data.frame(y = rnorm(12), x)
  expected <- fitted(fit_pls(x, data$y, 2))
  expect_equal(predict(fit_pls(y ~ ., data, 2), rev(data)), expected)
  written_out <- reformulate(names(data)[2:3001], "y")
  expect_equal(fitted(fit_pls(written_out, data, 2)), fitted(fit_pls(x[, 1:3000], data$y, 2)))
})

test_that("formulas mean what they mean to lm(), also on new rows", {
  power <- 3
  formulas <- list(
    mpg ~ log(wt) + I(hp^power), mpg ~ wt * qsec, log(mpg) ~ . - cyl - disp,
    mpg ~ poly(wt, 2, raw = TRUE) * hp, mpg ~ wt / hp,
    mpg ~ (wt + drat + am)^2 - wt:am
  )
  for (formula in formulas) {
    expected <- lm(formula, mtcars[1:25, ])
    fit <- fit_pls(formula, mtcars[1:25, ], length(coef(expected)) - 1, scale = TRUE)
    # The last cars are unlike the others.
    expect_equal(suppressWarnings(predict(fit, mtcars[26:32, ])), predict(expected, mtcars)[26:32])
  }
})

test_that("terms that would differ on new rows, or that were not meant, are refused", {
  for (term in c("scale(wt) * hp", "poly(wt, 2)", "I(wt - mean(wt))", "rank(wt)", "cumsum(wt)")) {
    expect_error(fit_pls(reformulate(term, "mpg"), mtcars), "depends on other rows")
  }
  twice <- function(x) 2 * x
  expect_error(fit_pls(mpg ~ twice(wt), mtcars), "would not find")
  expect_error(fit_pls(mpg ~ cbind(wt, hp):cbind(am, vs), mtcars), "two matrices")
  expect_error(fit_pls(mpg ~ . - Wt, mtcars), "lacks column \"Wt\"")
  expect_error(fit_pls(mpg ~ mpg + wt, mtcars), "also a predictor")
  expect_warning(fit_pls(mtcars, mtcars$mpg, 2), "\"mpg\"")
})

test_that("columns taken with $ are matched by their own names", {
  fit <- fit_pls(meat$fat ~ meat$spectra, ncomp = 3)
  expect_equal(predict(fit, meat[5:1, ]), predict(fit_pls(fat ~ spectra, meat, 3), meat[5:1, ]))
})

test_that("one matrix does not stand in for another of the training data", {
  both <- meat
  both$snv <- preprocess(meat, prep_snv())
  expect_error(predict(fit_pls(fat ~ snv, both, 3), meat), "lacks column \"snv\"")
})

test_that("a stray column is not taken for part of the spectrum", {
  wide <- data.frame(id = 1:193, meat$spectra)
  expect_error(preprocess(wide, prep_window(900, 950)), "\"id\"")
  expect_error(fit_pls(wide, meat$fat, prep = prep_snv()), "\"id\"")
})

test_that("rows with one sample name are replicates", {
  withr::local_seed(2)
  data <- data.frame(sample = rep(letters, 3), y = rep(rnorm(26), 3))
  data$spectra <- random_matrix(26, 40)[rep(1:26, 3), ] + 0.01 * random_matrix(78, 40)
  expect_lt(tidy(cross_validate(fit_pls(y ~ spectra, data, 8)))$r2, 0.2)
  expect_gt(tidy(cross_validate(fit_pls(y ~ spectra, data, 8, groups = 1:78)))$r2, 0.5)
})

test_that("a variable missing from new data is never taken from the workspace", {
  wt <- mtcars$wt
  mpg <- mtcars$mpg
  fit <- fit_pls(mpg ~ log(wt), ncomp = 1)
  expect_error(predict(fit, mtcars["hp"]), "lacks column \"wt\"")
  expect_equal(predict(fit, cbind(wt = wt)), fitted(fit))
})

test_that("the formula and the data may be named", {
  expected <- coef(fit_pls(mpg ~ wt + hp, mtcars, 2))
  expect_equal(coef(fit_pls(formula = mpg ~ wt + hp, data = mtcars, ncomp = 2)), expected)
  expect_equal(coef(fit_pls(mpg ~ wt + hp, as.matrix(mtcars), 2)), expected)
  expect_error(fit_pls(mpg ~ wt, data = mtcars, 2), "name all other")
  expect_error(fit_pls(mtcars[-1], mtcars$mpg, data = mtcars), "goes with a formula")
})

test_that("the columns of groups and sample names are no predictors", {
  data <- data.frame(mtcars[1:4], batch = rep(1:8, 4), sample = rownames(mtcars), row.names = NULL)
  fits <- list(
    fit_pls(mpg ~ ., data, 2, groups = batch), fit_pls(mpg ~ ., data, 2, groups = "batch"),
    fit_pls(data[-1], data$mpg, 2, groups = batch), fit_pls(mpg ~ ., data, 2, groups = data$batch)
  )
  for (fit in fits) {
    expect_named(coef(fit), c("(Intercept)", "cyl", "disp", "hp"))
    expect_named(predict(fit, data), data$sample)
    expect_equal(fit$data$groups, data$batch)
  }
})

test_that("integers, matrices beside columns, and repeated names are handled", {
  x <- matrix(c(1:6, 2L, 7L, 1L, 8L, 2L, 8L), 6, dimnames = list(NULL, c("a", "a")))
  fit <- fit_pls(x, 1:6, 2)
  expect_equal(predict(fit, x), 1:6)
  expect_error(predict(fit, cbind(b = 1, x)), "more than once")
  mixed <- fit_pls(fat ~ water + spectra, meat, 3)
  expect_equal(names(coef(mixed))[2:3], c("water", "spectra.850"))
  expect_equal(predict(mixed, rev(meat)), fitted(mixed))
})

test_that("numbered names of unlike things are not taken for an axis", {
  data <- linear_data()
  fit <- fit_pls(`colnames<-`(data$x, paste0("conc_", 1:3)), data$y, 2)
  expect_error(predict(fit, `colnames<-`(data$x, paste0("temp_", 1:3))), "conc_1")
  expect_error(predict(fit, `colnames<-`(data$x, paste0("conc_", 1:3, ".sd"))), "conc_1")
  expect_error(predict(fit, list(conc_1 = 1:2, conc_2 = 1:3, conc_3 = 1)), "has 2 rows")
  fit <- fit_pls(`colnames<-`(data$x, paste(901:903, "nm")), data$y, 2)
  expect_error(predict(fit, `colnames<-`(data$x, paste(901:903, "cm-1"))), "901 nm")
})

test_that("errors name the argument and the place", {
  data <- linear_data()
  expect_snapshot(error = TRUE, {
    fit_pca(iris)
    fit_pls(Sepal.Length ~ ., cbind(iris, note = "a"))
    fit_pls(replace(data$x, c(2, 25), Inf), data$y)
    fit_pls(data$x, replace(data$y, c(3, 8), NA))
    fit_pls(data$x, replace(data$y, 4, "n.d."))
    fit_pls(data$x, data$y[-1])
    fit_pls(data$x, rep(1, 20))
    fit_pls(data$x)
    fit_pls(data$x, data$y, ncomp = 1.5)
    fit_pls(data$x, data$y, sacle = TRUE)
    fit_pls(data$x, data$y, groups = 1:3)
    fit_pls(data$x, data$y, groups = rep(1:4, 5), folds = folds_random(5))
    fit_pls(mpg ~ wt + color, mtcars)
    fit_pls(mpg ~ wt - 1, mtcars)
  })
})

test_that("unnamed arguments may follow a formula and its table", {
  d <- USArrests
  expect_equal(fit_pca(~., d, 2)$variance, prcomp(d)$sdev[1:2]^2)
  expect_equal(fit_pca(~., d, 2, "nipals")$method, "nipals")
  expect_equal(fit_pca(~., nc = 3, d, "nipals")$ncomp, 3)
  expect_equal(lapply(list(~.), fit_pca, d, 2, scale = TRUE)[[1]]$total_variance, 4)
  expect_equal(fit_clusters(~Rape, d, "single")$tree$height, hclust(dist(d$Rape), "single")$height)
  full <- fit_clusters(~., d, "single", "manhattan", 3, seed = 5)
  expect_equal(full[c("k", "seed")], list(k = 3, seed = 5))
  expect_equal(c(distances(~., d, "manhattan")), c(dist(d, "manhattan")))
  expect_equal(select_samples(~., d, 4, "clusters")$method, "clusters")
  expect_equal(select_variables(~., d, 0.5, "UrbanPop")$selected[1], "UrbanPop")
  expect_equal(fit_factors(~., mtcars, 2, "ml", "none")$settings$rotation, "none")
  expect_error(distances(~., d, "manhattan", 1), class = "cuvette_error")
})

test_that("values too large to square are refused, with their place", {
  x <- as.matrix(trees[1:2])
  y <- trees$Volume
  expect_error(fit_pls(replace(x, 33, -1e200), y), "too large.*row 2, column \"Height\"")
  expect_error(fit_mlp(x * 1e200, y), "too large")
  expect_error(fit_svr(x, y * 1e200), "too large")
  expect_equal(fitted(fit_pls(x * 1e130, y, 2)), fitted(fit_pls(x, y, 2)))
})

test_that("factors and their interactions mean what they mean to lm()", {
  formulas <- list(
    Sepal.Length ~ ., Sepal.Length ~ Species * Petal.Width, Sepal.Length ~ Species / Petal.Width,
    Sepal.Length ~ Petal.Width:Species, Sepal.Length ~ factor(round(Petal.Width)) + Sepal.Width
  )
  for (formula in formulas) {
    expected <- lm(formula, iris)
    fit <- fit_pls(formula, iris, length(coef(expected)) - 1, scale = TRUE)
    expect_equal(coef(fit), coef(expected))
    expect_equal(predict(fit, iris[c(150, 1), ]), predict(expected, iris[c(150, 1), ]))
  }
})

test_that("a formula of too many terms is refused at once", {
  table <- data.frame(y = 1:40, matrix(sin(1:1200), 40))
  expect_error(fit_pls(y ~ .^10, table), "limit is 20000")
  expect_error(fit_surface(y ~ .^10, table), "limit is 20000")
})

test_that("update() changes the formula, from the columns that the model holds", {
  fit <- fit_pls(mpg ~ wt + log(hp), mtcars, 2, scale = TRUE)
  expect_named(coef(update(fit, . ~ . - log(hp) + qsec))[-1], c("wt", "qsec"))
  logged <- fit_pls(log(mpg) ~ wt + log(hp), mtcars, 2, scale = TRUE)
  expect_equal(coef(update(fit, log(.) ~ .)), coef(logged))
  spectra <- fit_pls(fat ~ spectra, meat, rule = "one_se")
  expect_equal(coef(update(spectra, water ~ ., ncomp = 4)), coef(fit_pls(water ~ spectra, meat, 4)))
  expect_error(fit_pls(fat ~ spectra, meat, 4, rule = "one_se"), class = "cuvette_error_unused")
})
