# Samples x lines x bands, and the same with a row for each pixel.
cube <- array(1:24, c(3, 2, 4))
pixels <- matrix(cube, 6)
orders <- list(bsq = 1:3, bil = c(1, 3, 2), bip = c(3, 1, 2))

local_cube <- function(data, ..., envir = parent.frame()) {
  keys <- list(
    samples = 3, lines = 2, bands = 4, data.type = 4, interleave = "bsq", wavelength = 5:8
  )
  do.call(local_envi, c(list(data), utils::modifyList(keys, list(...)), envir = envir))
}

test_that("every interleave, type and byte order gives the pixels line by line", {
  sizes <- c("1" = 1, "2" = 2, "3" = 4, "4" = 4, "5" = 8, "12" = 2, "13" = 4)
  for (interleave in names(orders)) {
    for (type in names(sizes)) {
      values <- c(aperm(cube, orders[[interleave]]))
      big <- type %in% c(2, 5, 13)
      data <- as_bytes(
        if (type %in% 4:5) values + 0 else values, sizes[type], if (big) "big" else "little"
      )
      table <- read_spectra(local_cube(c(raw(3), data),
        interleave = toupper(interleave), data.type = type, byte.order = 0 + big, header.offset = 3
      ))
      expect_spectra(table, 5:8, pixels)
    }
  }
  expect_equal(table$map_x, rep(1:3, 2))
  expect_equal(table$map_y, rep(1:2, each = 3))
  expect_equal(table$sample, paste0("cube_", 1:6))
  expect_spectra(read_spectra(local_cube(u64(1:24), data.type = 15)), 5:8, pixels)
})

test_that("a cube larger than one piece comes back whole", {
  large <- array(as.double(seq_len(500 * 300 * 2)), c(500, 300, 2))
  for (interleave in names(orders)) {
    header <- local_cube(f32(aperm(large, orders[[interleave]])),
      samples = 500, lines = 300, bands = 2, wavelength = 1:2, interleave = interleave
    )
    expect_identical(as.vector(read_spectra(header)$spectra), as.vector(large))
  }
})

test_that("the header, the data and their folder all give one set of spectra", {
  header <- local_cube(f32(cube))
  data <- sub("hdr$", "img", header)
  for (path in list(data, dirname(header), c(data, header))) {
    expect_spectra(read_spectra(path), 5:8, pixels)
  }
  file.remove(data)
  expect_error(read_spectra(header), "no\\s+file\\s+of\\s+data")
})

test_that("a library has named spectra, with its markers missing and its scale applied", {
  table <- read_spectra(local_cube(f32(c(10, -1.23e34, 30, 40, 50, 60, -9.9, 80)),
    samples = 4, bands = 1, file.type = "ENVI Spectral Library", spectra.names = c("a=1", "a=1"),
    data.ignore.value = -9.9, reflectance.scale.factor = 100, wavelength.units = "Micrometers",
    name = "minerals.sli"
  ))
  expect_spectra(table, 5:8, rbind(c(0.1, NA, 0.3, 0.4), c(0.5, 0.6, NA, 0.8)))
  expect_equal(c(table$sample, table$x_unit[1]), c("a=1", "a=1", "um"))
})

test_that("bad bands and overlaps are left out, and bands without wavelengths are numbered", {
  expect_message(table <- read_spectra(local_cube(f32(cube), bbl = c(1, 0, 1, 1))), "band\\s+2")
  expect_spectra(table, c(5, 7, 8), pixels[, -2])
  expect_message(table <- read_spectra(local_cube(f32(cube), wavelength = NULL)), "numbered")
  expect_spectra(table, 1:4, pixels)
  header <- local_cube(f32(1:6), samples = 1, lines = 1, bands = 6, wavelength = c(1:3, 2.2 + 0:2))
  expect_message(table <- read_spectra(header), "overlap")
  expect_spectra(table, c(1, 2, 3.2, 4.2), c(1, 2, 5, 6))
})

test_that("a header that does not fit its data is refused before anything is allocated", {
  refused <- function(pattern, ..., data = f32(cube)) {
    expect_error(
      read_spectra(local_cube(data, ...)), gsub(" ", "\\\\s+", pattern),
      class = "cuvette_error_file"
    )
  }
  refused("cube.img.*byte 95", data = head(f32(cube), -1))
  refused("cube.img.*byte 96.*needs", samples = 2e9, lines = 2e9)
  refused("cube.hdr.*line 3.*`samples`", samples = -1)
  refused("`lines` is missing", lines = NULL)
  refused("`wavelength` must be 4 numbers", wavelength = 1:3)
  refused("no type of real", data.type = 6)
  refused("bsq, bil or bip", interleave = "none")
  refused("never closed", description = "{cut")
  expect_warning(read_spectra(local_cube(f64(cube))), "96\\s+of\\s+the\\s+192")
  withr::local_options(cuvette.memory = 100)
  expect_error(read_spectra(local_cube(f32(cube))), class = "cuvette_error_memory")
})

test_that("a cube is read once, whatever the case in which its header is listed", {
  header <- local_envi(f32(1:2), samples = 1)
  files <- paste0(sub("hdr$", "", header), c("HDR", "img"))
  expect_equal(find_files(files, NULL, FALSE), files[1])
})
