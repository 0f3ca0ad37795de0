test_that("the aliases of a quarter fraction are those worked by hand", {
  found <- alias_structure(design_fractional(5, generators = c("D = AB", "E = -AC")), order = 2)
  expect_equal(found$resolution, 3)
  expect_equal(found$defining_relation, c("ABD", "-ACE", "-BCDE"))
  expect_equal(found$generators, c("D = AB", "E = -AC"))
  expect_equal(found$chains$effect, c("A", "B", "C", "D", "E", "BC", "BE"))
  expect_equal(found$chains$aliases, c("BD = -CE", "AD", "-AE", "AB", "-AC", "-DE", "-CD"))
  expect_output(print(found), "Resolution III")
  expect_equal(summary(found)$word_lengths$words, c(2, 1))
  expect_plots(found)
})

test_that("aliases come from the runs, however they were made", {
  expect_equal(
    alias_structure(as_design(enzyme, paste0("x", 1:5)))$defining_relation, "x1:x2:x3:x4:x5"
  )
  full <- design_factorial(3, center_points = 2)
  expect_equal(alias_structure(full)$resolution, Inf)
  expect_output(print(alias_structure(full)), "no effect is aliased")
  expect_equal(alias_structure(subset(full, A * B * C < 0))$defining_relation, "-ABC")
  expect_equal(
    alias_structure(design_central_composite(5, "inscribed", cube_runs = 16))$resolution, 5
  )
  design <- design_fractional(list(ph = 1:2, t = 1:2, s = c("a", "b"), u = 1:2, v = 1:2), runs = 8)
  again <- design_fractional(
    5, generators = alias_structure(design_fractional(5, runs = 8))$generators
  )
  expect_equal(
    unname(coded(again)[order(again$std_order), ]), unname(coded(design)[order(design$std_order), ])
  )
  expect_error(alias_structure(design_box_behnken(3)), "no two-level cube")
  expect_error(
    alias_structure(design_fractional(60, runs = 64), order = 5), class = "cuvette_error_size"
  )
})

test_that("the 12-run design is partly aliased", {
  found <- alias_structure(design_plackett_burman(11))
  expect_false(found$regular)
  expect_equal(found$resolution, 3)
  expect_equal(found$word_lengths[["3"]], choose(11, 3) / 9)
  expect_equal(found$partial$correlated, rep(45, 11))
  expect_equal(found$partial$largest, rep(1 / 3, 11))
  expect_output(print(found), "partly aliased")
})
