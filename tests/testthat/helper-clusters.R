# hclust(), with centroid and median linkage on squared distances and their heights as roots.
reference_tree <- function(d, linkage) {
  squared <- linkage %in% c("centroid", "median")
  tree <- stats::hclust(if (squared) d^2 else d, linkage)
  tree$height <- if (squared) sqrt(tree$height) else tree$height
  tree
}

expect_same_tree <- function(fit, expected) {
  tree <- stats::as.hclust(fit)
  testthat::expect_identical(tree[c("merge", "order")], expected[c("merge", "order")])
  testthat::expect_equal(tree$height, expected$height, tolerance = 1e-10)
}

heights <- function(...) {
  stats::as.hclust(fit_clusters(...))$height
}

# A memory limit too low for any distance matrix forces the algorithms that need none.
fit_unstored <- function(...) {
  withr::with_options(list(cuvette.memory = 1), fit_clusters(...))
}

# Round groups of `size` points, far apart.
blob_data <- function(groups = 3, size = 20, p = 4) {
  group <- rep(seq_len(groups), each = size)
  list(x = 12 * diag(1, groups, p)[group, ] + random_matrix(groups * size, p), group = group)
}
