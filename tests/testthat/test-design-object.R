test_that("coding loses no digits", {
  design <- design_factorial(
    list(m = c(1000.0001, 1000.0003)), center_points = 1, randomize = FALSE
  )
  expect_identical(as.vector(coded(design)), c(-1, 1, 0))
  expect_identical(design$m, c(1000.0001, 1000.0003, 1000.0002))
  expect_output(print(design), "1000.0002")
  expect_output(print(summary(design)), "1000.0002")
  design$y <- c(1, 3, 2)
  expect_equal(
    find_optimum(fit_surface(y ~ m, design), goal_max())$settings, c(m = 1000.0003),
    tolerance = 1e-14
  )
})

test_that("a design survives what is done to data frames", {
  design <- design_central_composite(list(ph = c(4, 8), t = c(20, 40)))
  z <- coded(design)
  design$y <- 13:1
  expect_equal(coded(design[order(design$y), ]), z[13:1, ])
  expect_equal(coded(subset(design, y > 10)), z[1:3, ])
  expect_equal(coded(design[c("t", "ph")]), z)
  expect_equal(coded(cbind(design, w = 1)), z)
  expect_equal(coded(transform(design, w = y * 2)), z)
  expect_equal(coded(merge(design, data.frame(run = 1:13, w = 1))), z)
  expect_equal(coded(rbind(design, design)), rbind(z, z))
  expect_identical(design[, "y"], 13:1)
  expect_identical(class(design[c("ph", "y")]), "data.frame")
  expect_output(print(design[0, ]), "0 runs")
  design$t <- NULL
  expect_output(print(design), "ph")
  expect_error(coded(design), "\"t\"")
  expect_error(coded(sulfur), "as_design")
})

test_that("as_design() codes by the levels given, or by the data", {
  expect_equal(max(coded(sulfur_design())), 1.682)
  expect_equal(max(coded(as_design(sulfur, c("flow", "pressure")))), 1)
  signs <- data.frame(a = c("+", "-"), b = c("high", "low"), block = c("mon", "tue"))
  expect_equal(coded(as_design(signs, c("a", "b"))), cbind(a = c(1, -1), b = c(1, -1)))
  expect_error(as_design(signs, list(a = c("-", "x"))), "no level \"\\+\"")
  expect_error(as_design(sulfur, "none"), "\"none\"")
  expect_error(as_design(data.frame(a = c(1, NA, 3)), "a"), "row 2")
  expect_error(as_design(1, "a"), class = "cuvette_error_argument")
})

test_that("designs print, summarize and plot", {
  design <- design_factorial(list(ph = c(4, 8), s = c("a", "b", "c")), replicates = 2, blocks = 2)
  expect_output(print(design), "12 runs in 2 blocks, 2 factors")
  expect_equal(summary(design)$factors$levels, c("4, 8", "a, b, c"))
  expect_plots(design)
  points <- autoplot(design_central_composite(2))
  expect_equal(sort(points$data$runs), c(rep(1, 8), 5))
  expect_equal(ggplot2::layer_scales(points)$x$get_labels(), c("-1", "0", "1"))
  expect_error(autoplot(design, factors = "ph"), "2 to 6")
})

test_that("a renamed factor stays a factor, with its coding and its planned settings", {
  design <- design_central_composite(2, randomize = FALSE)
  design$A_planned <- design$A
  before <- unname(coded(design))
  names(design)[3] <- "ph"
  expect_named(design, c("run", "std_order", "ph", "B", "ph_planned"))
  expect_equal(coded(design), structure(before, dimnames = list(NULL, c("ph", "B"))))
  expect_equal(colnames(coded(stats::setNames(design, letters[1:5]))), c("c", "d"))
  expect_equal(class(unname(design)), "data.frame")
  names(design)[4] <- "ph"
  expect_equal(class(design), "data.frame")
})

test_that("settings are written without exponents where those save little", {
  factor <- new_factor(c(0, 1))
  expect_equal(format_setting(c(5e-4, 1e5, 2e-9), factor), c("0.0005", "100000", "2e-09"))
})
