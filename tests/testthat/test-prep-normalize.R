test_that("each row is divided by its own size", {
  x <- rbind(c(a = 1, b = 2, c = 5), c(3, -4, 3))
  expect_equal(preprocess(x, prep_normalize()), x / c(8, 2))
  expect_equal(preprocess(x, prep_normalize("max")), x / c(5, 4))
  expect_equal(preprocess(x * 1e-30, prep_normalize("length")), x / sqrt(c(30, 34)))
})

test_that("a row without a size is an error in training and NA in new data", {
  x <- rbind(c(1, 2, 5), c(0.1, 0.2, -0.3), c(1, NA, 2), 0)
  expect_error(preprocess(x, prep_normalize()), "rows 2, 3 and 4", class = "cuvette_error_prep")
  expect_warning(new <- preprocess(x[1, ], prep_normalize("max"), newdata = x), "rows 3 and 4")
  expect_equal(rowSums(is.na(new)), c(0, 0, 3, 3))
})
