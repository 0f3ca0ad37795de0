test_that("there is a row for each string, with NA and one warning for those refused", {
  smiles <- c("CCO", "C(", NA, "Cc1ccccc1", "OCC")
  expect_length(capture_warnings(found <- predict_flash_point(smiles)), 1)
  expect_named(found, c("smiles", "flash_point", "lower", "upper", "in_domain"))
  expect_identical(found$smiles, smiles)
  expect_identical(found$in_domain, c(TRUE, NA, NA, TRUE, TRUE))
  expect_identical(is.na(found$lower), is.na(found$in_domain))
  expect_identical(attr(found, "problems")$row, 2:3)
  expect_equal(found$flash_point[1], found$flash_point[5])
  expect_identical(dim(predict_flash_point(character())), c(0L, 5L))
  expect_error(predict_flash_point("C", level = 90), class = "cuvette_error_argument")
})

test_that("the shipped model belongs to the shipped data and to today's features", {
  expect_identical(flash_model$smiles, flash_points$smiles)
  expect_identical(flash_model$flash_point, flash_points$flash_point)
  features <- flash_features(describe_molecules("C", groups = TRUE))
  expect_identical(lapply(flash_model$scales[names(features)], names), lapply(features, names))
  found <- predict_flash_point(flash_points$smiles)
  expect_lt(mean(abs(found$flash_point - flash_points$flash_point)), 6)
  expect_gt(mean(found$in_domain), 0.98)
})

test_that("estimates rise along a series, far past the training compounds", {
  for (end in c("", "O", "C(=O)OC", "c1ccccc1")) {
    found <- predict_flash_point(paste0(strrep("C", 2:80), end))
    expect_true(all(diff(found$flash_point) > 0))
    expect_gt(found$flash_point[79], max(flash_points$flash_point))
    expect_true(all(diff((found$upper - found$lower)[20:79]) > 0))
  }
})

test_that("unfamiliar molecules are outside the domain, and no temperature is negative", {
  strange <- c(
    "C", strrep("C", 60), "COB(OC)OC", "CS(C)=O", "ClC(Cl)(Cl)Cl", fullerene, strrep("C(F)(F)", 900)
  )
  found <- predict_flash_point(strange, level = 0.99)
  expect_identical(found$in_domain, logical(7))
  expect_true(all(found$lower >= 0 & found$upper > found$flash_point))
})

test_that("a higher level widens the interval about the same estimate", {
  narrow <- predict_flash_point("CCCCCC(=O)OCC", level = 0.5)
  wide <- predict_flash_point("CCCCCC(=O)OCC", level = 0.99)
  expect_identical(narrow$flash_point, wide$flash_point)
  limits <- c(wide$lower, narrow$lower, wide$flash_point, narrow$upper, wide$upper)
  expect_true(all(diff(limits) > 0))
})

test_that("an estimate depends neither on its company nor on threads or instruction set", {
  smiles <- rep_len(flash_points$smiles, 5003)
  many <- withr::with_options(list(cuvette.threads = 2), predict_flash_point(smiles))
  rows <- c(1, 97, 5000, 5003)
  for_each_simd_level(function() {
    few <- predict_flash_point(smiles[rows])
    expect_equal(few, many[rows, ], ignore_attr = "row.names", tolerance = 1e-7)
  })
})

test_that("printing and summaries warn against use for safety classification", {
  smiles <- c(toluene = "Cc1ccccc1", wax = strrep("C", 40), salt = "[Na+].[Cl-]")
  found <- suppressWarnings(predict_flash_point(smiles))
  expect_snapshot(found)
  expect_snapshot(summary(found))
  expect_output(print(found, n = 1), "2 more rows")
  expect_output(print(found, n = Inf), "salt")
  expect_output(print(suppressWarnings(predict_flash_point("C\xff"))), "not covered: 1 string")
  expect_output(print(subset(found, in_domain)), "1 molecule, with 90% intervals")
})

test_that("the plot shows the estimates in order, with their intervals", {
  found <- suppressWarnings(predict_flash_point(c("CCCCCCCCO", "?", "CCO")))
  expect_equal(ggplot2::layer_data(autoplot(found))$xmin, found$lower[c(3, 1)])
  many <- predict_flash_point(flash_points$smiles)
  expect_equal(ggplot2::layer_data(autoplot(many), 2)$x, sort(many$flash_point))
  expect_identical(nrow(ggplot2::layer_data(autoplot(found[2, ]))), 0L)
})

test_that("the plot tells long homologs apart, owns up to refused strings and shows many points", {
  few <- autoplot(suppressWarnings(predict_flash_point(c(strrep("C", 41:40), "?", "CO"))))
  expect_identical(sub("C+\\.{3}C+", "", few$data$label), c("CO", " (row 2)", " (row 1)"))
  expect_identical(few$labels$subtitle, "Not shown: 1 refused string")
  many <- autoplot(predict_flash_point(strrep("C", 1:40)))
  colors <- lapply(1:2, function(layer) ggplot2::layer_data(many, layer)$colour)
  expect_length(intersect(colors[[1]], colors[[2]]), 0)
})

test_that("an isotopic label does not move the estimate", {
  hexane_d14 <- paste0("[2H]", strrep("C([2H])([2H])", 6), "[2H]")
  labeled <- suppressWarnings(predict_flash_point(c("[0CH4]", hexane_d14, "[13CH3][18OH]")))
  expect_identical(labeled$smiles[2], hexane_d14)
  expect_equal(as.list(labeled[-1, -1]), as.list(predict_flash_point(c("CCCCCC", "CO"))[-1]),
    ignore_attr = "problems"
  )
  expect_identical(labeled$in_domain[1], NA)
})

test_that("oligomers rise while inside the domain, and for as long as the help page says", {
  for (unit in c("CCO", "C(O)", "O[Si](C)(C)", "CC(C)(C)", "CCN")) {
    found <- predict_flash_point(paste0("C", strrep(unit, 1:40), "C"))
    expect_true(all(diff(found$flash_point[1:15]) > 0))
    expect_false(any(found$in_domain[15:40]))
  }
})
