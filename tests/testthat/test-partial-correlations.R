test_that("a partial correlation is that of two residuals, with the p-value of the slope", {
  links <- partial_correlations(USArrests)
  residuals <- stats::resid(stats::lm(cbind(Murder, Rape) ~ Assault + UrbanPop, USArrests))
  expect_close(links["Murder", "Rape"], stats::cor(residuals)[1, 2])
  expect_true(isSymmetric(as.matrix(links)))
  expect_named(attributes(as.matrix(links)), c("dim", "dimnames"))
  pair <- subset(tidy(links), term == "Murder" & other == "Rape")
  expect_close(pair$p.value, coef(summary(stats::lm(Murder ~ ., USArrests)))["Rape", 4])
  expect_close(pair$correlation, stats::cor(USArrests$Murder, USArrests$Rape))
  expect_equal(partial_correlations(~., USArrests * 1e-9 + 1e-5), links)
})

test_that("singular correlations are refused unless there is a ridge", {
  x <- linear_data()$x
  summed <- cbind(x, total = x[, "a"] + x[, "c"])
  expect_error(partial_correlations(summed), "\"a\", \"c\" and \"total\"")
  expect_error(partial_correlations(x[1:3, ]), "3 and 3", class = "cuvette_error_singular")
  ridged <- partial_correlations(summed, ridge = 0.1)
  expect_close(ridged[1, -1], -stats::cov2cor(solve(stats::cor(summed) + diag(0.1, 4)))[1, -1])
  expect_true(all(is.na(tidy(ridged)$p_value)))
  expect_warning(links <- partial_correlations(cbind(x, k = 1)), "\"k\"")
  expect_equal(links, partial_correlations(x))
  expect_error(partial_correlations(x[, 1]), class = "cuvette_error_size")
  expect_error(partial_correlations(replace(x, 2, NA)), "row 2")
})

test_that("the heat map shows each pair, and printing fits a screen", {
  links <- partial_correlations(USArrests)
  cells <- autoplot(links, "comparison")$data
  expect_close(cells$value[cells$x == 1 & cells$y == 2], links[2, 1])
  expect_close(cells$value[cells$x == 2 & cells$y == 1], stats::cor(USArrests)[1, 2])
  expect_plots(links)
  expect_snapshot(links)
  many <- partial_correlations(meat, ridge = 0.01)
  expect_lt(length(capture.output(print(many))), 15)
  expect_equal(nrow(summary(many)$pairs), 30)
})
