raman <- function(n = 20, p = 400, noise = 0.01) {
  peak <- function(at, width) 1 / (1 + ((seq_len(p) - at) / (width / 2))^2)
  shapes <- rbind(peak(80, 4), peak(200.5, 4), peak(300, 30), seq_len(p) / p)
  matrix(runif(4 * n, 1, 20), n) %*% shapes + rnorm(n * p, sd = noise)
}

test_that("EMSC gives the reference values, and is MSC at degree 0", {
  corrected <- preprocess(meat[1:150, ], prep_emsc(2), meat[151, ])
  expect_equal(unname(corrected[1, c(1, 50, 100)]), c(2.82273, 3.27548, 3.01226), tolerance = 2e-6)
  expect_equal(preprocess(meat, prep_emsc(0)), preprocess(meat, prep_msc()))
})

test_that("EMSC removes baselines and interferents on an uneven, falling axis, also with gaps", {
  withr::local_seed(1)
  axis <- sort(runif(60, 1000, 2000), decreasing = TRUE)
  pure <- stats::setNames(exp(-((axis - 1500) / 80)^2), axis)
  water <- stats::setNames(exp(-((axis - 1200) / 30)^2), axis)
  make <- function(n) {
    outer(runif(n, 0.5, 2), pure) + outer(rnorm(n), water) + outer(rnorm(n), (axis / 1000)^3)
  }
  new <- make(3)
  new[2, 5:9] <- NA
  corrected <- preprocess(make(10), prep_emsc(3, rev(water)), new)
  expect_equal(corrected[3, ], corrected[1, ])
  expect_equal(corrected[2, ], replace(corrected[1, ], 5:9, NA))
  expect_error(preprocess(make(5), prep_emsc(2, water[-1])), "60 points")
})

test_that("EMSC names an empty spectrum, corrects the others, and turns none over", {
  new <- rbind(meat$spectra[1, ], 0, -meat$spectra[1, ], NA)
  expect_warning(corrected <- preprocess(meat, prep_emsc(), new), "rows 2 and 4")
  expect_equal(corrected[1, ], preprocess(meat, prep_emsc())[1, ])
  expect_true(all(is.na(corrected[c(2, 4), ])))
  expect_lt(cor(diff(corrected[3, ]), diff(corrected[1, ])), 0)
  expect_error(preprocess(matrix(1:6, 2), prep_emsc(2)), "no reference")
})

test_that("spikes go, and narrow peaks stay", {
  withr::local_seed(1)
  for (noise in c(0, 0.01, 0.3)) {
    clean <- raman(noise = noise)
    expect_identical(preprocess(clean, prep_despike()), clean)
    spiked <- clean
    spiked[1, 150] <- spiked[1, 150] + 30
    spiked[2, 288:290] <- spiked[2, 288:290] + c(10, 100, 30)
    spiked[3, c(1, 399, 400)] <- spiked[3, c(1, 399, 400)] + 50
    spiked[4, 120:121] <- c(NA, 200)
    mended <- preprocess(spiked, prep_despike())
    expect_lt(max(abs(mended - clean), na.rm = TRUE), 0.2 + 6 * noise)
    expect_equal(which(mended != spiked), which(spiked != clean))
    expect_equal(which(is.na(mended)), which(is.na(spiked)))
  }
})

test_that("jumps between detectors go, whichever way the axis runs", {
  axis <- seq(400, 2400, 10)
  line <- rbind(1 + axis / 1000, 2 - axis / 3000)
  colnames(line) <- axis
  jumped <- line + outer(c(0.3, -0.1), axis <= 1000) + outer(c(0.2, 0.5), axis > 1800)
  expect_equal(preprocess(jumped, prep_splice(c(1800, 1000))), line)
  falling <- rev(seq_along(axis))
  expect_equal(preprocess(jumped[, falling], prep_splice(c(1005, 1800))), line[, falling])
  jumped[1, 60:61] <- line[1, 60:61] <- NA
  expect_equal(preprocess(jumped, prep_splice(c(1000, 1800))), line)
  expect_error(preprocess(jumped, prep_splice(3000)), "runs from 400 to 2400")
  expect_error(prep_splice("a"), "positions")
})

test_that("a flat spectrum is still flat after a derivative", {
  steps <- list(prep_savgol(25, derivative = 2), prep_snv())
  expect_error(preprocess(rbind(meat$spectra[1:2, ], 0.5), steps), "row 3: the spectrum is flat")
})

test_that("shot noise is no spike, at high counts or at low", {
  withr::local_seed(1)
  counts <- function(level, height) {
    t(replicate(20, rpois(1000, level + height * exp(-((1:1000 - 500) / 40)^2)))) + 0
  }
  for (x in list(counts(20, 20000), counts(0.1, 6))) {
    expect_lte(sum(preprocess(x, prep_despike()) != x), 3)
  }
  edge <- 1000 * exp(-4 * log(2) * (1:500 - 3)^2 / 25) + rnorm(500)
  expect_equal(c(preprocess(edge, prep_despike())), edge)
})
