x <- c(400, 402.5, 405)
y <- rbind(c(0.1, 0.2, 1 / 3), c(0.6, 0.5, 0.4))
in_rows <- c(
  "Study 7", "", ",id,fat,400,402.5,405",
  sprintf(",%s,2,%.15g,%.15g,%.15g", c("007", "1.1"), y[, 1], y[, 2], y[, 3])
)
in_columns <- c("nm,a,b", paste(x, y[1, ], y[2, ], sep = ","))

test_that("a worksheet is read in either layout, whatever the file is called", {
  table <- read_spectra(local_workbook(Sheet1 = in_rows))
  expect_spectra(table, x, y, tolerance = 1e-14)
  expect_equal(as.list(table[c("sample", "fat")]), list(sample = c("007", "1.1"), fat = c(2, 2)))
  expect_spectra(read_spectra(local_workbook(Sheet1 = in_columns, name = "data.xls")), x, y)
})

test_that("sheets without spectra are passed over, and those on one axis are all read", {
  file <- local_workbook(
    notes = "Measured in May", empty = character(), a = in_rows, b = in_columns
  )
  expect_message(table <- read_spectra(file), "notes.*empty")
  expect_equal(table$sheet, c("a", "a", "b", "b"))
  expect_equal(read_spectra(file, sheet = 4)$sample, c("a", "b"))
  expect_error(read_spectra(file, sheet = "notes"), "notes.*no\\s+table")
  expect_error(read_spectra(file, sheet = 5), "its\\s+sheets")
  expect_error(read_spectra(file, sheet = TRUE), class = "cuvette_error_argument")
  file <- local_workbook(a = in_columns, b = c("nm,y", "1,5", "2,4"))
  expect_error(read_spectra(file), "different\\s+axes.*`sheet`")
})

test_that("a bad cell or a cut workbook is refused with the place, and a gap is pointed out", {
  file <- local_workbook(a = in_columns, b = sub("0.5", "low", in_columns, fixed = TRUE))
  expect_error(read_spectra(file), "sheet\\s+\"b\",\\s+row\\s+3.*low")
  expect_unreadable(readBin(file, "raw", file.size(file) - 100), "byte [0-9]+.*cut short")
  gap <- local_workbook(a = sub("0.2", "NA", in_columns, fixed = TRUE))
  expect_warning(read_spectra(gap), "#DIV/0!", class = "cuvette_warning_missing")
})

test_that("the old binary workbooks are read too", {
  file <- readxl::readxl_example("datasets.xls")
  expect_equal(dim(worksheet(open_workbook(open_file(file)), "mtcars", NULL)$numbers), c(33, 11))
})

test_that("a run sheet that was saved as a workbook is read", {
  design <- design_factorial(list(ph = c(4.5, 8), base = c("a", "b")))
  sheet <- write_runs(design, withr::local_tempfile(), responses = character())
  file <- local_workbook(notes = "none", runs = gsub("\"", "", readLines(sheet)))
  expect_equal(read_runs(file), design)
})

test_that("a stray cell far from the table is refused before the gap is filled", {
  skip_if_not_installed("openxlsx")
  book <- openxlsx::buildWorkbook(data.frame(nm = x, a = y[1, ]))
  openxlsx::writeData(book, 1, "x", startCol = 703, startRow = 1e5)
  file <- withr::local_tempfile(fileext = ".xlsx")
  openxlsx::saveWorkbook(book, file)
  expect_error(read_spectra(file), "row\\s+100000.*column\\s+AAA", class = "cuvette_error_file")
})

test_that("an unclear table is passed over only beside a larger table of spectra", {
  unclear <- c("no,fat,water", paste(1:3, c(2.5, 1, 4), c(7, 9, 8), sep = ","))
  spectra <- c("nm,a,b", paste(401:410, 1:10 %% 3, 1:10 %% 4, sep = ","))
  expect_message(table <- read_spectra(local_workbook(ref = unclear, a = spectra)), "\"ref\"")
  expect_equal(table$sample, c("a", "b"))
  expect_error(read_spectra(local_workbook(a = in_columns, ref = unclear)), "ref.*`layout")
})

test_that("of several run sheets in a workbook, the one with results is read", {
  design <- design_factorial(list(ph = c(4.5, 8), base = c("a", "b")))
  plan <- gsub("\"", "", readLines(write_runs(design, withr::local_tempfile())))
  done <- sub(",,", ",80,", plan)
  expect_equal(read_runs(local_workbook(Plan = plan, Results = done))$response, rep(80, 4))
  expect_equal(read_runs(local_workbook(Plan = plan, Copy = plan))$response, rep(NA_real_, 4))
  file <- local_workbook(Plan = plan, Monday = done, Friday = done)
  expect_error(read_runs(file), "Monday.*Friday", class = "cuvette_error_file")
  file <- local_workbook(Plan = plan, Results = sub(",a,", ",c,", done))
  expect_error(read_runs(file), class = "cuvette_error_file")
})
