test_that("the dendrogram has the tree's leaves, heights and clusters", {
  fit <- fit_clusters(USArrests[1:12, ], k = 3, scale = TRUE)
  tree <- as.hclust(fit)
  plot <- autoplot(fit)
  expect_equal(ggplot2::layer_scales(plot)$x$get_labels(), tree$labels[tree$order])
  expect_setequal(plot$data$y, c(0, tree$height))
  feet <- plot$data[plot$data$y == 0, ]
  expect_equal(as.integer(feet$cluster[order(feet$x)]), unname(fit$cluster[tree$order]))
  expect_equal(sum(is.na(plot$data$cluster)), 3)
  expect_equal(nlevels(autoplot(fit, k = 5)$data$cluster), 5)
  expect_setequal(autoplot(fit, similarity = TRUE)$data$y, c(100, tidy(fit)$similarity))
})

test_that("a large tree is drawn down to branches whose sizes add up", {
  withr::local_seed(1)
  fit <- fit_clusters(blob_data(3, 1000)$x)
  labels <- ggplot2::layer_scales(autoplot(fit))$x$get_labels()
  expect_length(labels, 50)
  expect_equal(sum(as.integer(gsub("[()]", "", labels))), 3000)
  expect_equal(sum(autoplot(fit, leaves = 5000)$data$y == 0), 3000)
})

test_that("every plot is drawn for each kind of input", {
  expect_plots(fit_clusters(dist(blood), "centroid"))
  expect_plots(fit_clusters(wines[-1], of = "variables"))
  expect_plots(fit_clusters(meat, k = 14))
  expect_plots(fit_clusters(c(1, 2, 5), k = 1))
})

test_that("the profiles of many clusters are a heat map of their means", {
  fit <- fit_clusters(USArrests, k = 15)
  means <- rowsum(scale(USArrests), fit$cluster) / tabulate(fit$cluster)
  expect_equal(autoplot(fit, type = "profiles")$data$value, as.vector(t(means)))
})
