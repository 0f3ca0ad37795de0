test_that("every linkage gives hclust()'s tree, from data and from distances", {
  withr::local_seed(1)
  for (x in list(random_matrix(2, 3), random_matrix(90, 6), random_matrix(620, 20))) {
    d <- dist(x)
    for (linkage in names(linkages)) {
      expected <- reference_tree(d, linkage)
      expect_same_tree(fit_clusters(x, linkage), expected)
      expect_same_tree(fit_clusters(d, linkage), expected)
    }
  }
})

test_that("ties are settled as in hclust()", {
  # Elsewhere a compiler may fuse the products of either side, which moves ties by rounding.
  skip_if_not(R.version$arch == "x86_64")
  withr::local_seed(1)
  grids <- lapply(1:3, function(p) matrix(sample(5, 120 * p, replace = TRUE), 120))
  for (x in c(grids, list(iris[1:4], five_points))) {
    for (linkage in names(linkages)) {
      expected <- reference_tree(dist(x), linkage)
      for_each_simd_level(function() expect_same_tree(fit_clusters(x, linkage), expected))
      manhattan <- reference_tree(dist(x, "manhattan"), linkage)
      expect_same_tree(fit_clusters(x, linkage, "manhattan"), manhattan)
    }
  }
})

test_that("four linkages give the same tree without storing the distances", {
  withr::local_seed(1)
  chain <- cbind(cumsum(1.02^(1:300)))
  tables <- list(random_matrix(3, 2), chain, random_matrix(700, 3) + 1e8, random_matrix(650, 45))
  for (x in tables) {
    for (linkage in c("ward.D2", "single", "centroid", "median")) {
      expected <- reference_tree(dist(x), linkage)
      for_each_simd_level(function() expect_same_tree(fit_unstored(x, linkage), expected))
    }
  }
  x <- tables[[4]]
  expect_same_tree(fit_unstored(x, "single", "manhattan"), hclust(dist(x, "manhattan"), "single"))
  expect_same_tree(
    fit_unstored(x, "ward", "mahalanobis"), hclust(distances(x, "mahalanobis"), "ward.D2")
  )
})

test_that("a large tree does not depend on the threads, or on how it is computed", {
  withr::local_seed(1)
  x <- random_matrix(2500, 400) * rep(0.9^(1:400), each = 2500)
  one <- withr::with_options(list(cuvette.threads = 1), fit_unstored(x))
  expect_identical(fit_unstored(x)$tree, one$tree)
  expect_same_tree(one, as.hclust(fit_clusters(x)))
})

test_that("on tied data each unstored merge joins a nearest pair", {
  withr::local_seed(1)
  x <- matrix(sample(4, 240, replace = TRUE), 80)
  for (linkage in c("ward", "single", "centroid", "median")) {
    fit <- fit_unstored(x, linkage)
    nearest <- vapply(80:2, function(k) min(cluster_distances(fit, k)), 1)
    expect_equal(fit$tree$height, nearest, tolerance = 1e-7)
  }
  single <- as.hclust(fit_unstored(x, "single"))
  expect_close(cophenetic(single), cophenetic(hclust(dist(x), "single")))
  expect_equal(heights(matrix(1, 3000, 2)), numeric(2999))
})

test_that("Ward and centroid heights come from squared distances", {
  p <- c(0, 1, 4, 10)
  expect_close(heights(p), c(1, 4.041452, 10.206207), 1e-7)
  expect_close(heights(p, "centroid"), c(1, 3.5, 25 / 3))
  expect_close(heights(dist(p), "centroid"), c(1, 3.5, 25 / 3))
})

test_that("a square matrix of distances is not taken for data", {
  square <- as.matrix(dist(c(a = 0, b = 1, c = 4, d = 10)))
  for (x in list(square, as.data.frame(square))) {
    expect_message(fit <- fit_clusters(x, "complete"), class = "cuvette_message_distances")
    expect_equal(as.hclust(fit)$height, c(1, 4, 10))
    expect_named(fit$cluster, letters[1:4])
  }
  expect_no_message(fit_clusters(replace(square, 2, 7)))
})

test_that("tied heights give exactly k clusters, and never fall", {
  for (linkage in names(linkages)) {
    for (k in 1:6) {
      fit <- fit_clusters(c(1, 1, 1, 5, 5, 9), linkage, k = k)
      expect_setequal(fit$cluster, seq_len(k))
      expect_equal(fit$cluster, cutree(as.hclust(fit), k))
    }
  }
  grid <- expand.grid(a = (1:7) / 10, b = (1:7) / 10)
  expect_false(is.unsorted(heights(grid)))
  expect_false(is.unsorted(heights(0.3 * diag(40), "average")))
  expect_false(is.unsorted(fit_unstored(grid)$tree$height))
})

test_that("the default cut and the silhouettes find planted groups, in any row order", {
  withr::local_seed(1)
  for (groups in c(2, 4, 14)) {
    data <- blob_data(groups, 12, 14)
    rows <- sample(nrow(data$x))
    fit <- fit_clusters(data$x[rows, 14:1])
    expect_equal(fit$cluster, match(data$group[rows], unique(data$group[rows])))
    expect_equal(glance(fit)$suggested_k, groups)
  }
  expect_equal(fit_clusters(matrix(1, 5, 2))$k, 1)
})

test_that("a cluster is labeled by as many members as fit", {
  fit <- fit_clusters(USArrests, k = 2, scale = TRUE)
  expect_equal(labels(cluster_distances(fit)), c("Alabama+Alaska+17 more", "Arkansas+30 more"))
})

test_that("variables are clustered by their correlations", {
  fit <- fit_clusters(wines[-1], "average", k = 3, of = "variables")
  expected <- hclust(as.dist(1 - cor(wines[-1])), "average")
  expect_same_tree(fit, expected)
  expect_equal(fit$cluster, cutree(expected, 3))
  expect_equal(augment(fit)$variable, names(wines)[-1])
  expect_equal(labels(as.dendrogram(fit)), names(wines)[-1][expected$order])
  expect_error(predict(fit, wines), "are of variables")
})

test_that("a matrix too large for memory is refused, naming the linkages that need none", {
  withr::local_options(cuvette.memory = 1e9)
  expect_error(
    fit_clusters(seq_len(1e5), "average"), "40 GB.*single.*ward.*centroid.*median",
    class = "cuvette_error_memory"
  )
})

test_that("bad input is named", {
  d <- dist(c(a = 0, b = 1, c = 4, d = 10))
  expect_error(fit_clusters(replace(d, 5, NA)), "\"b\" and \"d\"", class = "cuvette_error_missing")
  expect_error(fit_clusters(replace(dist(1:20), 1, -1)), "objects 1 and 2 is -1")
  expect_error(fit_clusters(replace(dist(1:20), 19, Inf)), "objects 1 and 20 is Inf")
  expect_error(fit_clusters(replace(dist(1:20), 20, NaN)), "objects 2 and 3 is NaN")
  expect_error(fit_clusters(dist(1)), "at least 2 objects")
  expect_error(fit_clusters(d, scale = TRUE), "`scale` needs data")
  expect_error(fit_clusters(d, data = blood), "goes with a formula")
  expect_error(fit_clusters(blood, "nearest"), "`linkage` must be one of")
  expect_error(fit_clusters(blood, k = 7), "at most 6")
  expect_error(cluster_distances(d), "a model from fit_clusters")
  expect_equal(heights(replace(d, 1, -1e-16), "single"), c(0, 3, 6))
  expect_equal(heights(as.dist(matrix(1:9, 3)), "single"), c(2, 3))
})
