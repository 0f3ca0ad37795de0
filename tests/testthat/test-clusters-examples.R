# The worked examples of the shipped tables. The values were computed in base R 4.2, to ten digits.

test_that("the blood samples have the known distances", {
  expect_close(distances(blood), c(
    0.3535533906, 1.063014581, 3.201562119, 2.704163457, 2.657536453, 0.7106335202, 3.259601203,
    2.657536453, 2.704163457, 3.54682957, 2.77353565, 2.990401311, 1.030776406, 0.5590169944,
    0.7071067812
  ))
  expect_close(distances(blood, "manhattan"), c(
    0.5, 1.5, 4.5, 3.75, 3.75, 1, 4.5, 3.75, 3.75, 4.6, 3.85, 3.85, 1.25, 0.75, 1
  ))
  expect_close(distances(blood, "mahalanobis"), c(
    0.8123317881, 2.40796934, 2.085248236, 2.869137649, 1.823272099, 1.595850826, 2.043328341,
    2.262355645, 1.688240237, 2.803477362, 1.731363389, 2.431647245, 1.841074424, 0.3844869265,
    1.624663576
  ))
})

test_that("the blood samples have the known heights and two groups under every linkage", {
  known <- list(
    mcquitty = c(0.3535533906, 0.5590169944, 0.8689415938, 0.8868240507, 2.919679213),
    average = c(0.3535533906, 0.5590169944, 0.8689415938, 0.8868240507, 2.943925519),
    single = c(0.3535533906, 0.5590169944, 0.7071067812, 0.7106335202, 2.657536453),
    complete = c(0.3535533906, 0.5590169944, 1.030776406, 1.063014581, 3.54682957),
    ward.D = c(0.3535533906, 0.5590169944, 0.9722497936, 1.064580937, 7.357075999),
    ward.D2 = c(0.3535533906, 0.5590169944, 0.9682458366, 1.023881504, 5.00682867),
    centroid = c(0.3535533906, 0.5590169944, 0.8385254916, 0.8867073925, 2.890693881),
    median = c(0.3535533906, 0.5590169944, 0.8385254916, 0.8867073925, 2.861189656)
  )
  for (linkage in names(known)) {
    expect_close(heights(blood, linkage), known[[linkage]])
    expect_equal(fit_clusters(blood, linkage)$cluster, rep(1:2, each = 3))
  }
})

test_that("the WPGMA matrices of the blood samples shrink as by hand", {
  fit <- fit_clusters(blood, "wpgma")
  at <- function(k) as.matrix(cluster_distances(fit, k))
  expect_close(at(5)["1+2", -1], c(0.8868240507, 3.230581661, 2.680849955, 2.680849955))
  expect_close(at(4)["4+6", c("5", "3", "1+2")], c(0.8689415938, 3.268615441, 2.955715808))
  expect_close(at(3)["4+5+6", c("1+2", "3")], c(2.818282881, 3.021075545))
  expect_close(at(2)["1+2+3", "4+5+6"], 2.919679213)
})

test_that("the olive oils give Minitab's Ward trees, from the data and from four scores", {
  oils <- olive_oils[-1]
  scaled <- fit_clusters(oils, "ward.D", k = 3, scale = TRUE)
  scores <- fit_clusters(oils, "ward.D", k = 3, prep = list(prep_scale(), prep_pca(4)))
  expect_close(tidy(scaled)$height, c(
    1.109820346, 1.158469753, 1.175492573, 1.450394386, 1.617679179, 1.651911222, 1.700667258,
    1.857208497, 2.194079844, 2.485594913, 2.744835407, 2.80006945, 2.977522501, 3.532541425,
    4.072198406, 4.888406755, 5.312036965, 8.644301858, 19.66964563
  ))
  expect_close(tidy(scores)$height, c(
    0.911567349, 0.9564078641, 0.9862988851, 1.01726983, 1.096059249, 1.467322371, 1.579325062,
    1.726182103, 1.862918308, 2.094272083, 2.406568092, 2.648056763, 3.183797952, 3.204837838,
    3.998803265, 4.894922717, 5.372752863, 8.660160067, 20.10338415
  ))
  expect_equal(scaled$cluster, rep(c(1, 2, 3, 1, 2), c(5, 5, 5, 4, 1)))
  expect_equal(scores$cluster, scaled$cluster)
  expect_equal(tidy(scaled, "clusters")$size, c(9, 6, 5))
})

test_that("other conventions give the olive oils other top heights", {
  oils <- olive_oils[-1]
  expect_close(max(heights(oils, scale = TRUE)), 12.02436472)
  expect_close(max(heights(oils, prep = list(prep_scale(), prep_pca(4)))), 12.00095995)
  expect_close(max(heights(oils, "ward.D")), 52.76010024)
  expect_close(max(heights(scale(oils) * sqrt(20 / 19), "ward.D")), 20.18063061)
})

test_that("the five points have the known distances, heights and similarity levels", {
  expect_close(distances(five_points), c(
    2.236067977, 2.236067977, 10, 10.29563014, 1.414213562, 8.062257748, 8.544003745, 7.810249676,
    8.062257748, 1.414213562
  ))
  single <- tidy(fit_clusters(five_points, "single"))
  expect_close(single$height, c(1.414213562, 1.414213562, 2.236067977, 7.810249676))
  expect_close(single$similarity, c(86.26394361, 86.26394361, 78.28138786, 24.14014908))
  complete <- tidy(fit_clusters(five_points, "complete"))
  expect_close(complete$height, c(1.414213562, 1.414213562, 2.236067977, 10.29563014))
  expect_close(complete$similarity, c(86.26394361, 86.26394361, 78.28138786, 0))
  expect_equal(
    complete[c("clusters", "first", "second", "size")],
    data.frame(clusters = 4:1, first = c(2, 4, 1, 1), second = c(3, 5, 2, 4), size = c(2, 2, 3, 5))
  )
})
