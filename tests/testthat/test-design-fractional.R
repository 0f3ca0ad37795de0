short_words <- function(design) {
  unname(c(alias_structure(design, order = 1)$word_lengths, 0, 0)[3:5])
}

test_that("fractions have the word lengths of Chen, Sun and Wu's catalog", {
  # Runs, factors, and the numbers of words of length 3, 4 and 5.
  published <- matrix(ncol = 5, byrow = TRUE, c(
    8, 4, 0, 1, 0, 8, 5, 2, 1, 0, 8, 6, 4, 3, 0, 8, 7, 7, 7, 0,
    16, 5, 0, 0, 1, 16, 6, 0, 3, 0, 16, 7, 0, 7, 0, 16, 8, 0, 14, 0, 16, 9, 4, 14, 8,
    16, 10, 8, 18, 16, 16, 11, 12, 26, 28, 16, 12, 16, 39, 48, 16, 13, 22, 55, 72,
    16, 14, 28, 77, 112, 16, 15, 35, 105, 168,
    32, 7, 0, 1, 2, 32, 8, 0, 3, 4, 32, 9, 0, 6, 8, 32, 10, 0, 10, 16, 32, 11, 0, 25, 0,
    32, 12, 0, 38, 0, 32, 13, 0, 55, 0, 32, 14, 0, 77, 0, 32, 15, 0, 105, 0,
    64, 8, 0, 0, 2, 64, 9, 0, 1, 4, 64, 10, 0, 2, 8, 64, 11, 0, 4, 14, 64, 12, 0, 6, 24,
    64, 13, 0, 14, 28, 64, 14, 0, 22, 40, 64, 15, 0, 30, 60
  ))
  found <- apply(published, 1, function(row) short_words(design_fractional(row[2], row[1])))
  expect_equal(t(found), published[, 3:5])
})

test_that("every fraction up to 128 runs has the word lengths of FrF2's best", {
  skip_if_not_installed("FrF2")
  catalog <- unclass(suppressMessages(FrF2::catlg))
  sizes <- t(vapply(catalog, function(entry) c(entry$nruns, entry$nfac), numeric(2)))
  best <- which(!duplicated(sizes) & sizes[, 1] %in% 2^(3:7))
  words <- function(base, columns) cube_word_lengths(new_cube(base, columns))[3:4]
  for (entry in catalog[best]) {
    base <- log2(entry$nruns)
    ours <- words(base, best_cube(base, entry$nfac)$columns)
    expect_equal(ours, c(entry$WLP, 0, 0)[3:4], label = paste(entry$nruns, entry$nfac))
  }
  expect_gt(length(best), 200)
})

test_that("generators give the runs and aliases that FrF2 gives", {
  skip_if_not_installed("FrF2")
  theirs <- suppressMessages(FrF2::FrF2(16, generators = c("ABC", "-ABD"), randomize = FALSE))
  ours <- design_fractional(6, generators = c("ABC", "-ABD"), randomize = FALSE)
  expect_equal(coded(ours), attr(theirs, "desnum"), ignore_attr = TRUE)
  chains <- alias_structure(design_fractional(6, generators = c("ABC", "ABD")), order = 2)$chains
  aliased <- attr(FrF2::FrF2(16, generators = c("ABC", "ABD")), "design.info")$aliased
  expect_setequal(gsub(" ", "", paste(chains$effect, "=", chains$aliases)), aliased$fi2)
})

test_that("a resolution is delivered, in the fewest runs", {
  runs <- function(count, resolution) nrow(design_fractional(count, resolution = resolution))
  expect_equal(mapply(runs, c(3, 7, 8, 64, 127), 3), c(4, 8, 16, 128, 128))
  expect_equal(mapply(runs, c(3, 4, 8, 9, 17, 33, 64), "IV"), c(8, 8, 16, 32, 64, 128, 128))
  expect_equal(mapply(runs, c(4, 5, 6, 8, 9, 11), 5), c(16, 16, 32, 64, 128, 128))
  expect_equal(runs(9, 7), 256)
  z <- as.data.frame(coded(design_fractional(9, resolution = 5)))
  expect_true(is_diagonal(crossprod(stats::model.matrix(~ .^2, z))))
  expect_equal(nrow(design_fractional(7)), 16)
})

test_that("an impossible fraction names the nearest", {
  expect_error(design_fractional(8, runs = 8), "nearest has 16 runs")
  expect_error(design_fractional(5, runs = 12), "nearest has 16 runs")
  expect_error(design_fractional(3, runs = 16), "replicates")
  expect_error(design_fractional(6, runs = 16, resolution = 5), "has 32 runs")
  expect_error(design_fractional(12, resolution = 5), "128 runs and resolution 4")
  expect_error(design_fractional(5, runs = 8, generators = "ABCD"), "16 runs, not 8")
  expect_error(design_fractional(7, runs = 8, blocks = 2), "has 1 block")
})

test_that("generators are read by letter or by name, with signs", {
  factors <- list(ph = 1:2, time = 1:2, dose = 1:2, flow = 1:2)
  for (generator in list("D = -ABC", "-ABC", c(D = "-A B C"), "flow = -ph * time:dose")) {
    z <- coded(design_fractional(factors, generators = generator))
    expect_equal(z[, 4], -z[, 1] * z[, 2] * z[, 3])
  }
  z <- coded(design_fractional(5, generators = c("A = -BC", "E = AD")))
  expect_equal(z[, c("A", "E")], cbind(A = -z[, "B"] * z[, "C"], E = z[, "A"] * z[, "D"]))
})

test_that("dependent or unknown generators are refused", {
  refused <- function(generators, message) {
    expect_error(design_fractional(5, generators = generators), message, class = "cuvette_error")
  }
  refused(c("AB", "BA"), "\"E\" a copy of \"D\"")
  refused("E = A", "copy of \"A\"")
  refused("E = AA", "constant")
  refused(c("D = AE", "E = BC"), "itself generated")
  refused(c("E = AB", "E = AC"), "each define another")
  refused("ABZ", "\"Z\"")
  refused(7, "strings")
})

test_that("blocks of a fraction spare as much as they can", {
  design <- design_fractional(8, runs = 64, blocks = 4)
  expect_equal(min(nchar(alias_structure(design)$blocks)), 3)
  expect_orthogonal_blocks(design, stats::model.matrix(~ .^2, as.data.frame(coded(design))))
})

test_that("a fraction prints the resolution of the runs that it has", {
  design <- design_fractional(5, runs = 16)
  expect_match(headline(design), "16 runs, 5 factors, resolution V.", fixed = TRUE)
  expect_match(headline(subset(design, A * B * C > 0)), "8 runs, 5 factors.", fixed = TRUE)
})
