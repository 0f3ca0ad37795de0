d_value <- function(x) {
  det(crossprod(x) / nrow(x))^(1 / ncol(x))
}

# The mean variance of a quadratic model's prediction over the cube, by Gauss's rule.
i_value <- function(design) {
  grid <- function(values) as.matrix(expand.grid(rep(list(values), ncol(coded(design)))))
  x <- second_order(grid(c(-1, 0, 1) * sqrt(0.6)))
  weights <- exp(rowSums(log(grid(c(5, 8, 5) / 18))))
  sum(solve(crossprod(second_order(coded(design)))) * crossprod(x * weights, x))
}

kitchen <- list(temp = c(60, 100), time = c(10, 50), solvent = c("water", "ethanol", "acetone"))

test_that("designs are at least as good as the published ones", {
  withr::local_seed(1)
  z <- as.data.frame(coded(design_optimal(7, 34, "interactions")))
  expect_gte(d_value(stats::model.matrix(~ .^2, z)), 0.922328)
  strip <- design_optimal(2, 12, constraints = list(~ A + B <= 1, ~ A + B >= -1.5))
  expect_lte(1 / det(crossprod(second_order(coded(strip)))), 1.8153e-4)
  expect_true(all(strip$A + strip$B <= 1 + 1e-12 & strip$A + strip$B >= -1.5 - 1e-12))
  expect_gte(d_value(second_order(coded(design_optimal(4, 16)))), 0.4307)
  expect_lte(i_value(design_optimal(4, 16, criterion = "I")), 0.59625)
  expect_equal(d_value(cbind(1, coded(design_optimal(11, 12, "linear")))), 1)
})

test_that("large quadratic designs are efficient", {
  withr::local_seed(1)
  expect_gte(d_value(second_order(coded(design_optimal(8, 60)))) / 0.5624747, 0.918)
  expect_gte(d_value(second_order(coded(design_optimal(10, 80)))) / 0.5947469, 0.873)
  expect_lte(i_value(design_optimal(8, 60, criterion = "I")), 0.3525)
})

test_that("the seed fixes the design for any number of threads, and every SIMD level works", {
  with_threads <- function(threads) {
    withr::local_options(cuvette.threads = threads)
    withr::with_seed(1, design_optimal(5, 25, criterion = "I"))
  }
  expect_identical(with_threads(1), with_threads(2))
  for_each_simd_level(function() expect_lte(i_value(design_optimal(4, 16, criterion = "I")), 0.55))
})

test_that("discrete and categorical factors keep to their levels, within the constraints", {
  withr::local_seed(1)
  factors <- c(kitchen, list(passes = c(1, 2, 5)))
  design <- design_optimal(factors, 24, constraints = list(~ temp + 3 * time + 7 * passes <= 230))
  expect_setequal(design$passes, c(1, 2, 5))
  expect_equal(levels(design$solvent), kitchen$solvent)
  expect_true(all(design$temp + 3 * design$time + 7 * design$passes <= 230 + 1e-9))
  expect_equal(design$time, round(design$time, 2))
  expect_output(print(design), "temp \\+ 3 time \\+ 7 passes <= 230")
})

test_that("mixtures reach the known optima, and add up", {
  withr::local_seed(1)
  pure <- list(a = 0:1, b = 0:1, c = 0:1)
  points <- function(design) apply(round(as.matrix(design[names(pure)]), 2), 1, toString)
  lattice <- design_mixture(names(pure), axial = FALSE, center_points = 0)
  expect_setequal(points(design_optimal(pure, 6, mixture = TRUE)), points(lattice))
  expect_setequal(points(design_optimal(pure, 6, ~ 0 + .^2, constraints = ~ a + b + c == 1)),
    points(lattice)
  )
  factors <- list(oil = c(10, 40), water = c(50, 85), salt = c(0.5, 2), temp = c(20, 60))
  design <- design_optimal(factors, 16,
    criterion = "I", mixture = c("oil", "water", "salt"), total = 100,
    constraints = ~ oil >= 10 * salt
  )
  expect_equal(design$oil + design$water + design$salt, rep(100, 16), tolerance = 1e-12)
  expect_true(all(in_region(as_settings(design, design_factors(design)), design_factors(design),
    design_region(design)
  )))
})

test_that("blocks are orthogonal where they can be", {
  withr::local_seed(1)
  design <- design_optimal(4, 16, "interactions", blocks = 2)
  expect_orthogonal_blocks(design, stats::model.matrix(~ .^2, as.data.frame(coded(design))))
})

test_that("a split plot holds its hard factors, and is the best of all", {
  withr::local_seed(1)
  design <- design_optimal(3, 8, "linear", hard_to_change = c("A", "B"), whole_plots = 4)
  expect_equal(nrow(unique(design[c("whole_plot", "A", "B")])), 4)
  expect_equal(as.integer(design$whole_plot), rep(1:4, each = 2))
  x <- cbind(1, coded(design))
  v <- diag(8) + outer(design$whole_plot, design$whole_plot, "==")
  expect_equal(crossprod(x, solve(v, x)), diag(c(8, 8, 8, 24) / 3), ignore_attr = TRUE)
  tied <- design_optimal(kitchen, 24, hard_to_change = "temp", constraints = ~ temp + time <= 130)
  expect_equal(nrow(unique(tied[c("whole_plot", "temp")])), nlevels(tied$whole_plot))
  expect_lte(max(tied$temp + tied$time), 130)
  more <- design_optimal(existing = tied, runs = 32)
  expect_equal(nrow(unique(more[c("whole_plot", "temp")])), nlevels(tied$whole_plot) + 2)
})

test_that("added runs follow the existing ones, and make up for a failed run", {
  withr::local_seed(1)
  design <- design_factorial(3)
  design$y <- c(1:4, NA, 6:8)
  expect_message(more <- design_optimal(existing = design, runs = 9, model = "full"), "row 5")
  expect_equal(as.data.frame(more)[1:8, ], as.data.frame(design))
  expect_equal(coded(more)[9, ], coded(design)[5, ])
  expect_equal(coded(design_optimal(existing = design[-5, ], runs = 8, model = "full"))[8, ],
    coded(design)[5, ]
  )
  first <- design_optimal(kitchen, 16, constraints = ~ temp + time <= 130, blocks = 2)
  more <- design_optimal(existing = first, runs = 22)
  expect_equal(as.vector(table(more$block)), c(8, 8, 6))
  expect_equal(design_region(more), design_region(first))
  expect_lte(max(more$temp + more$time), 130)
  expect_equal(as.vector(table(design_optimal(existing = first[-12, ], runs = 16)$block)), c(8, 8))
  days <- design_optimal(2, 12, blocks = 3)
  days$y <- ifelse(days$block == 2, NA, 1)
  expect_message(again <- design_optimal(existing = days, runs = 16), "rows 5")
  expect_equal(as.vector(table(again$block)), rep(4, 4))
  expect_error(extend_design(first), "design_optimal")
})

test_that("what cannot be planned is refused, with the reason", {
  expect_error(design_optimal(4, 10), "at least 15 runs")
  expect_error(design_optimal(4, 16, blocks = 3), "at least 17 runs")
  expect_error(design_optimal(kitchen, 20, constraints = ~ temp + time <= 60), "no region")
  expect_error(design_optimal(kitchen, 20, constraints = ~ temp + time <= 70), "no room")
  expect_error(design_optimal(kitchen, 20, constraints = ~ solvent <= 2), "solvent")
  expect_error(design_optimal(kitchen, 20, ~ temp + time), "solvent")
  expect_error(design_optimal(list(a = 1:3), 8, ~ a + a^2 + a^3), "a\\^3")
  expect_error(design_optimal(3, 20, hard_to_change = "A", whole_plots = 2), "3 to 20 whole plots")
  expect_warning(design_optimal(2, 9, hard_to_change = "A", whole_plots = 3), "cannot be tested")
  blend <- list(a = 0:1, b = 0:1, c = 0:1, heat = c(20, 60))
  expect_error(
    design_optimal(blend, 20, mixture = c("a", "b", "c"), hard_to_change = "heat", whole_plots = 2),
    "3 to 20 whole plots"
  )
  expect_error(design_optimal(design_mixture(3), 12, hard_to_change = "A", whole_plots = 2), "3 to")
  expect_error(design_optimal(3, 20, whole_plots = 4), class = "cuvette_error_unused")
  expect_error(design_optimal(3, 20, total = 100), class = "cuvette_error_unused")
  expect_error(design_optimal(existing = design_factorial(3), runs = 8), "existing")
  expect_error(design_optimal(40, 1000), "limit")
})

test_that("the search does not stop at a local optimum that its first few starts share", {
  withr::local_seed(43)
  design <- design_optimal(7, 34, "interactions")
  expect_equal(evaluate_design(design)$efficiency[["d"]], 0.9223281, tolerance = 1e-6)
})
