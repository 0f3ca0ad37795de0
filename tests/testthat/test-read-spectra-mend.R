read_points <- function(x, y, ...) read_content(c("nm,y", paste(x, y, sep = ",")), ...)

test_that("overlapping detectors are joined in the middle, whichever way the axis runs", {
  x <- c(seq(900, 1010, 2), seq(980, 1100, 4))
  y <- rep(c(0.4, 0.5), c(56, 31))
  joined <- c(seq(900, 994, 2), seq(996, 1100, 4))
  for (turn in list(identity, rev)) {
    expect_message(
      table <- read_points(turn(x), turn(y)), "overlap.*995", class = "cuvette_message_overlap"
    )
    expect_spectra(table, turn(joined), turn(ifelse(joined < 995, 0.4, 0.5)))
  }
  expect_message(table <- read_content(c(toString(c("id", x)), toString(c("a", y)))), "overlap")
  expect_equal(as.numeric(colnames(table$spectra)), joined)
})

test_that("Spectra Vista's detectors are joined where its own software joins them", {
  x <- c(seq(900, 1015, 5), seq(972, 1912, 4), seq(1898, 1950, 2))
  lines <- c("/*** Spectra Vista SIG Data ***/", "data=", paste(x, 1, 1, seq_along(x)))
  expect_message(table <- read_content(lines), "970,\\s+1901")
  expect_equal(
    as.numeric(colnames(table$spectra)), c(seq(900, 965, 5), seq(972, 1900, 4), seq(1902, 1950, 2))
  )
})

test_that("a position that rounding repeats has the mean of its values", {
  x <- c(20:15, 15:1)
  expect_message(table <- read_points(x, replace(x, 6:7, c(10, 30))), "averaged.*15")
  expect_spectra(table, 20:1, replace(20:1, 6, 20))
})

test_that("points that are merely out of order are sorted, and none is lost", {
  x <- c(400:409, 411, 410, 412:430)
  expect_warning(table <- read_points(x, x / 10), "turns\\s+back\\s+after\\s+411")
  expect_spectra(table, 400:430, 400:430 / 10)
})

test_that("markers of missing values are missing, and real low values stay", {
  for (marker in c("-1.23e+034", "3.4028235e38", "-9999")) {
    expect_message(table <- read_points(1:4, c(0.1, marker, 0.3, 0.2)), "marker")
    expect_spectra(table, 1:4, c(0.1, NA, 0.3, 0.2))
  }
  expect_spectra(expect_silent(read_points(1:3, c(-950, -999, 20))), 1:3, c(-950, -999, 20))
})

test_that("resampling draws no values across a gap", {
  x <- c(seq(400, 500, 10), seq(620, 700, 10))
  expect_warning(
    table <- read_points(x, x, axis = c(495, 500, 560, 620)), "gap\\s+from\\s+500\\s+to\\s+620"
  )
  expect_spectra(table, c(495, 500, 560, 620), c(495, 500, NA, 620))
  expect_error(
    preprocess(setNames(x, x), prep_resample(400:700)), "gap\\s+from\\s+500\\s+to\\s+620"
  )
  expect_close(preprocess(setNames(x, x), prep_resample(c(495, 625))), c(495, 625))
  coarser <- c(400:420, seq(430, 500, 10))
  expect_close(preprocess(setNames(coarser, coarser), prep_resample(400:500)), 400:500)
})
