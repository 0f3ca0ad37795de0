test_that("formulas become rows of a x <= b", {
  most <- 130
  found <- linear_constraints(
    list(~ temp + time <= most, ~ 2 * (temp - 10) >= time / 4 & -time < -5), c("temp", "time")
  )
  expect_equal(found$a, cbind(temp = c(1, -2, 0), time = c(1, 0.25, -1)))
  expect_equal(found$b, c(130, -20, -5))
  expect_equal(
    describe_constraints(found), c("temp + time <= 130", "2 temp - 0.25 time >= 20", "time >= 5")
  )
  expect_equal(linear_constraints(~ a == 2, "a"), list(a = cbind(a = c(1, -1)), b = c(2, -2)))
  expect_null(linear_constraints(list(), "a"))
})

test_that("a constraint that cannot be used is named", {
  refused <- function(constraint, why) {
    expect_error(linear_constraints(constraint, c("a", "b")), why, class = "cuvette_error")
  }
  refused(~ a * b <= 1, "not linear")
  refused(~ a / b <= 1, "not linear")
  refused(~ log(a) <= 1, "not linear")
  refused(~ a + b, "no inequality")
  refused(~ a + time <= 1, "time")
  refused(~ a - a <= 1, "no factor")
  refused("a <= 1", "formulas")
})

test_that("the region follows the names of the factors", {
  design <- new_design(list(a = 0:1, b = 1:0), as_factors(list(a = 0:1, b = 0:1)), "Design",
    constraints = linear_constraints(~ a <= 2 * b, c("a", "b")),
    mixture = list(components = c("a", "b"), total = 1)
  )
  names(design)[1] <- "water"
  region <- design_region(design[2:1, ])
  expect_equal(colnames(region$constraints$a), c("water", "b"))
  expect_equal(region$mixture$components, c("water", "b"))
  expect_equal(design_region(design_factorial(2)), list(constraints = NULL, mixture = NULL))
})
