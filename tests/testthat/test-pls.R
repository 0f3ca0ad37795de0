# Textbook NIPALS, for an answer that shares no code with the package.
nipals_by_hand <- function(x, y, ncomp) {
  x <- sweep(x, 2, colMeans(x, na.rm = TRUE))
  y <- scale(y, scale = FALSE)
  seen <- !is.na(x)
  x[!seen] <- 0
  parts <- list()
  for (a in seq_len(ncomp)) {
    u <- y[, 1]
    for (i in 1:500) {
      w <- crossprod(x, u) / crossprod(seen, u^2)
      w <- w / sqrt(sum(w^2))
      t <- (x %*% w) / (seen %*% w^2)
      q <- crossprod(y, t) / sqrt(sum(crossprod(y, t)^2))
      u <- y %*% q
    }
    p <- crossprod(x, t) / crossprod(seen, t^2)
    inner <- sum(u * t) / sum(t^2)
    x <- x - seen * tcrossprod(t, p)
    y <- y - inner * tcrossprod(t, q)
    parts[[a]] <- list(weights = w, loadings = p, scores = t, y_weights = q, inner = inner)
  }
  lapply(stats::setNames(nm = names(parts[[1]])), function(name) sapply(parts, `[[`, name))
}

test_that("the model is that of NIPALS, with and without gaps", {
  withr::local_seed(1)
  data <- mixture_data()
  gaps <- replace(data$x, sample(length(data$x), 60), NA)
  for (x in list(data$x, gaps)) {
    for (y in list(data$y, data$amounts %*% diag(c(3, 2, 1)))) {
      fit <- fit_pls(x, y, ncomp = 3, scale_y = FALSE)
      expected <- nipals_by_hand(x, y, 3)
      for (part in names(expected)) {
        expect_close(abs(fit[[part]]), abs(expected[[part]]), 1e-7)
      }
      by_scores <- sweep(tcrossprod(fit$scores, fit$y_loadings), 2, fit$y_center, "+")
      expect_close(fitted(fit), by_scores)
    }
  }
})

test_that("coefficients and RMSECV equal those of pls on every route", {
  skip_if_not_installed("pls")
  withr::local_seed(2)
  shapes <- list(tall = c(120, 15), wide = c(30, 90))
  for (shape in shapes) {
    cases <- expand.grid(m = c(1, 3), scale = c(FALSE, TRUE), k = c(5, shape[1]))
    for (i in seq_len(nrow(cases))) {
      case <- cases[i, ]
      data <- mixture_data(shape[1], shape[2])
      y <- data$amounts[, seq_len(case$m)]
      fold <- rep_len(seq_len(case$k), shape[1])
      peer <- pls::plsr(y ~ data$x,
        ncomp = 8, scale = case$scale, validation = "CV", segments = split(seq_along(fold), fold)
      )
      fit <- fit_pls(data$x, y, ncomp = 8, scale = case$scale, scale_y = FALSE, folds = fold)
      expect_close(fit$validation$rmse, sqrt(colMeans(peer$validation$PRESS) / shape[1]))
      expect_close(as.matrix(coef(fit))[-1, ], coef(peer)[, , 1] / (peer$scale %||% 1))
      expect_close(fitted(fit), fitted(peer)[, , 8])
    }
  }
})

test_that("real, nearly collinear spectra keep their digits", {
  skip_if_not_installed("pls")
  for (rows in list(1:193, 1:60)) {
    peer <- pls::plsr(fat ~ spectra,
      data = meat[rows, ], ncomp = 20, validation = "LOO", method = "oscorespls"
    )
    fit <- fit_pls(fat ~ spectra, meat[rows, ], ncomp = 20, folds = folds_loo())
    expect_close(fit$validation$rmse, sqrt(peer$validation$PRESS / length(rows)))
    expect_close(coef(fit), coef(peer, intercept = TRUE))
  }
})

test_that("results are in original units, however the scaling was asked for", {
  data <- linear_data()
  expected <- c("(Intercept)" = 5, a = 2, b = -1, c = 3)
  expect_equal(coef(fit_pls(data$x, data$y, 3, scale = TRUE)), expected)
  expect_equal(coef(fit_pls(data$x, data$y, 3, prep = prep_scale("pareto"))), expected)
  expect_equal(predict(fit_pls(data$x, data$y, 3), data$x[1, 3:1, drop = FALSE]), 7.399089,
    tolerance = 1e-6
  )
  expect_equal(coef(fit_pls(data$x + 1e8, data$y, 3))[-1], expected[-1], tolerance = 1e-6)
})

test_that("one predictor gives least squares, and keeps its name", {
  data <- linear_data()
  fit <- fit_pls(data$x[, "c", drop = FALSE], data$y)
  expect_close(coef(fit), coef(lm(data$y ~ data$x[, "c"])))
  expect_equal(dimnames(fit$loadings), list("c", "LV1"))
  expect_length(predict(fit, c(0.5, 1)), 2)
  expect_plots(fit)
})

test_that("a row with a gap gives NA, unless the model was trained with gaps", {
  data <- linear_data()
  new <- replace(data$x[1:4, ], 2, NA)
  expect_equal(predict(fit_pls(data$x, data$y, 3), new), data$y[c(1, NA, 3, 4)])
  gaps <- replace(data$x, cbind(c(1, 5, 9), 1:3), NA)
  expect_false(anyNA(predict(fit_pls(gaps, data$y), new, interval = "prediction")))
  expect_false(anyNA(cross_validate(fit_pls(gaps, data$y, 2))$predictions))
  gaps[3, ] <- NA
  expect_error(fit_pls(gaps, data$y), "no values in row 3")
})

test_that("intervals allow for the gaps of a new sample", {
  x <- replace(meat$spectra, 1, NA)
  fit <- fit_pls(x[1:130, ], meat$fat[1:130], 8)
  x[, 91:100] <- NA
  bounds <- suppressWarnings(predict(fit, x[-(1:130), ], interval = "prediction"))
  expect_gt(mean(bounds$lwr < meat$fat[-(1:130)] & meat$fat[-(1:130)] < bounds$upr), 0.85)
  x <- meat$spectra
  x[3, seq(1, 100, 10)] <- NA
  expect_error(fit_pls(x, meat$fat, 3, prep = prep_savgol(15)), "no values in row 3")
})

test_that("replicates do not tighten the Q limit for new samples", {
  withr::local_seed(7)
  data <- mixture_data(1020, 200)
  rows <- rep(1:20, 3)
  fit <- fit_pls(data$x[rows, ], data$y[rows], 4, groups = rows)
  expect_lt(mean(augment(fit, data$x[-(1:20), ])$.outlier), 0.03)
})

test_that("centering is refitted in each fold", {
  data <- linear_data()
  fit <- fit_pls(data$x, data$z, ncomp = 3, folds = folds_loo())
  expect_equal(fit$validation$rmse[3], 0.912136, tolerance = 1e-6)
  expect_equal(tidy(cross_validate(fit, folds = folds_loo()))$rmse, 0.912136, tolerance = 1e-6)
})

test_that("a step that is not shared is refitted in each fold of the tuning", {
  withr::local_seed(3)
  data <- mixture_data()
  fold <- rep_len(1:4, 40)
  fit <- fit_pls(data$x, data$amounts, 2, 4, prep = prep_pca(6), scale_y = FALSE, folds = fold)
  errors <- lapply(1:4, function(k) {
    part <- fit_pls(data$x[fold != k, ], data$amounts[fold != k, ], 3,
      prep = prep_pca(6), scale_y = FALSE
    )
    predict(part, data$x[fold == k, ]) - data$amounts[fold == k, ]
  })
  expect_equal(fit$validation$rmse[3], sqrt(mean(unlist(errors)^2)))
  expect_equal(fit$ncomp, 2)
})

test_that("the first row of a table is one component", {
  data <- linear_data()
  fit <- fit_pls(data$x, data$y, 3)
  expect_equal(fit$explained$y[c(1, 3)], c(0.941726, 1), tolerance = 1e-6)
  expect_equal(fit$explained$x[3], 1)
  expect_equal(mean(fit$vip^2), 1)
  expect_close(fit_pls(data$x, data$y, 1)$vip, sqrt(3) * abs(fit$weights[, 1]))
})

test_that("components past the rank are refused, in the whole set and in a fold", {
  data <- linear_data()
  x <- cbind(data$x[, 1:2], data$x[, 1] + data$x[, 2])
  for (copies in c(1, 10)) {
    wide <- x[, rep(1:3, copies)]
    expect_warning(fit <- fit_pls(wide, data$y, 3, folds = folds_loo()), "only 2")
    expect_equal(fit$ncomp, 2)
    expect_close(fitted(fit), fitted(lm(data$y ~ x)))
    expect_equal(fit$validation$rmse[3], fit$validation$rmse[2])
  }
  rare <- cbind(data$x, rare = c(1, numeric(19)))
  for (scale in c(FALSE, TRUE)) {
    cv <- cross_validate(fit_pls(rare, data$z, 4, scale = scale), folds = folds_loo())
    without <- lm(data$z[-1] ~ data$x[-1, ])
    expect_equal(cv$predictions$predicted[1], sum(coef(without) * c(1, data$x[1, ])))
  }
  expect_error(fit_pls(matrix(1, 20, 2), data$y), class = "cuvette_error_constant")
})

test_that("ncomp is the minimum, or the fewest within one standard error", {
  lowest <- fit_pls(fat ~ spectra, meat, folds = folds_venetian())
  curve <- lowest$validation
  expect_equal(lowest$ncomp, which.min(curve$rmse))
  simple <- fit_pls(fat ~ spectra, meat, folds = folds_venetian(), rule = "one_se")
  limit <- min(curve$rmse) + curve$se[lowest$ncomp]
  expect_equal(simple$ncomp, min(which(curve$rmse <= limit)))
  expect_lt(simple$ncomp, lowest$ncomp)
  expect_warning(fit_pls(fat ~ spectra, meat, max_ncomp = 3), class = "cuvette_warning_edge")
})

test_that("a factor gives PLS-DA on indicator columns", {
  fit <- fit_pls(Species ~ ., iris, ncomp = 4)
  indicators <- model.matrix(~ Species - 1, iris)
  expected <- fitted(lm(indicators ~ as.matrix(iris[1:4])))
  expect_close(predict(fit, iris, type = "scores"), expected)
  # The highest indicator would get 85%.
  expect_gt(mean(predict(fit, iris) == iris$Species), 0.96)
  expect_error(predict(fit, iris, interval = "prediction"), "numeric response")
})

test_that("T2 and Q follow their definitions, and their limits hold for old and new samples", {
  withr::local_seed(4)
  make <- function(n) {
    t <- random_matrix(n, 3)
    list(x = t %*% basis + 0.1 * random_matrix(n, 60), y = t %*% 1:3)
  }
  basis <- random_matrix(3, 60)
  old <- make(400)
  fit <- fit_pls(old$x, old$y, 3)
  table <- augment(fit, level = 0.95)
  expect_close(table$.t2, mahalanobis(fit$scores, FALSE, cov(fit$scores)))
  residuals <- scale(old$x, scale = FALSE) - tcrossprod(fit$scores, fit$loadings)
  expect_close(table$.q, rowSums(residuals^2))
  new <- augment(fit, make(3000)$x, level = 0.95)
  own <- c(mean(table$.q > table$.q_limit), mean(table$.extrapolation))
  shares <- c(own, colMeans(new[flag_columns]))
  expect_true(all(shares > 0.025 & shares < 0.08))
})

test_that("with all components, intervals are close to those of least squares", {
  withr::local_seed(5)
  data <- data.frame(random_matrix(200, 3))
  data$y <- data$X1 + rnorm(200)
  new <- data.frame(X1 = c(0, 5), X2 = 0, X3 = 1)
  expected <- predict(lm(y ~ ., data), new, interval = "prediction")
  fit <- fit_pls(y ~ ., data, 3, folds = folds_loo())
  found <- predict(fit, new, interval = "prediction")
  ratio <- (found$upr - found$lwr) / (expected[, "upr"] - expected[, "lwr"])
  expect_close(found$fit, expected[, "fit"])
  expect_close(ratio[1], 1, 0.05)
  # Far out, the data cannot rule out that the error grows with the response.
  expect_true(ratio[2] > 1 && ratio[2] < 1.5)
})

test_that("several responses keep their names in every result", {
  fit <- fit_pls(cbind(fat, water) ~ spectra, meat, ncomp = 8)
  expect_equal(colnames(predict(fit, meat[1, ])), c("fat", "water"))
  expect_equal(dim(predict(fit, meat[1:3, ], interval = "prediction")$upr), c(3, 2))
  expect_equal(unique(tidy(fit)$response), c("fat", "water"))
  expect_close(augment(fit, meat[1:2, ])$.resid, residuals(fit)[1:2, ])
  expect_equal(nrow(glance(fit)), 1)
  expect_output(print(summary(fit)), "water")
  expect_plots(fit)
})

test_that("the coefficients of many classes are drawn as one heat map", {
  fit <- fit_pls(meat, cut(rank(meat$fat), 12), 3)
  cells <- autoplot(fit, "coefficients")$data
  expect_close(cells$value, t(coef(fit)[-1, ]))
})

test_that("large products give the same bits on one thread and two", {
  withr::local_seed(6)
  data <- mixture_data(400, 700)
  run <- function(threads) {
    withr::local_options(cuvette.threads = threads)
    withr::with_seed(1, fit_pls(data$x, data$y, folds = folds_random(40), scale = TRUE))
  }
  expect_identical(run(2), run(1))
})

test_that("print() leads with the answer", {
  expect_snapshot(fit_pls(fat ~ spectra, meat, prep = prep_snv(), folds = folds_venetian()))
})
