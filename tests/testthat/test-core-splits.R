splits_of <- function(folds, n = 12, groups = NULL, y = matrix(as.double(seq_len(n)))) {
  make_splits(folds, list(x = matrix(as.double(seq_len(n))), y = y, groups = groups))
}
tests_of <- function(...) lapply(splits_of(...), `[[`, "test")

test_that("ordered schemes give the rows they promise", {
  expect_equal(tests_of(folds_loo(), 3), list(1, 2, 3))
  expect_equal(tests_of(folds_blocks(3), 7), list(1:3, 4:5, 6:7))
  expect_equal(tests_of(folds_venetian(3), 7), list(c(1, 4, 7), c(2, 5), c(3, 6)))
  expect_equal(tests_of(folds_holdout(1:12 > 9)), list(10:12))
  in_time <- splits_of(folds_time(6, k = 2))
  expect_equal(lapply(in_time, `[[`, "test"), list(7:9, 10:12))
  expect_equal(lapply(in_time, training_rows, 12), list(1:6, 1:9))
})

test_that("random folds test every row once a repeat, and spread the classes", {
  withr::local_seed(1)
  y <- factor(rep(c("a", "b"), c(20, 5)))
  tests <- tests_of(folds_random(5, repeats = 2), 25, y = y)
  expect_equal(sort(unlist(tests[1:5])), 1:25)
  expect_equal(sort(unlist(tests[6:10])), 1:25)
  expect_false(identical(tests[1:5], tests[6:10]))
  expect_equal(vapply(tests, function(rows) sum(y[rows] == "b"), 1L), rep(1L, 10))
  expect_equal(lengths(tests_of(folds_split(4, test = 0.2), 25)), rep(5, 4))
})

test_that("no scheme separates a group", {
  withr::local_seed(2)
  groups <- sample(rep(1:8, 3))
  schemes <- list(
    NULL, folds_random(4, 2), folds_loo(), folds_blocks(3), folds_venetian(3), folds_split(3),
    folds_holdout(1:4), folds_time(20)
  )
  for (folds in schemes) {
    shared <- lapply(suppressMessages(splits_of(folds, 24, groups)), function(split) {
      intersect(groups[split$test], groups[training_rows(split, 24)])
    })
    expect_length(unlist(shared), 0)
  }
  expect_message(splits_of(folds_holdout(1), 4, c(1, 1, 2, 3)), "row 2")
})

test_that("exact copies are replicates, and join the given groups", {
  x <- cbind(c(1, 2, 1, 1, 5, 2, 0, -0), c(NA, 3, NA, NA, 5, 4, 1, 1))
  y <- matrix(c(1, 1, 1, 2, 1, 1, 3, 3))
  expect_equal(replicate_groups(list(x = x, y = y)), c(1, 2, 1, 3, 4, 5, 6, 6))
  groups <- c(1, 2, 3, 4, 3, 5, 6, 7)
  expect_equal(replicate_groups(list(x = x, y = y, groups = groups)), c(1, 2, 1, 3, 1, 4, 5, 5))
})

test_that("impossible schemes are refused", {
  expect_error(splits_of(folds_holdout(13)), "row 13")
  expect_error(splits_of(folds_holdout(1:11)), "fewer than 2")
  expect_error(splits_of(folds_time(12)), "initial")
  expect_error(splits_of(NULL, groups = rep(1, 12)), "all rows are in one")
  expect_error(folds_random(1), "`k`")
  expect_error(folds_split(test = 1), "`test`")
  expect_error(folds_holdout(0), "test_rows")
  data <- linear_data()
  expect_error(fit_pls(data$x, data$y, folds = 21), "21 folds.*20 groups")
  expect_error(fit_pls(data$x, data$y, folds = 1:5), "scheme such as")
  expect_error(fit_pls(data$x, data$y, folds = rep(1, 20)), "2 different")
  expect_error(fit_pls(data$x, data$y, folds = c(NA, 2:20)), "row 1")
  expect_warning(fit_pls(data$x, data$y, folds = rep(1:2, 10), groups = rep(1:5, 4)), "separates")
})

test_that("every scheme describes itself, and can tune inside another", {
  data <- linear_data(30)
  schemes <- list(
    "3 random folds, 2 times" = folds_random(3, 2), "leave-one-out" = folds_loo(),
    "30 consecutive" = folds_blocks(30), "3 venetian" = folds_venetian(3),
    "20% for testing" = folds_split(2), "5 rows" = folds_holdout(26:30), time = folds_time(25)
  )
  for (words in names(schemes)) {
    expect_output(print(schemes[[words]]), words)
    cv <- cross_validate(fit_pls(data$x, data$y, folds = schemes[[words]]), folds = folds_blocks(3))
    expect_lt(tidy(cv)$rmse, 1e-8)
  }
})
