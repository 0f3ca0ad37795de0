y <- c(0.5, -1.25, 3.0078125)
described <- function(table, ...) unlist(table[c(...)], use.names = FALSE)

test_that("OMNIC gives one spectrum or a group, with titles in a Windows code page", {
  table <- read_content(omnic_bytes(list(y)), name = "film.spa")
  expect_spectra(table, c(4000, 3500, 3000), y)
  time <- format(as.POSIXct("1899-12-31", "UTC") + 1866376980, "%Y-%m-%d %H:%M")
  expect_equal(
    described(table, "sample", "title", "x_unit", "y_unit", "date"),
    c("film", "caf\u00e9", "1/cm", "absorbance", time)
  )
  group <- read_content(omnic_bytes(list(y, c(1, NaN, 2)), c(100, -50), c("a", "b"), c(32, 31)))
  expect_spectra(group, c(100, 25, -50), rbind(y, c(1, NA, 2)))
  expect_equal(described(group, "sample", "date"), c("a", "b", rep("1900-01-01 00:00", 2)))
})

test_that("a damaged OMNIC file is refused with the byte", {
  bytes <- omnic_bytes(list(y))
  expect_cuts_refused(bytes)
  expect_unreadable(replace(bytes, 357:360, as.raw(255)), "byte 356.*4294967295 points")
  expect_unreadable(replace(bytes, 337, as.raw(9)), "byte 304.*1 headers for 0")
  expect_unreadable(omnic_bytes(list(y), c(1, NaN)), "byte 368.*ends")
})

test_that("PerkinElmer's blocks are walked, and its stated range is checked", {
  table <- read_content(perkin_elmer_bytes(y))
  expect_spectra(table, c(4000, 3500, 3000), y)
  expect_equal(described(table, "title", "x_unit", "y_unit"), c("film", "1/cm", "transmittance"))
  expect_warning(read_content(perkin_elmer_bytes(y, limits = 0:1)), "outside")
  expect_unreadable(perkin_elmer_bytes(y, points = 2e9), "byte [0-9]+.*too short")
  expect_unreadable(perkin_elmer_bytes(y, points = 2), "byte [0-9]+.*2 points")
  expect_cuts_refused(perkin_elmer_bytes(y))
})

test_that("ASD gives reflectance only where a white reference was taken", {
  x <- c(350, 352, 354)
  for (real in list(f32, f64)) {
    bytes <- asd_bytes(y, c(2, 4, 0), real = real, note = "panel")
    table <- read_content(bytes, name = "leaf.000")
    expect_spectra(table, x, c(y[1:2] / c(2, 4), NA))
    expect_equal(
      described(table, "sample", "y_unit", "date"), c("leaf", "reflectance", "2024-03-09 14:05")
    )
    expect_spectra(read_content(bytes, channel = "reference"), x, c(2, 4, 0))
  }
  counts <- read_content(asd_bytes(y, 1:3, taken = FALSE))
  expect_spectra(counts, x, y)
  expect_equal(counts$y_unit, "counts")
  first_layout <- read_content(asd_bytes(y, real = f32))
  expect_spectra(first_layout, x, y)
  expect_equal(first_layout$y_unit, "reflectance")
  expect_cuts_refused(bytes)
  expect_unreadable(replace(bytes, 205, as.raw(4)), "byte [0-9]")
})

test_that("Foss gives its samples with their reference values", {
  segments <- list(seq(400, 440, 2), seq(1100, 1176, 4))
  spectra <- matrix(1:164 / 4, 4)
  values <- cbind(fat = c(1.19, 0, 9, 2), file = c(0, 7.5, 9, 3))
  bytes <- foss_bytes(spectra, segments, c("007", "b", "gone", "b"), values, 1:4 == 3)
  table <- read_content(bytes)
  expect_spectra(table, unlist(segments), spectra[-3, ])
  expect_equal(table$sample, c("007", "b", "b"))
  expect_identical(table$fat, c(1.19, NA, 2))
  expect_identical(table$file.1, c(NA, 7.5, 3))
  expect_cuts_refused(bytes)
  expect_unreadable(replace(bytes, 3:4, as.raw(255)), "byte 3520.*samples")
  expect_unreadable(replace(bytes, 3, as.raw(1)), "byte 2.*more samples")
  expect_unreadable(replace(bytes, 203, as.raw(2)), "byte 202.*as text")
})

test_that("Renishaw gives the spectra that were measured, and their places", {
  x <- c(900, 850.5, 700)
  expect_spectra(read_content(renishaw_bytes(rbind(y), x)), x, y)
  places <- list("3" = c(-1.5, 2), "16" = 1:2, "4" = c(7, 7))
  bytes <- renishaw_bytes(rbind(y, 2 * y), x, places, capacity = 5)
  table <- read_content(bytes)
  expect_spectra(table, x, rbind(y, 2 * y))
  expect_equal(described(table, "map_x", "map_y"), c(-1.5, 2, 7, 7))
  expect_equal(described(table[1, ], "x_unit", "y_unit"), c("1/cm", "counts"))
  expect_equal(read_content(c(bytes, charToRaw("TEXT"), u32(0), u64(20), raw(2)))$map_x, c(-1.5, 2))
  expect_cuts_refused(head(bytes, -24))
  expect_unreadable(replace(bytes, c(70, 78), as.raw(1)), "byte 512.*DATA")
})

test_that("SPC keeps its W planes, and z starts again in each", {
  bytes <- spc_bytes(rep(list(y), 4), 1:3, 4)
  bytes[317:320] <- u32(2)
  bytes[512 + 88 + 25:28] <- f32(7)
  expect_equal(described(read_content(bytes), "z", "w"), c(1, 2, 1, 2, 0, 0, 7, 7))
  bytes[321:324] <- f32(0.5)
  expect_equal(read_content(bytes)$w, c(0, 0, 0.5, 0.5))
  expect_unreadable(replace(bytes, 317, as.raw(3)), "byte 316.*planes")
})

test_that("OPUS has its single beams on request, and its units under any encoding", {
  bytes <- opus_bytes(c(opus_spectrum(0x100f, y), opus_spectrum(0x40b, 1:3 + 0.5)))
  expect_equal(
    read_content(bytes, channel = "reference")$spectra[1, ], 1:3 + 0.5, ignore_attr = TRUE
  )
  expect_unreadable(bytes, "only.*processed.*reference", channel = "dark")
  table <- read_content(bytes, encoding = "UTF-16")
  expect_equal(described(table, "x_unit", "y_unit"), c("1/cm", "absorbance"))
  expect_equal(read_content(omnic_bytes(list(y)), encoding = "windows-1251")$title, "caf\u0439")
})

test_that("a known format that is not read is named, with a way out", {
  foreign <- list(
    "OMNIC series" = charToRaw("Spectral Exte File"), "PerkinElmer image" = charToRaw("PEPE4D"),
    "zip archive" = as.raw(c(0x50, 0x4b, 3, 4)), "MATLAB" = charToRaw("MATLAB 5.0 MAT-file"),
    "compound file" = as.raw(c(0xd0, 0xcf, 0x11, 0xe0)), "Avantes" = charToRaw("AVS84"),
    "compressed.*Unpack" = as.raw(c(0x1f, 0x8b)), "picture" = as.raw(c(0xff, 0xd8, 0xff))
  )
  for (name in names(foreign)) {
    expect_unreadable(c(foreign[[name]], raw(600)), name, name = "scan.spc")
  }
  expect_unreadable(as.raw(0:255), "no format that is known.*Export")
  expect_unreadable(as.raw(0:255), "Princeton", name = "scan.SPE")
  expect_spectra(read_content(c("ASD,y", "400,1", "402,2"), name = "text.spc"), c(400, 402), 1:2)
})
