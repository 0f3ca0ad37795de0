headings <- function(plot) {
  panels <- ggplot2::ggplot_build(plot)$layout$layout["panel"]
  unname(unlist(plot$facet$params$labeller(panels)))
}

panel_ranges <- function(plot) {
  lapply(ggplot2::ggplot_build(plot)$layout$panel_params, `[`, c("x.range", "y.range"))
}

named_table <- function(names) {
  withr::local_seed(1)
  `colnames<-`(random_matrix(40, length(names)), names)
}

test_that("many named variables are bars of the largest, sorted, and the plot says so", {
  for (names in list(paste0(rep(letters, 3), rep(LETTERS[1:3], each = 26)), paste0("gene", 1:78))) {
    x <- named_table(names)
    fit <- fit_pls(x, x[, 50] - x[, 7], 2)
    plot <- autoplot(fit, "vip")
    expect_equal(levels(plot$data$variable), names[order(-fit$vip)[1:20]])
    expect_equal(plot$labels$caption, "The 20 largest of 78 variables")
    bars <- levels(autoplot(fit, "coefficients")$data$variable)
    expect_equal(bars[c(1, 20)], names[c(50, 7)])
  }
})

test_that("each panel of bars has its own largest variable", {
  fit <- fit_pca(named_table(paste0("gene", 1:200)), 4)
  largest <- rownames(fit$loadings)[apply(abs(fit$loadings), 2, which.max)]
  expect_true(all(largest %in% autoplot(fit, "loadings")$data$variable))
})

test_that("lines are for spectra, with names or without, and not for a table of peaks", {
  is_line <- function(x) !is.null(autoplot(fit_pca(x, 1), "loadings")$data[["position"]])
  expect_true(is_line(meat$spectra))
  expect_true(is_line(unname(meat$spectra)))
  expect_false(is_line(named_table(100 + cumsum(rep(c(1, 17, 4, 40), 15)))))
  expect_false(is_line(unname(named_table(1:60))))
})

test_that("a line breaks at gaps that follow one another, but not where the step changes", {
  selected <- c(1:30, 40, 50, 60:90)
  expect_equal(as.vector(table(axis_piece(selected, selected))), c(30, 1, 1, 31))
  detectors <- c(seq(400, 1100, 0.5), seq(1102, 2500, 2))
  expect_equal(unique(axis_piece(detectors, detectors)), 0)
})

test_that("axes are named by their unit, and the user's titles win", {
  title <- function(names) plot_spectra(matrix(1:2, 1, dimnames = list(NULL, names)))$labels$x
  expect_equal(title(c("900 nm", "902 nm")), "Wavelength (nm)")
  expect_equal(title(c("1.5 ppm", "2 ppm")), "Chemical shift (ppm)")
  for (axis in list(c(900, 902), c(400, 4000), c(10, 20))) {
    expect_equal(title(axis), "Spectral axis (no unit given)")
  }
  expect_equal(title(c("V3", "V4")), "Variable number")
  withr::local_pdf(NULL)
  for (plot in list(plot_spectra(meat[1:2, ]), autoplot(fit_pca(meat, 1), "loadings"))) {
    drawn <- ggplot2::ggplotGrob(plot + ggplot2::labs(x = "Mine"))
    expect_equal(drawn$grobs[[which(drawn$layout$name == "xlab-b")]]$children[[1]]$label, "Mine")
  }
})

test_that("colour is another spelling of color", {
  expect_equal(plot_spectra(meat, colour = fat)$data, plot_spectra(meat, color = fat)$data)
  fit <- fit_pca(~ . - Species, iris, 2)
  expect_equal(autoplot(fit, colour = Species)$data$color, iris$Species)
  expect_error(plot_spectra(meat, fat, colour = water), "colour")
})

test_that("predictions are square, and headed by the error that the tables give", {
  fit <- fit_pls(fat ~ spectra, meat[1:150, ], seed = 1)
  plot <- autoplot(fit, "predicted", newdata = meat[151:193, ])
  errors <- c(
    prediction_errors(meat$fat[1:150], predict(fit))$rmse, fit$tuned$errors[, "rmse"],
    prediction_errors(meat$fat[151:193], predict(fit, meat[151:193, ]))$rmse
  )
  expected <- sprintf("%s %.2f,", c("RMSEC", "RMSECV", "RMSEP"), errors)
  expect_true(all(mapply(grepl, expected, headings(plot), fixed = TRUE)))
  expect_equal(plot$theme$aspect.ratio, 1)
  several <- autoplot(fit_pls(cbind(fat, protein) ~ spectra, meat, 5), "predicted")
  for (ranges in c(panel_ranges(plot), panel_ranges(several))) {
    expect_equal(ranges$x.range, ranges$y.range)
  }
})

test_that("the RMSECV of a repeated validation is the printed one", {
  folds <- folds_random(3, repeats = 3)
  cv <- cross_validate(fit_pls(mpg ~ ., mtcars, 2), folds = folds, seed = 1)
  expect_match(headings(autoplot(cv, "predicted")), sprintf("RMSECV %.2f", glance(cv)$rmse))
})

test_that("a wrong reference value is named", {
  table <- meat[101:193, ]
  table$fat[30] <- table$fat[30] + 25
  fit <- fit_pls(fat ~ spectra, table, 8)
  plot <- autoplot(fit, "predicted")
  expect_equal(drawn_labels(plot)$label[1], "130")
  expect_length(autoplot(fit, "predicted", labels = FALSE)$layers, 3)
})

test_that("a label avoids the points near it that have none", {
  points <- data.frame(x = c(0, 0.1, 1), y = c(0, 0.1, 1), name = c("a", "b", "c"))
  plot <- ggplot2::ggplot(points, ggplot2::aes(x, y)) +
    geom_labels(ggplot2::aes(label = name), points[1, ])
  drawn <- ggplot2::layer_data(plot)
  expect_equal(drawn$x, c(0, 0.1))
  expect_equal(drawn$label, c("a", ""))
})

test_that("a crowd of labels is thinned without a warning", {
  withr::local_pdf(NULL)
  plot <- autoplot(fit_pca(meat, 2), labels = paste("A long name of sample", seq_len(nrow(meat))))
  expect_no_warning(print(plot))
  expect_true(nrow(drawn_labels(plot)) %in% 3:30)
})

test_that("far outliers make the influence plot logarithmic, among the training samples", {
  odd <- c(25, 26, 36:39)
  fit <- fit_pca(octane[-odd, ], 2)
  cloud <- function(...) ggplot2::layer_data(autoplot(fit, "influence", ...))$y
  expect_equal(cloud(), augment(fit)$.q)
  expect_equal(cloud(newdata = octane[odd, ]), log10(augment(fit)$.q))
  expect_equal(cloud(newdata = octane[odd, ], log = FALSE), augment(fit)$.q)
  expect_null(autoplot(fit_pls(mpg ~ ., mtcars, 2), "influence", newdata = mtcars)$data$color)
})

test_that("without a Q, the influence plot has T2 against the sample", {
  fit <- fit_pca(USArrests, 4)
  cloud <- function(...) ggplot2::layer_data(autoplot(...))[c("x", "y")]
  expect_equal(cloud(fit, "influence"), data.frame(x = 1:50, y = augment(fit)$.t2))
  expect_equal(cloud(fit, "influence", log = TRUE)$y, log10(augment(fit)$.t2))
  expect_equal(cloud(strip_data(fit), "influence", newdata = USArrests)$y, augment(fit)$.t2)
  fit <- fit_pls(mpg ~ wt + hp, mtcars[1:22, ], 2)
  check <- validate_model(fit, mtcars[23:32, ])
  expect_equal(cloud(check, "influence")$y, augment(fit, mtcars[23:32, ])$.t2)
})

test_that("a sample at the center neither stretches a logarithmic axis nor hides a Q", {
  fit <- fit_pca(expand.grid(a = -1:1, b = -1:1), 2)
  heights <- ggplot2::layer_data(autoplot(fit, "influence", log = TRUE))$y
  expect_equal(range(heights), log10(c(1e-6 * augment(fit)$.t2_limit[1], 8 / 3)))
  center <- as.data.frame(as.list(colMeans(USArrests)))
  plot <- autoplot(strip_data(fit_pca(USArrests, 2)), "influence", newdata = center)
  expect_equal(plot$labels$y, q_label)
})

test_that("the test set of a model without one subspace has an influence plot", {
  odd <- seq(1, 140, 2)
  check <- validate_model(fit_simca(Species ~ ., iris[odd, ], ncomp = 2), iris[odd + 1, ])
  expect_plots(check)
  expect_equal(autoplot(check, "influence")$labels$y, q_label)
})

test_that("new samples keep their Q where the training samples have none", {
  flat <- cbind(USArrests[1:2], sum = USArrests[[1]] + USArrests[[2]])
  plot <- autoplot(fit_pca(flat, 2), "influence", newdata = flat[1:3, ] + 1)
  expect_equal(plot$labels$y, q_label)
  expect_equal(unique(ggplot2::layer_data(plot)$y), 0)
})

test_that("a short logarithmic axis has numbers all along", {
  expect_equal(range(scale_y_logarithmic()$breaks(c(0.75, 1.5))), c(0.8, 1.5))
  expect_length(scale_y_logarithmic()$breaks(c(Inf, 0)), 0)
})

test_that("each distance names its own worst samples", {
  table <- data.frame(.t2 = c(101:112, 0, 0), .q = c(numeric(12), 2, 3))
  table[c(".t2_limit", ".q_limit")] <- 1
  expect_equal(rownames(furthest_out(table))[1:5], c("12", "14", "11", "13", "10"))
  expect_equal(rownames(furthest_out(table, ".q")), c("14", "13"))
  expect_equal(nrow(furthest_out(replace(table, ".q_limit", NA), ".q")), 0)
})

test_that("long names that differ stay different", {
  names <- paste("Concentration of dissolved", c("iron", "iodine", "zinc"), "in the river in mg/l")
  expect_equal(
    shorten(c(names[c(1, 2, 1)], NA, "pH"), 20),
    c("...iron in the ri...", "...iodine in the ...", "...iron in the ri...", NA, "pH")
  )
  files <- sprintf("2024-03-01_batch_no_%d_with_a_long_remark_%d_scan_end.csv", 1:2, c(1, 1, 2, 2))
  expect_equal(anyDuplicated(shorten(files)), 0)
  fit <- fit_pls(mtcars[4:8], stats::setNames(mtcars[1:3], names), 2)
  strips <- autoplot(fit, "predicted")$facet$params$labeller(data.frame(panel = names))
  expect_equal(substr(unlist(strips), 4, 7), c("iron", "iodi", "zinc"), ignore_attr = TRUE)
})

test_that("the tuning curve of several responses says that it pools them", {
  label <- function(...) autoplot(fit_pls(cbind(mpg, hp) ~ ., mtcars, ...), "validation")$labels$y
  expect_equal(label(), "Pooled RMSECV of the scaled responses")
  expect_equal(label(scale_y = FALSE), "Pooled RMSECV of the responses")
})
