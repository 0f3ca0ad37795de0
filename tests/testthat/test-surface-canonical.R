shape_of <- function(expr) {
  rlang::inject(exact_surface(design_factorial(c("u", "v"), levels = 3), !!substitute(expr)))
}

test_that("a slight curvature is a near ridge, and its point is not moved", {
  fit <- shape_of(10 - (u - 0.5)^2 - 0.02 * (v - 0.5)^2)
  fields <- c("kind", "stationary", "predicted", "near_ridge", "eigenvalues")
  expect_equal(fit$canonical[fields], list(
    kind = "maximum", stationary = c(u = 0.5, v = 0.5), predicted = 10, near_ridge = TRUE,
    eigenvalues = c(-0.02, -1)
  ))
  expect_output(print(fit), "nearly a ridge")
  expect_equal(find_optimum(fit, goal_max())$settings, c(u = 0.5, v = 0.5), tolerance = 1e-6)
})

test_that("saddles, ridges and distant points are told apart", {
  expect_equal(shape_of(u^2 - v^2)$canonical$kind, "saddle")
  expect_equal(
    shape_of((u - 3)^2 + v^2)$canonical[c("kind", "inside")], list(kind = "minimum", inside = FALSE)
  )
  expect_equal(shape_of(-u^2 - 0.01 * (v - 50)^2)$canonical$kind, "ridge")
  level <- shape_of(5 - (u + v - 1)^2)$canonical
  expect_equal(
    level[c("kind", "stationary")], list(kind = "ridge", stationary = c(u = 0.5, v = 0.5))
  )
  rising <- shape_of(v - u^2)
  expect_true(anyNA(rising$canonical$stationary))
  expect_output(print(rising), "sloping ridge")
  expect_null(fit_surface(y ~ ., catalyst, "interactions")$canonical)
})
