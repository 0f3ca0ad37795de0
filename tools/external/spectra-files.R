# Real instrument files, which may not be shipped, against the table in their README.

folder <- file.path(Sys.getenv("CUVETTE_SHARED"), "spectra-files")
read_real <- function(file) cuvette::read_spectra(file.path(folder, file))

rows <- grep("^\\|.*\\| [A-Z] \\|", readLines(file.path(folder, "README.md")), value = TRUE)
listed <- utils::read.table(text = rows, sep = "|", strip.white = TRUE, quote = "")[c(2, 5:10)]
names(listed) <- c("file", "points", "first_x", "last_x", "first_y", "min_y", "max_y")

expect_values <- function(found, expected) {
  testthat::expect_lte(max(abs(found - expected) - 1e-6 * abs(expected)), 0)
}

test_that("the table lists every file", {
  expect_setequal(listed$file, setdiff(list.files(folder), "README.md"))
})

for (i in seq_len(nrow(listed))) {
  test_that(paste(listed$file[i], "has its listed values"), {
    if (listed$file[i] == "jtpolysd.jdx") {
      expect_warning(spectra <- read_real(listed$file[i])$spectra, "FIRSTY")
    } else {
      expect_silent(spectra <- read_real(listed$file[i])$spectra)
    }
    x <- as.numeric(colnames(spectra))
    y <- spectra[1, ]
    expect_values(c(length(x), x[1], x[length(x)], y[1], range(y)), unlist(listed[i, -1]))
  })
}

test_that("files with many spectra give them all", {
  nir <- read_real("nir.spc")$spectra
  expect_equal(nrow(nir), 20)
  expect_values(c(nir[20, 1], max(nir[20, ])), c(0.00044438956, 5.8720636))
  expect_values(range(nir), c(2.5556952e-05, 6.5193605))
  wide <- read_real("train_spectra.csv")$spectra
  expect_equal(nrow(wide), 21)
  expect_values(range(wide), c(-147.5, 18.3))
})

test_that("OPUS files say which block was read", {
  expect_equal(read_real("test_spectra.0")$block, "reflectance")
  expect_equal(read_real("BF_lo_01_soil_cal.1")$block, "absorbance, corrected")
})

test_that("a binary or JCAMP-DX file that is cut anywhere is refused with the place", {
  for (file in grep("[.]csv$", listed$file, value = TRUE, invert = TRUE)) {
    bytes <- readBin(file.path(folder, file), "raw", 1e6)
    for (share in c(0.001, 0.01, 0.1, 0.5, 0.9, 0.99)) {
      short <- file.path(withr::local_tempdir(), file)
      writeBin(bytes[seq_len(share * length(bytes))], short)
      expect_error(cuvette::read_spectra(short), "(line|byte)\\s+[0-9]")
    }
  }
})
