test_that("partial dependence of a linear model has its slopes", {
  d <- linear_data()
  table <- autoplot(fit_pls(d$x, d$y, 3), "dependence")$data
  slopes <- sapply(split(table, table$variable), function(t) coef(lm(predicted ~ value, t))[[2]])
  expect_equal(slopes[c("a", "b", "c")], c(a = 2, b = -1, c = 3))
})

test_that("shuffling raises the error of a linear model by slope * sd * sqrt(2)", {
  withr::local_seed(1)
  days <- data.frame(a = rnorm(1000), b = rnorm(1000), c = rnorm(1000))
  days$y <- days$a + 3 * days$c
  fit <- fit_pls(y ~ ., days, 3)
  state <- .Random.seed
  table <- autoplot(fit, "importance")$data
  expect_identical(.Random.seed, state)
  expect_equal(as.character(table$variable), c("c", "a", "b"))
  expect_close(table$value, sqrt(2) * c(3, 1, 0), 0.08)
  halved <- autoplot(fit, "importance", newdata = days / 2)$data
  expect_close(halved$value, table$value / 2)
  expect_error(autoplot(fit, "importance", newdata = days[1:3]), "response")
})

test_that("spectra are cut into bands, and the one that matters is found", {
  withr::local_seed(1)
  x <- random_matrix(400, 90)
  colnames(x) <- 1000 + 1:90
  fit <- fit_pls(x, cbind(u = x[, 44], v = x[, 44] + x[, 1] / 2), 20)
  table <- autoplot(fit, "importance")$data
  expect_equal(nrow(table), 60)
  expect_equal(table$variable[which.max(table$value)], "1043 to 1045")
  band <- autoplot(fit, "dependence", variables = "1044")$data
  expect_equal(coef(lm(predicted ~ value, band[band$response == "u", ]))[[2]], 1, tolerance = 1e-3)
  expect_plots(fit)
  expect_error(autoplot(fit, "dependence", variables = "900"), "900")
  expect_error(autoplot(fit, "dependence", variables = 1:13), "1 to 12")
})

test_that("many named variables stay single, and the top 25 are drawn", {
  withr::local_seed(1)
  x <- cbind(random_matrix(200, 60), 0:1, 1)
  colnames(x) <- paste0("E", 1:62)
  fit <- fit_pls(x, x[, 50] + rnorm(200, sd = 0.1), 5)
  table <- autoplot(fit, "importance")$data
  expect_equal(nrow(table), 25)
  expect_equal(as.character(table$variable[1]), "E50")
  expect_equal(autoplot(fit, "dependence", variables = 61:62)$data$value, c(0, 1, 1))
})

test_that("a network of classes ranks variables by the error rate", {
  table <- tidy(fit_mlp(Species ~ ., iris, 3, decay = 0.1, seed = 1))
  expect_setequal(table$term[order(-table$importance)[1:2]], c("Petal.Length", "Petal.Width"))
})
