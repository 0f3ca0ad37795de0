test_that("each kind of alpha has its property", {
  runs <- function(alpha, ...) coded(design_central_composite(3, alpha, center_points = 4, ...))
  expect_equal(max(runs("rotatable")), 1.681793, tolerance = 1e-6)
  expect_equal(max(runs("orthogonal")), 1.414214, tolerance = 1e-6)
  expect_true(is_diagonal(stats::cor(runs("orthogonal")^2)))
  expect_true(is_diagonal(stats::cor(runs("orthogonal", replicates = 2, blocks = 4)^2)))
  expect_setequal(round(rowSums(runs("spherical")^2), 9), c(0, 3))
  expect_setequal(runs("face"), -1:1)
  expect_equal(max(runs(1.25)), 1.25)
  inscribed <- runs("inscribed")
  expect_equal(range(inscribed), c(-1, 1))
  expect_equal(sum(inscribed[, 1]^4), 3 * sum(inscribed[, 1]^2 * inscribed[, 2]^2))
  expect_error(runs("round"), "rotatable")
  expect_error(runs(-1), class = "cuvette_error_argument")
})

test_that("the default center points are Box and Hunter's", {
  expect_equal(vapply(2:5, function(k) nrow(design_central_composite(k)), 1L), c(13, 20, 31, 52))
  expect_equal(nrow(design_central_composite(5, resolution = 5)), 32)
})

test_that("orthogonal blocks bias no term", {
  plan <- function(...) design_central_composite(3, "orthogonal-blocks", ...)
  expect_orthogonal_blocks(plan(blocks = 2, center_points = c(4, 1)))
  expect_orthogonal_blocks(plan(blocks = 3, center_points = 2))
  expect_orthogonal_blocks(plan(blocks = 2, center_points = 2, replicates = 3))
  expect_error(plan(), class = "cuvette_error_blocks")
  expect_error(plan(blocks = 5), "has 3 blocks")
})

test_that("a cube must support the quadratic model", {
  z <- coded(design_central_composite(6, cube_runs = 32))
  expect_equal(qr(second_order(z))$rank, 28)
  expect_equal(max(z), 32^0.25)
  expect_error(design_central_composite(6, cube_runs = 16), "32 runs")
  expect_error(design_central_composite(1), "design_factorial")
})

test_that("a run beyond a hard limit suggests the inscribed design", {
  plan <- function(...) {
    design_central_composite(
      list(dose = c(0, 10), t = c(20, 40)), limits = list(dose = c(0, Inf)), ...
    )
  }
  expect_error(plan(), "\"dose\" to -2.0711.*inscribed", class = "cuvette_error_limits")
  expect_equal(range(plan(alpha = "inscribed")$dose), c(0, 10))
})

test_that("categorical factors repeat the design", {
  design <- design_central_composite(list(s = c("a", "b", "c"), x = 1:2, y = 3:4), blocks = 2)
  expect_true(all(table(design$s, design$block) == 7))
})

test_that("Box-Behnken designs have the published sizes and orthogonal blocks", {
  published <- rbind(
    factors = c(3:7, 9:12, 16), runs = c(15, 27, 46, 54, 62, 130, 170, 188, 204, 396),
    blocks = c(1, 3, 2, 2, 2, 5, 2, 1, 2, 6)
  )
  for (size in asplit(published, 2)) {
    design <- design_box_behnken(size[["factors"]], blocks = size[["blocks"]])
    x <- second_order(coded(design))
    expect_equal(c(nrow(x), qr(x)$rank), c(size[["runs"]], ncol(x)))
    if (size[["blocks"]] > 1) expect_orthogonal_blocks(design)
  }
  expect_error(design_box_behnken(8), "nearest has 9")
  expect_error(design_box_behnken(2), "face-centered")
  expect_error(design_box_behnken(4, blocks = 5), "has 3 blocks")
})

test_that("the runs are those of rsm", {
  skip_if_not_installed("rsm")
  runs <- function(z) sort(apply(round(z, 8) + 0, 1, toString), method = "radix")
  theirs <- function(design, k) unname(runs(as.matrix(as.data.frame(design)[paste0("x", 1:k)])))
  for (k in 3:7) {
    expect_equal(runs(coded(design_box_behnken(k, 2))), theirs(rsm::bbd(k, 2, block = FALSE), k))
    ours <- design_central_composite(k, "orthogonal-blocks", c(4, 2), blocks = 2)
    expect_equal(runs(coded(ours)), theirs(rsm::ccd(k, n0 = c(4, 2), alpha = "orthogonal"), k))
  }
})

test_that("by default no amount is taken below 0", {
  factors <- list(dose = c(1, 10), ph = c(5, 7))
  expect_message(design <- design_central_composite(factors), "-0.864")
  expect_equal(range(design$dose), c(1, 10))
  expect_message(design <- extend_design(design_factorial(factors), "axial"), "face-centered")
  expect_equal(range(design$dose), c(1, 10))
  expect_warning(design_central_composite(factors, "rotatable"), class = "cuvette_warning_axial")
  design <- expect_silent(design_central_composite(factors, limits = list(dose = c(-20, 50))))
  expect_equal(min(design$dose), 5.5 - 4.5 * sqrt(2))
})
