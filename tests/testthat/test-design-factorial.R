test_that("a full factorial has every combination, the first factor fastest", {
  factors <- list(ph = c(3, 9), dose = c(1, 2, 1000), solvent = c("water", "ethanol", "acetone"))
  design <- design_factorial(factors, levels = c(ph = 4), randomize = FALSE)
  factors$ph <- c(3, 5, 7, 9)
  expected <- expand.grid(factors, KEEP.OUT.ATTRS = FALSE)
  expect_identical(as.data.frame(design)[names(factors)], expected)
  expect_equal(nrow(design_factorial(3, levels = c(2, 3, 4))), 24)
  expect_equal(nrow(design_factorial(factors[c(1, 3)], levels = 3)), 4 * 3)
  expect_equal(colnames(coded(design_factorial(9))), c(LETTERS[1:8], "J"))
})

test_that("runs are shuffled within blocks, and standard order is kept", {
  plan <- function(...) design_factorial(4, center_points = 2, replicates = 2, blocks = 4, ...)
  design <- withr::with_seed(1, plan())
  plain <- plan(randomize = FALSE)
  expect_identical(withr::with_seed(1, plan()), design)
  expect_equal(design$run, 1:40)
  expect_equal(as.integer(design$block), rep(1:4, each = 10))
  expect_false(identical(design$std_order, plain$std_order))
  expect_equal(coded(design[order(design$std_order), ]), coded(plain[order(plain$std_order), ]))
  expect_equal(alias_structure(design)$blocks, "ABCD")
})

test_that("center points are run in each category", {
  design <- design_factorial(list(t = c(20, 40), base = c("b", "a")), center_points = 2)
  expect_equal(as.vector(table(design$base[design$t == 30])), c(2, 2))
  expect_equal(coded(design)[, "base"], ifelse(design$base == "b", -1, 1))
  expect_error(design_factorial(list(a = c("x", "y")), center_points = 1), "numeric factor")
})

test_that("blocks cost the longest interactions, and never a main effect", {
  lengths <- function(...) sort(nchar(alias_structure(design_factorial(...))$blocks))
  expect_equal(lengths(5, blocks = 4), c(3, 3, 4))
  expect_equal(lengths(6, blocks = 8), c(3, 3, 3, 3, 4, 4, 4))
  expect_equal(lengths(7, blocks = 8), rep(4, 7))
  expect_equal(min(lengths(8, blocks = 128)), 2)
  expect_equal(lengths(3, replicates = 3, blocks = 3), integer())
  expect_equal(alias_structure(design_factorial(4, blocks = c("ABC", "ACD")))$blocks[1], "BD")
  three <- design_factorial(3, levels = 3, blocks = 3)
  expect_orthogonal_blocks(three)
})

test_that("impossible blocks are refused, with the nearest that exist", {
  expect_error(design_factorial(3, blocks = c("AB", "BC", "AC")), "4 blocks, not 8")
  expect_error(design_factorial(3, blocks = c("ABC", "BC")), "factor \"A\"")
  expect_error(design_factorial(3, blocks = 8), "nearest that exists has 4 blocks")
  expect_error(design_factorial(2, levels = 3, blocks = 4), "has 3 blocks")
  expect_error(design_plackett_burman(5, blocks = "AB"), class = "cuvette_error_blocks")
})

test_that("bad factors are named", {
  expect_error(design_factorial(list(t = c(80, 60))), "\"t\".*low to high")
  expect_error(design_factorial(list(t = c(1, 1))), class = "cuvette_error_levels")
  expect_error(design_factorial(list(t = c(1, NA))), class = "cuvette_error_levels")
  expect_error(design_factorial(list(a = 1:2, 3:4)), "position 2")
  expect_error(design_factorial(list(run = 1:2)), "\"run\"")
  expect_error(design_factorial(c(1, 2)), class = "cuvette_error_argument")
  expect_error(design_factorial(3, levels = 2:3), "one for each")
  expect_error(design_factorial(list(a = c("x", "y")), levels = c(a = 3)), "lists 2")
  expect_error(design_factorial(40), "design_fractional", class = "cuvette_error_size")
  expect_error(design_factorial(2, limits = list(Z = 0:1)), "\"Z\"")
  expect_error(design_factorial(2, limits = list(A = 1)), "limits\\$A")
  expect_error(design_factorial(2, limits = list(A = 0:1)), class = "cuvette_error_limits")
})

test_that("every Plackett-Burman design is orthogonal", {
  for (runs in seq(4, 48, 4)) {
    z <- cbind(1, coded(design_plackett_burman(runs - 1)))
    expect_equal(crossprod(z), diag(runs, runs), ignore_attr = TRUE)
  }
})

test_that("the smallest Plackett-Burman design is chosen, with dummies last", {
  design <- design_plackett_burman(8)
  expect_equal(colnames(coded(design))[8:11], c("H", "dummy1", "dummy2", "dummy3"))
  expect_equal(nrow(design_plackett_burman(12)), 16)
  expect_error(design_plackett_burman(12, runs = 12), "nearest has 16")
  expect_error(design_plackett_burman(5, runs = 18), "nearest has 20")
  expect_error(design_plackett_burman(48), "runs = 64")
  expect_error(design_plackett_burman(list(a = 1:3)), "design_factorial")
})
