test_that("no name masks one of base R or of a usual companion", {
  ours <- c(getNamespaceExports("cuvette"), utils::data(package = "cuvette")$results[, "Item"])
  ours <- setdiff(ours, c("augment", "autoplot", "glance", "tidy"))
  companions <- c("base", "stats", "utils", "graphics", "ggplot2", "dplyr", "pls", "rsm", "MASS")
  for (package in Filter(rlang::is_installed, companions)) {
    expect_equal(intersect(ours, getNamespaceExports(package)), character())
  }
  expect_equal(intersect(ours, ls("package:datasets")), character())
})
