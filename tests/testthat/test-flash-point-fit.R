test_that("the posterior equals the textbook formulas", {
  model <- flash_model
  rows <- seq(1, nrow(model$compounds), by = 10)
  model[c("compounds", "noise")] <- list(model$compounds[rows, ], model$noise[rows])
  model <- expand_flash_model(model)
  table <- flash_molecules(paste0(strrep("C", 1:20), "N"))
  x <- rbind(flash_matrix(flash_features(table, model$codes)), model$points)
  scaled <- function(weights) t((t(x) - model$covariance$center) * sqrt(weights))
  r <- unname(as.matrix(stats::dist(scaled(model$covariance$gamma))))
  k <- tcrossprod(scaled(model$covariance$trend)) + (1 + r + r^2 / 3) * exp(-r)
  new <- 1:20
  gain <- solve(k[-new, -new] + diag(model$noise), k[-new, new])
  found <- flash_posterior(model, table)
  y <- model$compounds$flash_point - model$center
  expect_equal(found$mean, model$center + colSums(gain * y))
  expect_equal(found$variance, diag(k)[new] - colSums(gain * k[-new, new]), tolerance = 1e-6)
})

test_that("the recipe predicts and covers new compounds, and discounts or drops a wrong value", {
  withr::local_seed(1)
  rows <- seq(1, 687, by = 4)
  compounds <- cbind(flash_points[rows, ], grade = "confirmed")
  wrong <- grep("^C{5,}(O|Cl|N|S)?$", compounds$smiles)[1:2]
  compounds$flash_point[wrong] <- compounds$flash_point[wrong] + 100
  compounds$grade[wrong[2]] <- "lone"
  model <- expand_flash_model(fit_flash_model(compounds, 5))
  expect_identical(model$compounds$smiles, compounds$smiles[-wrong[2]])
  expect_gt(model$noise[wrong[1]], 10 * stats::median(model$noise))

  y <- flash_points$flash_point[-rows]
  found <- estimate_flash_points(model, flash_molecules(flash_points$smiles[-rows]), 0.9)
  expect_lt(mean(abs(found$flash_point - y)), 13)
  expect_equal(mean(y > found$lower & y < found$upper), 0.9, tolerance = 0.08)
})
