expect_like_prcomp <- function(x, ncomp, ..., scale = FALSE, tolerance = 1e-7) {
  fit <- fit_pca(x, ncomp, ..., scale = scale)
  reference <- stats::prcomp(x, rank. = ncomp, scale. = scale)
  expect_close(fit$variance / reference$sdev[1:ncomp]^2, rep(1, ncomp), tolerance)
  expect_close(fit$total_variance, sum(reference$sdev^2))
  expect_same_axes(fit$loadings, reference$rotation, tolerance)
  expect_same_axes(fit$scores, reference$x, tolerance)
  expect_close(fitted(fit), fit$scores)
}

test_that("components are those of prcomp() on every shape, and on tied values", {
  withr::local_seed(1)
  for (shape in list(c(30, 7), c(9, 40), c(12, 12), c(2, 5), c(6, 1))) {
    x <- random_matrix(shape[1], shape[2])
    for (method in c("svd", "nipals")) {
      expect_like_prcomp(x, min(shape[1] - 1, shape[2]), method, tolerance = 1e-6)
    }
  }
  expect_like_prcomp(matrix(sample(0:2, 400, TRUE), 50), 8, scale = TRUE)
  expect_like_prcomp(random_matrix(4500, 6), 3, scale = TRUE)
  expect_like_prcomp(random_matrix(6, 4500), 3)
  expect_like_prcomp(meat$spectra, 100)
  expect_like_prcomp(mixture_data(340, 320, 1e-4)$x, 320, tolerance = 1e-6)
})

test_that("a few components of a large table are right at every SIMD level", {
  withr::local_seed(2)
  for (x in list(mixture_data(330, 290)$x, mixture_data(290, 330)$x, random_matrix(400, 300))) {
    for_each_simd_level(function() expect_like_prcomp(x, 4))
  }
  two <- withr::with_options(list(cuvette.threads = 2), fit_pca(x, 4)$loadings)
  expect_identical(withr::with_options(list(cuvette.threads = 1), fit_pca(x, 4)$loadings), two)
})

test_that("components ten orders of magnitude down keep their digits", {
  withr::local_seed(3)
  values <- 10^-(0:10)
  for (shape in list(c(40, 15), c(15, 40), c(300, 260), c(260, 300))) {
    planted <- with_singular_values(shape[1], shape[2], values)
    fit <- fit_pca(planted$x, 11)
    expect_lt(max(abs(sqrt(fit$variance * (shape[1] - 1)) / values - 1)), 1e-5)
    expect_same_axes(fit$loadings, planted$v, 1e-5)
    expect_close(crossprod(fit$loadings), diag(11), 1e-9)
    expect_close(stats::cor(fit$scores), diag(11), 1e-9)
  }
})

test_that("a repeated eigenvalue is found as often as it occurs", {
  withr::local_seed(4)
  values <- c(rep(5, 8), seq(1, 0.1, length.out = 30))
  fit <- fit_pca(with_singular_values(320, 300, values)$x, 9)
  expect_close(sqrt(319 * fit$variance), values[1:9])
  design <- as.matrix(expand.grid(a = c(-1, 1), b = c(-1, 1), c = c(-1, 1)))
  for (method in c("svd", "nipals")) {
    fit <- fit_pca(design, method = method)
    expect_close(fit$variance, rep(8 / 7, 3))
    expect_close(tcrossprod(fit$scores, fit$loadings), design)
  }
  expect_close(fit_pca(diag(200), 5)$variance, rep(1 / 199, 5))
})

test_that("offsets and units do not change the components", {
  withr::local_seed(5)
  x <- round(1024 * mixture_data(260, 240)$x) / 1024
  expect_close(fit_pca(x + 2^30, 3)$loadings, fit_pca(x, 3)$loadings)
  for (method in c("svd", "nipals")) {
    for (unit in c(1e-6, 1e-100, 1e100)) {
      fit <- fit_pca(scale(USArrests) * unit, 3, method)
      expect_close(fit$eigenvalues$share, c(0.620060, 0.247441, 0.089141), 1e-5)
    }
  }
  for (unit in c(1e-100, 1e100)) {
    expect_close(fit_pca(x * unit, 3)$loadings, fit_pca(x, 3)$loadings)
  }
  expect_error(fit_pca(x * 1e200), class = "cuvette_error_infinite")
})

test_that("NIPALS is not trapped by its start", {
  x <- cbind(c(1, -1, 1, -1), c(3, 3, -3, -3))
  expect_close(sqrt(fit_pca(x, method = "nipals")$variance), c(3.464102, 1.154701), 1e-6)
  # The largest column is orthogonal to the leading component.
  x <- cbind(x[, 2], 2.5 * x[, c(1, 1)])
  for (trace in c(FALSE, TRUE)) {
    expect_close(fit_pca(x, 1, "nipals", trace = trace)$variance, 50 / 3)
  }
  x <- linear_data()$x
  expect_close(fit_pca(cbind(k = 1, x), method = "nipals")$scores, fit_pca(x)$scores)
})

test_that("NIPALS parts close components to five digits, or warns", {
  withr::local_seed(6)
  planted <- with_singular_values(30, 8, c(1, 0.9995, 0.5))
  expect_same_axes(fit_pca(planted$x, 3, "nipals")$loadings, planted$v, 1e-6)
  expect_warning(
    fit_pca(planted$x, 1, "nipals", max_iterations = 5), "component 1",
    class = "cuvette_warning_convergence"
  )
})

test_that("there are no components past the rank", {
  x <- linear_data()$x
  x[, 3] <- x[, 1] + x[, 2]
  for (method in c("svd", "nipals")) {
    for (offset in c(0, 1e7)) {
      expect_warning(fit <- fit_pca(x + offset, 3, method), "only 2")
      expect_equal(dim(fit$scores), c(20, 2))
    }
    expect_equal(expect_no_warning(fit_pca(x, method = method))$ncomp, 2)
    expect_error(fit_pca(matrix(1, 4, 3), method = method), class = "cuvette_error_constant")
  }
  withr::local_seed(7)
  expect_equal(fit_pca(with_singular_values(300, 280, 3:1)$x)$ncomp, 3)
  expect_equal(fit_pca(meat, variance = 1, prep = prep_snv())$ncomp, 99)
})

test_that("missing cells leave finite scores and orthonormal loadings", {
  x <- linear_data()$x
  x[cbind(c(1, 5, 9), 1:3)] <- NA
  fit <- fit_pca(x)
  expect_equal(fit$method, "nipals")
  expect_true(all(is.finite(fit$scores)))
  expect_close(crossprod(fit$loadings), diag(3))
  expect_equal(fitted(fit), fit$scores)
  expect_equal(fit$imputed[1:2], data.frame(row = c(1, 5, 9), variable = c("a", "b", "c")))
  expect_output(print(fit), "3 missing cells")
  expect_error(fit_pca(x, method = "svd"), "rows 1, 5 and 9", class = "cuvette_error_missing")
  x[3, ] <- NA
  expect_error(fit_pca(x), "row 3", class = "cuvette_error_missing")
})

test_that("missing cells are estimated in their own units, and new rows with gaps are scored", {
  withr::local_seed(8)
  whole <- mixture_data(200, 40)$x
  x <- replace(whole, sample(8000, 400), NA)
  for (scale in c(FALSE, TRUE)) {
    fit <- fit_pca(x, 4, scale = scale)
    expect_lt(sqrt(mean((fit$imputed$estimate - whole[is.na(x)])^2)), 0.015)
    complete <- fit_pca(whole, 4, scale = scale)
    expect_close(fit$variance, complete$variance, 0.03)
    expect_close(predict(complete, x), complete$scores, 0.02)
  }
  exact <- with_singular_values(20, 6, c(3, 1))$x
  fit <- fit_pca(exact, 2)
  expect_close(predict(fit, replace(exact[1, ], 2:4, NA)), fit$scores[1, ], 1e-7)
})

test_that("with all components, a gap gets its regression estimate", {
  fit <- fit_pca(cbind(wines[-1], k = 1), 13)
  row <- cbind(replace(wines[1, -1], "proline", NA), k = NA)
  filled <- replace(row, c("proline", "k"), c(predict(stats::lm(proline ~ ., wines[-1]), row), 1))
  expect_equal(predict(fit, row), predict(fit, filled))
})

test_that("a share of variance sets the number of components", {
  withr::local_seed(9)
  x <- random_matrix(80, 40)
  shares <- cumsum(stats::prcomp(x)$sdev^2) / sum(apply(x, 2, stats::var))
  for (share in c(0.01, 0.3, 0.9, shares[12])) {
    expect_equal(fit_pca(x, variance = share)$ncomp, which(shares >= share)[1])
  }
  expect_equal(fit_pca(x)$ncomp, 10)
  fit <- fit_pca(replace(x, 1:3, NA), variance = 0.3)
  expect_equal(fit$ncomp, which(shares >= 0.3)[1])
  expect_equal(fitted(fit), fit$scores)
})

test_that("Wold's criterion finds the planted number of components", {
  withr::local_seed(10)
  for (rank in c(1, 3, 12)) {
    x <- with_singular_values(70, 40, 60 * 0.9^(1:rank))$x + 0.3 * random_matrix(70, 40)
    fit <- fit_pca(x, criterion = "wold")
    expect_equal(fit$ncomp, rank)
    expect_equal(fit$validation$ratio > 0.95, seq_len(rank + 1) > rank)
    expect_close(fit$validation$rss[rank], sum(augment(fit)$.q))
    expect_equal(fit_pca(replace(x, sample(2800, 50), NA), criterion = "wold")$ncomp, rank)
  }
  axes <- qr.Q(qr(cbind(1, c(1, 0, -1), c(1, -2, 1))))
  graded <- stats::poly(1:30, 3) %*% (c(100, 10, 1) * t(axes))
  expect_lt(fit_pca(graded, criterion = "wold")$ncomp, 3)
  expect_warning(
    fit_pca(random_matrix(50, 30), criterion = "wold"),
    class = "cuvette_warning_criterion"
  )
})

test_that("communalities, T2, Q and their contributions follow their definitions", {
  fit <- fit_pca(USArrests[1:40, ], 2, scale = TRUE)
  expect_close(fit$communality, rowSums(stats::cor(USArrests[1:40, ], fit$scores)^2))
  new <- USArrests[41:50, ]
  scores <- predict(fit, new)
  residuals <- scale(new, fit$center, 1 / fit$factor) - tcrossprod(scores, fit$loadings)
  table <- augment(fit, new)
  expect_close(table$.PC2, scores[, 2])
  expect_close(table$.t2, stats::mahalanobis(scores, c(0, 0), diag(fit$variance)))
  expect_close(table$.q, rowSums(residuals^2))
  expect_close(variable_contributions(fit, new), residuals^2)
  expect_close(rowSums(variable_contributions(fit, new, "t2")), table$.t2)
  new[1, 2] <- NA
  expect_close(rowSums(variable_contributions(fit, new)), augment(fit, new)$.q)
  expect_error(variable_contributions(1), class = "cuvette_error_argument")
})

test_that("the limits pass the stated share of new samples", {
  withr::local_seed(11)
  x <- random_matrix(4300, 3) %*% random_matrix(3, 12) + 0.2 * random_matrix(4300, 12)
  table <- augment(fit_pca(x[1:300, ], 3), x[-(1:300), ], level = 0.95)
  expect_equal(mean(table$.extrapolation), 0.05, tolerance = 0.4)
  expect_equal(mean(table$.outlier), 0.05, tolerance = 0.4)
})

test_that("settings that contradict each other are refused", {
  refused <- function(...) expect_error(fit_pca(USArrests, ...), class = "cuvette_error_argument")
  refused(2, variance = 0.9)
  refused(variance = 95)
  refused(method = "svd", trace = TRUE)
  refused(criterion = "kaiser")
  expect_error(fit_pca(stats::dist(1:5)), "dist", class = "cuvette_error_argument")
  withr::local_options(cuvette.memory = 1e3)
  expect_error(fit_pca(USArrests), class = "cuvette_error_memory")
})

test_that("printing leads with the variance explained", {
  expect_snapshot(summary(fit_pca(USArrests, 2, scale = TRUE)))
  expect_equal(nrow(summary(fit_pca(meat))$variables), 10)
})

test_that("plots show the scores, groups, labels and contributions", {
  fit <- fit_pca(wines[-1], 3, scale = TRUE)
  plot <- autoplot(fit, components = 2:3, color = wines$region, labels = TRUE, newdata = wines[1, ])
  expect_close(ggplot2::layer_data(plot, 1)$y, fit$scores[, 3])
  ring <- ggplot2::layer_data(plot, 2)
  group <- fit$scores[1:7, 2:3]
  ring <- ring[ring$group == 1, c("x", "y")]
  distances <- stats::mahalanobis(ring, colMeans(group), stats::cov(group))
  expect_close(distances, rep(stats::qchisq(0.95, 2), 91))
  expect_close(ggplot2::layer_data(plot, 3)$x, fit$scores[1, 2])
  expect_equal(nrow(ggplot2::layer_data(plot, 4)), 21)
  bars <- ggplot2::layer_data(autoplot(fit, "contributions", sample = 4))
  expect_close(bars$x[bars$PANEL == 2], variable_contributions(fit)[4, ])
  expect_error(autoplot(fit, "contributions", sample = "none"), class = "cuvette_error_argument")
  expect_error(autoplot(fit, "loadings", components = 4), class = "cuvette_error_argument")
  expect_error(autoplot(fit, labels = 1:2), class = "cuvette_error_argument")
  expect_plots(fit_pca(cbind(a = 1:3)))
  expect_equal(nrow(ggplot2::layer_data(autoplot(fit_pca(meat, 2), "biplot"), 2)), 10)
})

test_that("correlations given in place of data get a warning", {
  r <- cor(state.x77)
  expect_warning(fit_pca(r), "symmetric")
  expect_warning(fit_clusters(r), "symmetric")
  expect_warning(select_variables(cov(USArrests)), "symmetric")
  expect_warning(partial_correlations(r, ridge = 1), "symmetric")
})

test_that("iteration on either side, and its fallback on noise, match the SVD", {
  withr::local_seed(1)
  signal <- matrix(rnorm(700 * 8), 700) %*% (3^-(0:7) * matrix(rnorm(8 * 400), 8))
  noise <- matrix(rnorm(700 * 400), 700)
  for (x in list(signal + 1e-7 * noise + 5, t(signal + 1e-7 * noise) + 1e4, noise)) {
    exact <- prcomp(x, scale. = TRUE, rank. = 8)
    fit <- fit_pca(x, 8, scale = TRUE)
    expect_equal(fit$variance / exact$sdev[1:8]^2, rep(1, 8), tolerance = 1e-8)
    expect_lt(max(abs(abs(fit$loadings) - abs(exact$rotation))), 1e-7)
    expect_equal(fit$scores, predict(fit, x), tolerance = 1e-7)
  }
})

test_that("all components keep their digits over twenty orders of variance", {
  withr::local_seed(1)
  axes <- function(n) qr.Q(qr(matrix(rnorm(n * 90), n)))
  d <- 10^seq(0, -10, length.out = 90)
  x <- axes(120) %*% (d * t(axes(90)))
  for (table in list(x, t(x))) {
    fit <- fit_pca(table, 90, center = FALSE)
    expect_lt(max(abs(sqrt(fit$variance * (nrow(table) - 1)) / d - 1)), 1e-5)
    expect_lt(max(abs(crossprod(fit$loadings) - diag(90))), 1e-8)
  }
})

test_that("components confined to single columns, and tied ones, are all found", {
  withr::local_seed(1)
  axes <- qr.Q(qr(scale(matrix(rnorm(600 * 20), 600))))
  for (sizes in list(c(9, 5, 5, 5, 5, 4, 3, 2), c(9, rep(5, 6), 2))) {
    x <- matrix(0, 600, 400)
    x[, seq(1, 400, 5)] <- axes[, 9:20] %*% matrix(rnorm(12 * 80, sd = 0.05), 12)
    x[, 2 + 5 * 1:8] <- axes[, 1:8] * rep(sizes, each = 600)
    expect_equal(fit_pca(x, 8)$variance, sizes^2 / 599)
  }
})

test_that("equal eigenvalues are found at any size", {
  for_each_simd_level(function() {
    sizes <- seq(50, 330, by = 14)
    found <- vapply(sizes, function(n) fit_pca(diag(n), 2)$variance * (n - 1), numeric(2))
    expect_close(found, rep(1, 2 * length(sizes)))
  })
})

test_that("a biplot lays out the names of samples and variables together", {
  layers <- autoplot(fit_pca(USArrests[1:8, ], scale = TRUE), "biplot", labels = TRUE)$layers
  expect_length(layers, 3)
  expect_setequal(layers[[3]]$data$label, c("", unlist(dimnames(USArrests[1:8, ]))))
})

test_that("the plot of Q names only samples with a high Q, and does not magnify rounding", {
  x <- cbind(a = c(sin(1:40), 30), b = c(sin(1:40), 30) + c(cos(1:40), 0) / 10)
  named <- function(type) ggplot2::layer_data(autoplot(fit_pca(x, 1), type), 2)$label
  expect_true("41" %in% named("influence"))
  expect_false("41" %in% named("residuals"))
  plot <- autoplot(fit_pca(USArrests, 4), "residuals")
  expect_equal(ggplot2::layer_scales(plot)$y$get_limits(), c(0, 1))
})

test_that("the printout names a variable that makes up the first component by its size", {
  expect_match(headline(fit_pca(USArrests)), "PC1 is almost entirely Assault", all = FALSE)
  expect_no_match(headline(fit_pca(USArrests, scale = TRUE)), "almost entirely")
  expect_no_match(headline(fit_pca(meat)), "almost entirely")
})
