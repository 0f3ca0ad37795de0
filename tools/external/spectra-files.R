# Real instrument files, which may not be shipped, against the tables in their READMEs.

shared <- Sys.getenv("CUVETTE_SHARED")
real_path <- function(file, folder = "spectra-files") file.path(shared, folder, file)
read_real <- function(file, ...) cuvette::read_spectra(real_path(file, ...))

# The `columns` of the table in a folder's README, with a row for each file.
read_listing <- function(folder, columns) {
  rows <- grep("^\\|.*\\| [A-Z] \\|", readLines(real_path("README.md", folder)), value = TRUE)
  listed <- utils::read.table(text = rows, sep = "|", strip.white = TRUE, quote = "")[columns]
  names(listed) <- c("file", "points", "first_x", "last_x", "first_y", "min_y", "max_y", "spectra")[
    seq_along(columns)
  ]
  files <- strsplit(listed$file, ", ")
  transform(listed[rep(seq_along(files), lengths(files)), ], file = unlist(files), folder = folder)
}

vendors <- read_listing("vendor-files", c(2, 6:11, 5))
listed <- rbind(vendors, cbind(read_listing("spectra-files", c(2, 5:10)), spectra = NA))
# The table counts the points of the file, before detectors are joined and repeats are merged.
listed$points[match(c("BNL13001_000.sig", "paracetamol.txt"), listed$file)] <- c(982, 4057)
told <- c(
  BNL13001_000.sig = "overlap", paracetamol.txt = "averaged", jtpolysd.jdx = "FIRSTY",
  "1566060_15025_not_working.sed" = "channel"
)

expect_values <- function(found, expected) {
  testthat::expect_equal(is.na(found), is.na(expected), ignore_attr = TRUE)
  testthat::expect_lte(max(abs(found - expected) - 1e-6 * abs(expected), na.rm = TRUE), 0)
}

test_that("the tables list every file", {
  files <- list.files(file.path(shared, unique(listed$folder)))
  expect_setequal(listed$file, setdiff(files, "README.md"))
})

for (i in seq_len(nrow(listed))) {
  test_that(paste(listed$file[i], "has its listed values"), {
    read <- evaluate_promise(read_real(listed$file[i], listed$folder[i])$spectra)
    said <- c(read$messages, read$warnings)
    expect_length(said, sum(listed$file[i] == names(told)))
    for (message in said) expect_match(message, told[[listed$file[i]]])
    x <- as.numeric(colnames(read$result))
    y <- as.vector(read$result[1, ])
    found <- c(length(x), x[1], x[length(x)], y[1], range(y, na.rm = TRUE))
    expect_values(found, unlist(listed[i, 2:7]))
    if (!is.na(listed$spectra[i])) expect_equal(nrow(read$result), listed$spectra[i])
  })
}

test_that("vendors' files give their names, places and reference values", {
  read <- function(file) suppressMessages(read_real(file, "vendor-files"))
  foss <- read("CALK10.CAL")
  references <- as.matrix(as.data.frame(foss)[paste0("REF_", 1:3)])
  expect_equal(foss$sample[1], "T2D0AM")
  expect_values(references[1, ], c(83.1772, 1.19, 17.3916))
  expect_values(colSums(!is.na(references)), c(205, 192, 180))
  expect_equal(read("vegSpec.sli")$sample, c("veg_stressed", "veg_vital"))
  expect_values(read("4_noimage_agg256.hdr")$spectra[cbind(2:3, 2:3)], c(1.27181053, 1.27506005))
  expect_values(unlist(read("renishaw_test_map.wdf")[2, c("map_x", "map_y")]), c(0, -100))
  expect_values(unlist(read("offgrid_3.txt")[1, c("map_x", "map_y")]), c(-9.66922, -34.985))
  expect_equal(
    colnames(read("BNL13001_000.sig")$spectra), colnames(read("BNL13001_000_moc.sig")$spectra)
  )
})

test_that("a vendor's binary file that is cut is refused with the place, or has all its spectra", {
  for (file in grep("[.](sp[ag]?|asd|CAL|wdf|xlsx)$", vendors$file, value = TRUE)) {
    bytes <- readBin(real_path(file, "vendor-files"), "raw", 1e6)
    for (share in c(0.001, 0.01, 0.1, 0.3, 0.5, 0.9, 0.99)) {
      short <- file.path(withr::local_tempdir(), file)
      writeBin(bytes[seq_len(share * length(bytes))], short)
      found <- tryCatch(cuvette::read_spectra(short)$spectra, cuvette_error_file = conditionMessage)
      if (is.character(found)) {
        expect_match(found, "(line|byte)\\s+[0-9]")
      } else {
        expect_identical(found, read_real(file, "vendor-files")$spectra)
      }
    }
  }
})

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
  for (file in grep("[.]csv$", setdiff(listed$file, vendors$file), value = TRUE, invert = TRUE)) {
    bytes <- readBin(real_path(file), "raw", 1e6)
    for (share in c(0.001, 0.01, 0.1, 0.5, 0.9, 0.99)) {
      short <- file.path(withr::local_tempdir(), file)
      writeBin(bytes[seq_len(share * length(bytes))], short)
      expect_error(cuvette::read_spectra(short), "(line|byte)\\s+[0-9]")
    }
  }
})
