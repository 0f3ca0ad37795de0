test_that("main effects are clear of each other and of all second-order terms", {
  for (count in c(3:12, 15, 21, 26, 28, 40, 50)) {
    z <- coded(design_definitive(count))
    expect_lte(nrow(z), max(9, 2 * count + 7))
    expect_true(all(colSums(z == 0) == 3))
    expect_true(is_diagonal(crossprod(z)))
    if (count <= 15) expect_true(all(crossprod(z, second_order(z)[, -(1 + seq_len(count))]) == 0))
    expect_equal(qr(cbind(1, z, z^2))$rank, 2 * count + 1)
  }
  for (order in conference_orders) {
    expect_equal(crossprod(conference_matrix(order)), (order - 1) * diag(order))
  }
})

test_that("extra runs, categories and blocks keep the mirror images", {
  expect_equal(nrow(design_definitive(6)), 13)
  expect_equal(nrow(design_definitive(5, extra_runs = 4, center_points = 3)), 19)
  factors <- list(a = 1:2, b = 1:2, c = 1:2, d = 1:2, e = c("x", "y"), f = c("u", "v"))
  z <- coded(design_definitive(factors))
  expect_equal(nrow(z), 14)
  expect_true(all(abs(z[, 5:6]) == 1) && all(crossprod(z, cbind(1, z^2, z[, 1] * z)) == 0))
  expect_lt(max(abs(stats::cor(z)[upper.tri(diag(6))])), 0.2)
  blocked <- design_definitive(6, blocks = 2)
  expect_orthogonal_blocks(blocked, coded(blocked))
  expect_equal(nrow(evaluate_design(blocked, ~ . + A^2 + B^2 + C^2 + D^2 + E^2 + `F`^2)$power), 12)
  expect_error(design_definitive(51), "50 factors")
  expect_error(design_definitive(list(a = 1:2, b = c("x", "y", "z"))), "\"b\"")
})
