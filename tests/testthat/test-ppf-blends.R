# Classes with exactly these centers, less their mean, and these radii.
classes_at <- function(centers, radii = 1) {
  x <- rep(centers, each = 2) + c(-1, 1) * rep(rep_len(radii, length(centers)), each = 2)
  fit_ppf(matrix(x), rep(letters[seq_along(centers)], each = 2), 1)
}

modules_of <- function(...) as.integer(suggest_blends(...)$classes$module)

test_that("overlapping circles join, but a chain of them does not join its ends", {
  expect_equal(modules_of(classes_at(c(0, 20, 1, 10, 21.5))), c(1, 3, 1, 2, 3))
  expect_equal(modules_of(classes_at(c(0, 1.5, 3.2, 4.7))), c(1, 1, 2, 2))
  expect_equal(modules_of(classes_at(c(0, 1.5, 3.2, 4.7)), max_gap = 3), c(1, 1, 1, 1))
  expect_equal(modules_of(classes_at(c(0, 1, 2)), max_gap = 0), 1:3)
})

test_that("a given number of modules is the best of all groupings of neighbors", {
  withr::local_seed(1)
  centers <- sort(runif(8))
  weights <- runif(8, 1, 9)
  groupings <- apply(utils::combn(2:8, 2), 2, function(starts) findInterval(1:8, c(1, starts)))
  cost <- apply(groupings, 2, function(g) deviance(lm(centers ~ factor(g), weights = weights)))
  expect_equal(modules_of(classes_at(centers), 3, weights), groupings[, which.min(cost)])
  expect_equal(modules_of(classes_at(centers), 8), 1:8)
})

test_that("quantities weight the classes, but never join distant ones", {
  fit <- classes_at(c(0, 1, 2))
  expect_equal(modules_of(fit, 2, c(c = 1, a = 9, b = 9)), c(1, 2, 2))
  blends <- suggest_blends(fit, 2, c(1, 3, 9))
  expect_equal(blends$classes$share, c(0.25, 0.75, 1))
  expect_equal(blends$modules$center, c(-0.25, 1))
  expect_equal(blends$modules$classes, c("a, b", "c"))
  expect_equal(modules_of(classes_at(c(0, 1, 30)), 2, c(1, 1, 1e-9)), c(1, 1, 2))
})

test_that("too few modules join the nearest classes with a warning, unless max_gap forbids it", {
  fit <- classes_at(c(0, 6, 30))
  expect_warning(found <- modules_of(fit, 2), '"a" and\\s+"b".*3', class = "cuvette_warning_blend")
  expect_equal(found, c(1, 1, 2))
  expect_error(suggest_blends(fit, 2, max_gap = 1), "at least 3", class = "cuvette_error_blend")
})

test_that("modules are projected again with the settings of their model", {
  fit <- fit_ppf(region ~ ., wines, 6, "eigen", scale = TRUE)
  blends <- suggest_blends(fit)
  expect_equal(as.integer(blends$module), c(1, 1, 2)[wines$region])
  check <- fit_ppf(blends, ncomp = 4)
  expect_equal(check$classes, fit_ppf(wines[-1], blends$module, 4, "eigen", scale = TRUE)$classes)
  expect_named(augment(check, wines)[2], ".fitted")
  expect_error(fit_ppf(blends, wines$region), class = "cuvette_error_argument")
  expect_error(fit_ppf(suggest_blends(strip_data(fit))), class = "cuvette_error_stripped")
  expect_output(print(blends), "3 classes in 2 blend modules")
  expect_output(print(summary(blends)), "share")
  expect_equal(tidy(blends), blends$classes)
  expect_plots(blends)
})

test_that("bad arguments are named", {
  fit <- classes_at(c(0, 1, 2))
  expect_error(suggest_blends(iris), "fit_ppf")
  expect_error(suggest_blends(fit, 4), "at most 3")
  expect_error(suggest_blends(fit, quantities = c(a = 1, b = 1, x = 1)), '"c"')
  expect_error(suggest_blends(fit, quantities = 1:2), "3 classes")
  expect_error(suggest_blends(fit, quantities = c(1, 0, NA)), "positive")
})
