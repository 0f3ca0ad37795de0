harvey <- function(runs) {
  with(runs, 5.5 + 1.5 * A + 0.6 * B - 0.15 * A^2 - 0.0245 * B^2 - 0.0857 * A * B)
}

climb <- function(design, count, measure = harvey, goal = goal_max()) {
  design$y <- measure(design)
  while (nrow(design) < count) {
    design <- suppressMessages(next_run(design, "y", goal))
    design$y <- measure(design)
  }
  design
}

first_simplex <- function(...) design_sequential(list(A = c(0, 1), B = c(0, 0.87)), ...)

test_that("a fixed simplex follows Harvey's example, and circles its best run", {
  runs <- climb(first_simplex("fixed"), 31)
  expect_equal(runs$A[1:7], c(0, 1, 0.5, 1.5, 2, 2.5, 3))
  expect_equal(runs$B[1:7], c(0, 0, 0.87, 0.87, 0, 0.87, 0))
  expect_equal(c(which.max(runs$y), runs$A[26], runs$B[26]), c(26, 3, 6.96))
  expect_equal((runs$A[27:31] - 3)^2 + (runs$B[27:31] - 6.96)^2, rep(1, 5), tolerance = 0.01)
  expect_message(more <- next_run(runs, y, "max"), "circling.*run 26")
  expect_equal(more$y[32], NA_real_)
  expect_silent(next_run(runs[1:20, ], y, "max"))
})

test_that("a variable simplex closes in on a maximum, a minimum or a target", {
  runs <- climb(first_simplex(), 72)
  expect_equal(runs$A[4:5], c(1.5, 2.25))
  expect_equal(unlist(runs[which.max(runs$y), c("A", "B")]), c(A = 3.0018, B = 6.9948),
    tolerance = 2e-3
  )
  expect_message(next_run(runs, "y", goal_max()), "closed in")
  expect_equal(climb(first_simplex(), 12, function(runs) -harvey(runs), goal_min())$A, runs$A[1:12])
  expect_lt(min(abs(climb(first_simplex(), 30, goal = goal_target(6, 8, 9))$y - 8)), 0.005)
})

test_that("no run is beyond the limits, and a variable simplex slides along them", {
  limits <- list(A = c(0, 2), B = c(0, Inf))
  expect_lte(max(climb(first_simplex("fixed", limits), 25)$A), 2)
  runs <- climb(first_simplex(limits = limits), 40)
  expect_equal(range(runs$A), c(0, 2))
  expect_equal(max(runs$y), harvey(list(A = 2, B = 0.4286 / 0.049)), tolerance = 1e-4)
  expect_error(first_simplex(limits = list(A = c(0, 0.9))), class = "cuvette_error_limits")
})

test_that("a simplex goes on from its sheet, and from the settings that were used", {
  runs <- climb(first_simplex("fixed"), 6)
  sheet <- write_runs(runs, withr::local_tempfile(fileext = ".csv"))
  expect_equal(next_run(read_runs(sheet), y, "max")$A, next_run(runs[6:1, ], y, "max")$A)
  runs$A[6] <- 2.6
  expect_equal(next_run(runs, y, "max")$A[7], 3.1)
})

test_that("the first simplex spans the levels, and bad input is named", {
  z <- coded(design_sequential(4))
  expect_equal(unname(apply(z, 2, range)), matrix(c(-1, 1), 2, 4))
  expect_equal(sd(dist(z %*% diag(sqrt(2:5 / 1:4)))), 0)
  runs <- climb(first_simplex(), 5)
  expect_error(next_run(next_run(runs, y, "max"), y, "max"), "no result in run 6")
  expect_error(next_run(runs[-4, ], y, "max"), "all its runs")
  expect_error(next_run(runs, "yield", "max"), "yield")
  expect_error(next_run(runs, "A", "max"), "column of results")
  expect_error(next_run(runs, y, "up"), "goal_max")
  expect_error(next_run(transform(runs, B = A), y, "max"), "one plane")
  expect_error(next_run(design_factorial(2), y, "max"), "design_sequential")
  expect_error(design_sequential(list(a = 1:2, b = c("x", "y"))), "numeric")
})
