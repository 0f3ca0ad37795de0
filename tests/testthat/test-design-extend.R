test_that("a fold-over raises the resolution, in a new block", {
  design <- design_fractional(7, runs = 8, center_points = 1)
  design$y <- 1:9
  folded <- extend_design(design)
  expect_equal(alias_structure(folded)$resolution, 4)
  expect_equal(folded$y, c(1:9, rep(NA, 9)))
  expect_equal(folded$run, 1:18)
  expect_equal(as.integer(folded$block), rep(1:2, each = 9))
  expect_equal(coded(folded)[1:9, ], coded(design))
  expect_equal(alias_structure(extend_design(design_plackett_burman(9)))$resolution, 4)
  one <- alias_structure(extend_design(design, factors = "D"), order = 2)
  expect_false(any(grepl("D", c(one$chains$effect, one$chains$aliases))))
  expect_warning(extend_design(design_fractional(4, runs = 8)), class = "cuvette_warning_foldover")
})

test_that("a fold-over mirrors categories, blocks and the plan behind a missed set-point", {
  design <- design_fractional(
    list(a = 1:2, b = 3:4, s = c("u", "v")), runs = 4, replicates = 2, blocks = 2
  )
  design$a_planned <- design$a
  design$a[1] <- design$a[1] + 0.1
  folded <- extend_design(design)
  expect_equal(levels(folded$block), c("1", "2", "3", "4"))
  expect_true(all(table(folded$a_planned, folded$b, folded$s) == 2))
  expect_equal(folded$a[1], design$a[1])
})

test_that("axial points complete a central composite design", {
  cube <- design_factorial(list(time = c(80, 90), heat = c(170, 180)), center_points = 3)
  whole <- extend_design(cube, "axial", alpha = "orthogonal-blocks")
  expect_equal(nrow(whole), 14)
  expect_orthogonal_blocks(whole)
  expect_equal(range(extend_design(cube, "axial")$time), 85 + c(-5, 5) * sqrt(2))
  expect_equal(range(extend_design(cube, "axial", factors = "heat")$time), c(80, 90))
  expect_error(extend_design(whole, "axial"), "two-level")
  expect_error(extend_design(cube, alpha = 2), "axial")
  expect_error(
    extend_design(design_factorial(2, limits = list(A = c(-1, 1))), "axial"), "inscribed"
  )
  expect_error(extend_design(design_factorial(list(s = c("a", "b"))), "axial"), "numeric factor")
})

test_that("axial points warn, before they are run, if the quadratic model will not fit", {
  half <- design_fractional(4, runs = 8)
  expect_warning(extend_design(half, "axial"), class = "cuvette_warning_aliased")
  expect_warning(extend_design(design_plackett_burman(7), "axial"), "fewer")
  expect_no_warning(extend_design(half, "axial", c("A", "B", "C")))
  expect_no_warning(extend_design(half, "axial", "A"))
  expect_no_warning(extend_design(extend_design(half, factors = "A"), "axial"))
})
