some_compounds <- function(rows) {
  table <- describe_molecules(flash_points$smiles[rows], groups = TRUE)
  list(table = table, features = flash_features(table), y = flash_points$flash_point[rows])
}

test_that("the gradient of the marginal likelihood matches finite differences", {
  d <- some_compounds(seq(1, 687, by = 17))
  start <- prior_scales(d$features)
  solve_at <- function(logs) {
    solve_process(d$features, drop(scale(d$y)), d$y / 300, utils::relist(exp(logs), start))
  }
  logs <- log(unlist(start))
  differences <- apply(diag(1e-4, length(logs)), 1, function(step) {
    (solve_at(logs + step)$loss - solve_at(logs - step)$loss) / 2e-4
  })
  expect_equal(loss_gradient(solve_at(logs), d$features), differences, tolerance = 1e-5)
})

test_that("the posterior equals the textbook formulas", {
  model <- shipped_flash_model()
  table <- describe_molecules(paste0(strrep("C", 1:100), "N"), groups = TRUE)
  places <- Map(rbind, place_molecules(flash_features(table), model$scales), model$places)
  r <- unname(as.matrix(stats::dist(places$shape)))
  k <- tcrossprod(places$trend) + model$scales$amplitude * (1 + r + r^2 / 3) * exp(-r)
  new <- 1:100
  gain <- solve(k[-new, -new] + diag(model$noise), k[-new, new])
  found <- flash_posterior(model, table)
  expect_equal(found$mean, model$center + colSums(gain * (model$flash_point - model$center)))
  expect_equal(found$variance, diag(k)[new] - colSums(gain * k[-new, new]), tolerance = 1e-6)
})

test_that("the recipe predicts and covers new compounds, and discounts a wrong value", {
  withr::local_seed(1)
  rows <- seq(1, 687, by = 4)
  y <- flash_points$flash_point[rows]
  wrong <- match(TRUE, grepl("^C{5,}O?$", flash_points$smiles[rows]))
  y[wrong] <- y[wrong] + 100
  model <- expand_flash_model(fit_flash_model(flash_points$smiles[rows], y))
  expect_gt(model$noise[wrong], 10 * stats::median(model$noise))

  new <- some_compounds(-rows)
  found <- estimate_flash_points(model, new$table, 0.9)
  expect_lt(mean(abs(found$flash_point - new$y)), 13)
  expect_equal(mean(new$y > found$lower & new$y < found$upper), 0.9, tolerance = 0.08)
})
