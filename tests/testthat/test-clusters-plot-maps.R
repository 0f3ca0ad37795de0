test_that("the heat map has its rows and columns in the order of their trees", {
  z <- scale(as.matrix(wines[-1]))
  fit <- fit_clusters(wines[-1], k = 3, scale = TRUE)
  columns <- stats::hclust(stats::dist(t(z)), "average")$order
  expect_close(autoplot(fit, "heatmap")$data$value, z[as.hclust(fit)$order, columns], 0.01)
  expect_plots(fit_clusters(wines[-1], of = "variables"))
})

test_that("a large heat map averages neighbors, and keeps a spectrum in order", {
  x <- meat$spectra[rep(1:150, 4), ]
  cells <- autoplot(fit_clusters(x, groups = FALSE), "heatmap")$data
  expect_equal(nrow(cells), 400 * 100)
  expect_gt(stats::cor(tapply(cells$value, cells$x, stats::sd), apply(x, 2, stats::sd)), 0.99)
})

test_that("clusters from distances show those, and their principal coordinates", {
  fit <- fit_clusters(eurodist, k = 3)
  order <- as.hclust(fit)$order
  expect_close(autoplot(fit, "heatmap")$data$value, as.matrix(eurodist)[order, order])
  map <- autoplot(fit, "scores")$data
  expect_close(abs(cbind(map$x, map$y)), abs(stats::cmdscale(eurodist)))
})

test_that("the score plot has the clusters on the components of the clustered table", {
  fit <- fit_clusters(wines[-1], k = 3, scale = TRUE)
  plot <- autoplot(fit, "scores", components = 2:3, newdata = wines[1:2, ])
  expect_close(plot$data$y, fit_pca(wines[-1], 3, scale = TRUE)$scores[, 3])
  expect_equal(as.integer(plot$data$color), unname(fit$cluster))
  expect_close(utils::tail(ggplot2::ggplot_build(plot)$data, 1)[[1]]$y, plot$data$y[1:2])
})

test_that("the heat map takes a strip of known classes, and names on request", {
  fit <- fit_clusters(iris[1:4], k = 3)
  plot <- autoplot(fit, type = "heatmap", color = iris$Species, labels = TRUE)
  strip <- Filter(function(layer) inherits(layer$geom, "GeomSegment"), plot$layers)[[1]]
  expect_equal(strip$data$color, iris$Species[fit$tree$order])
  expect_length(plot$scales$get_scales("y")$labels, 150)
  expect_no_warning(ggplot2::ggplotGrob(plot))
})
