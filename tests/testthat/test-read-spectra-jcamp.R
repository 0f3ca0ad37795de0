six_points <- function(data, ...) jcamp_lines(data, FIRSTX = 1, LASTX = 6, NPOINTS = 6, ...)

test_that("every form of XYDATA gives the same values", {
  forms <- list(
    c("1 10 12 14", "4 11 20 25"), c("1,10,12,14", "4, 11, 20, 25"), "1+10+12+14+11+20+25",
    c("1.0E0 1.0E+01 1.2e1 140e-1 $$ note", "", "4 11 20 25"), c("1A0A2A4", "4 A1 B0 B5"),
    c("1A0KT", "3A4lB0", "6B5"), c("1A0KKlRN", "6B5"), "1A0KKlRN"
  )
  for (form in forms) {
    expect_spectra(read_content(six_points(form)), 1:6, c(10, 12, 14, 11, 20, 25))
  }
  expect_spectra(read_content(six_points("1a0U@%T")), 1:6, c(-10, -10, -10, 0, 0, 0))
  expect_spectra(read_content(six_points(c("1E5", "2E1E2e3?-4"))), 1:6, c(55, 51, 52, -53, NA, -4))
})

test_that("a long compressed spectrum comes back, with its factors applied", {
  y <- withr::with_seed(1, cumsum(rep(sample(-300:300, 200), sample(15, 200, TRUE))))
  x <- rev(seq_along(y))
  lines <- jcamp_lines(difdup_lines(x, y),
    XFACTOR = 0.5, YFACTOR = "1e-3", FIRSTX = x[1] / 2, LASTX = 0.5, NPOINTS = length(y)
  )
  for (eol in c("\n", "\r\n", "\r")) {
    expect_spectra(read_spectra(local_file(lines, eol = eol)), x / 2, y / 1000)
  }
})

test_that("decimal commas, and labels in any case and spacing, are read", {
  lines <- jcamp_lines("400,5 0,12 0,13", first_x = "400,5", "Last X" = "401,5", npoints = 2)
  expect_spectra(read_content(lines), c(400.5, 401.5), c(0.12, 0.13))
  pairs <- jcamp_lines(c("400,5;0,12", "403;0,13"), NPOINTS = 2, table = "XYPOINTS=(XY..XY)")
  expect_spectra(read_content(pairs), c(400.5, 403), c(0.12, 0.13))
})

test_that("pairs keep their own x, and metadata are kept", {
  table <- read_content(name = "run 1.dx", jcamp_lines(c("1,5; 2,6", "7,-1"),
    XFACTOR = 2, YFACTOR = 10, NPOINTS = 3, XUNITS = "NANOMETERS", YUNITS = "ABSORBANCE",
    RESOLUTION = 4, table = "XYPOINTS= (XY..XY)", title = "{oil} \u00b5"
  ))
  expect_spectra(table, c(2, 4, 14), c(50, 60, -10))
  expect_equal(
    unlist(table[c("sample", "title", "x_unit", "y_unit", "resolution")], use.names = FALSE),
    c("run 1", "{oil} \u00b5", "nm", "absorbance", "4")
  )
  widths <- jcamp_lines("41,10,0.5 43,99,0.7", table = "PEAK TABLE= (XYW..XYW)")
  expect_spectra(read_content(widths), c(41, 43), c(10, 99))
})

test_that("a compound file gives each spectrum, and its peak table on request", {
  peaks <- function(data, title) jcamp_lines(data, table = "PEAK TABLE=(XY..XY)", title = title)
  lines <- c(
    "##TITLE= all", "##DATA TYPE= LINK", "##BLOCKS= 3", six_points("1AJW", title = "a"),
    peaks("2,9 5,3", "p"), six_points("1BX", title = "b"), "##END="
  )
  expect_message(table <- read_content(lines), "peak tables", class = "cuvette_message_skipped")
  expect_equal(table$sample, c("a", "b"))
  expect_spectra(table, 1:6, rbind(1:6, 2))
  expect_spectra(read_content(lines, block = 2), c(2, 5), c(9, 3))
  expect_unreadable(lines, "3 data tables", block = 4)
  both <- c(peaks("2,9 5,3", "p"), peaks("2.1,1 3,4", "q"))
  expect_spectra(read_content(both, axis = 5:2), 5:2, rbind(c(3, 0, 0, 9), c(0, 0, 4, 1)))
  expect_spectra(
    read_content(both, axis = "shared"), c(2, 2.1, 3, 5), rbind(c(9, 0, 0, 3), c(0, 1, 4, 0))
  )
})

test_that("a failed check or count is an error with its line", {
  expect_unreadable(six_points(c("1A0KT", "3A5lB0", "6B5")), "line 8: the check")
  expect_unreadable(six_points("1 1 2 3"), "line 7.*3 points.*NPOINTS is 6")
  expect_unreadable(six_points(c("1 1 2 3 4", "5 5 6 7")), "line 8.*more points")
  expect_unreadable(six_points("1As99999999999"), "line 7.*more points")
  expect_unreadable(six_points(c("6 1 2 3 4 5", "1 6")), "line 7.*starts at x = 6")
  expect_unreadable(six_points("1 1 2 * 4"), "line 7.*'[*]'")
  expect_unreadable(head(six_points("1AX"), -1), "line 7.*##END")
  expect_unreadable(jcamp_lines("1AX", NPOINTS = "2e9"), "line 3.*cannot hold")
  expect_unreadable(jcamp_lines("1AX", NPOINTS = 6), "line 4.*FIRSTX")
  expect_unreadable(jcamp_lines("1,2 3.5", table = "XYPOINTS=(XY..XY)"), "line 4.*incomplete")
  expect_unreadable(jcamp_lines(NULL, table = "NTUPLES= NMR"), "line 3: NTUPLES")
  expect_unreadable("some text", "line 1", name = "text.jdx")
})

test_that("FIRSTY warns only beyond its rounding", {
  expect_warning(read_content(six_points("1A000X", YFACTOR = 0.01, FIRSTY = "10.20")), "line 7")
  expect_silent(read_content(six_points("1A020X", YFACTOR = 0.01, FIRSTY = "10")))
})
