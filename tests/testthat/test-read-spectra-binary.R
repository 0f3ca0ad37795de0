y <- c(0.5, -1.25, 3.0078125)

test_that("SPC is read in each version, byte order and kind of number", {
  for (settings in list(
    list(), list(flags = 1), list(exponent = -128), list(endian = "big"), list(old = TRUE),
    list(old = TRUE, flags = 1), list(own = 9)
  )) {
    expect_spectra(read_content(do.call(spc_bytes, c(list(list(y), 3:1), settings))), 3:1, y)
  }
  table <- read_content(spc_bytes(list(y), c(1, 2, 7), flags = 128), name = "a.spc")
  expect_spectra(table, c(1, 2, 7), y)
  expect_equal(
    unlist(table[c("sample", "title", "x_unit", "y_unit", "date")], use.names = FALSE),
    c("a", "test", "1/cm", "absorbance", "2024-03-09 14:05")
  )
})

test_that("each spectrum of a larger SPC file has its own exponent", {
  several <- list(y, 100 * y, y / 2)
  table <- read_content(spc_bytes(several, 1:3, 4, own = c(3, 10, -128)))
  expect_spectra(table, 1:3, do.call(rbind, several))
  expect_equal(table$sample, paste0("data_", 1:3))
  expect_equal(table$z, 1:3)
  old <- spc_bytes(several, 1:3, 4, own = c(3, 10, 2), old = TRUE)
  expect_spectra(read_content(old), 1:3, do.call(rbind, several))
  expect_unreadable(head(old, -4), "byte 352")
})

test_that("SPC spectra with an axis each are read in turn or from the directory", {
  bytes <- spc_bytes(list(y, c(1, 2)), list(1:3, c(1, 3)), 4 + 64 + 128)
  expect_error(read_content(bytes), class = "cuvette_error_axis")
  expect_spectra(read_content(bytes, axis = 1:3), 1:3, rbind(y, c(1, 1.5, 2)))
  bytes[5:8] <- as_bytes(length(bytes), 4)
  bytes <- c(bytes, as_bytes(c(568L, 0L, 0L, 512L, 0L, 0L), 4))
  expect_spectra(read_content(bytes, axis = 1:3), 1:3, rbind(c(1, 1.5, 2), y))
})

test_that("SPC counts are checked against the size of the file", {
  bytes <- spc_bytes(list(y, y), 1:3, 4)
  expect_unreadable(head(bytes, -1), "byte 599")
  expect_unreadable(head(bytes, 100), "byte 100.*header")
  expect_unreadable(replace(bytes, 5:8, as.raw(255)), "byte 600.*points")
  expect_unreadable(replace(bytes, 25:28, as.raw(255)), "byte 600.*spectra")
})

test_that("OPUS gives the final result, and no more points than it has", {
  earlier <- 2^30
  beam <- opus_spectrum(0x407 + earlier, 1:3 + 0.5)
  table <- read_content(name = "soil.0", opus_bytes(c(
    opus_spectrum(0x100f, y, CSF = 2), opus_spectrum(0x100f + earlier, -y), beam,
    list(list(0x70100f, raw(12)), list(0xa0 + earlier, opus_parameters(SNM = "soil 7")))
  )))
  expect_spectra(table, c(4000, 3500, 3000), 2 * y)
  expect_equal(
    unlist(table[c("sample", "title", "x_unit", "block")], use.names = FALSE),
    c("soil", "soil 7", "1/cm", "absorbance, corrected")
  )
  expect_equal(read_content(opus_bytes(opus_spectrum(0x140f, y)))$y_unit, "transmittance")
  expect_unreadable(opus_bytes(beam), "byte 24.*no result")
})

test_that("a damaged OPUS file is refused with the byte", {
  bytes <- opus_bytes(opus_spectrum(0x100f, y))
  expect_unreadable(head(bytes, -1), paste("byte", length(bytes) - 1))
  expect_unreadable(replace(bytes, 21:24, as.raw(255)), "directory")
  expect_unreadable(opus_bytes(opus_spectrum(0x100f, y, points = 2000000000L)), "byte 520.*fit")
  expect_unreadable(opus_bytes(opus_spectrum(0x100f, y)[1]), "byte 504.*parameters")
  expect_unreadable(raw(40), "byte 0.*not a whole Bruker", name = "a.0")
})

test_that("real OPUS files agree with opusreader2", {
  skip_if_not_installed("opusreader2")
  folder <- system.file("extdata", "test_data", package = "opusreader2")
  for (file in list.files(folder, full.names = TRUE)) {
    blocks <- suppressWarnings(opusreader2::read_opus_single(file))
    block <- blocks[[intersect(c("ab", "ab_no_atm_comp", "refl_no_atm_comp"), names(blocks))[1]]]
    expect_spectra(read_spectra(file), block$wavenumbers, block$data)
  }
})
