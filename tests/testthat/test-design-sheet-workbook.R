local_workbook <- function(design, ..., frame = parent.frame()) {
  write_runs(design, withr::local_tempfile(fileext = ".xlsx", .local_envir = frame), ...)
}

# `edit` gets the workbook, and a function that types values into a column from a row on.
edit_workbook <- function(file, edit) {
  book <- openxlsx::loadWorkbook(file)
  edit(book, function(values, column, row = 2, tab = 1) {
    openxlsx::writeData(book, tab, values, column, row, colNames = FALSE)
  })
  openxlsx::saveWorkbook(book, file, overwrite = TRUE)
}

test_that("the region and the structure come back from a workbook and from a CSV file", {
  withr::local_seed(1)
  factors <- list(
    temp = c(60, 100), time = c(10, 50), passes = c(1, 2, 5), "a<b" = c("007", "'x", " =1", "NA")
  )
  designs <- list(
    design_optimal(factors, 16, "linear",
      constraints = ~ temp + time / 3 <= 110, hard_to_change = "temp", blocks = 2
    ),
    design_mixture(3, 100)
  )
  for (design in designs) {
    design$lot <- sprintf("%03d", design$run)
    for (extension in c(".xlsx", ".csv")) {
      file <- write_runs(design, withr::local_tempfile(fileext = extension))
      expect_equal(expect_silent(read_runs(file)), design, tolerance = 0)
    }
  }
})

test_that("the worksheet of runs has numbers, text and no code", {
  design <- design_factorial(list(ph = c(4, 8), base = c("=1+1", "007")))
  file <- local_workbook(design, "yield")
  expect_equal(readxl::excel_sheets(file), c("Runs", "Plan"))
  runs <- readxl::read_excel(file)
  expect_named(runs, c(names(design), "yield"))
  expect_equal(runs$ph, design$ph)
  expect_equal(runs$base, as.character(design$base))
  expect_error(write_runs(design, sub("xlsx$", "xls", file)), "xlsx")
  expect_error(write_runs(design, file, decimal = ","), class = "cuvette_error_unused")
})

test_that("a workbook is read after work at the bench", {
  design <- design_factorial(list(ph = c(4, 8), rpm = c(500, 900)), randomize = FALSE)
  file <- local_workbook(design, "yield")
  edit_workbook(file, function(book, type) {
    type(data.frame(design[3:1, ], yield = c(0.81, 79, 0.5)), 1)
    type(8.3, 3, 3)
    openxlsx::addStyle(book, 1, openxlsx::createStyle(numFmt = "PERCENTAGE"), 2, 5)
    openxlsx::addStyle(book, 1, openxlsx::createStyle(numFmt = "0.0%"), 4, 5)
    openxlsx::deleteData(book, 1, 1:5, 5, gridExpand = TRUE)
    openxlsx::addWorksheet(book, "Notes")
    type(data.frame(c("ph", "calibrated"), c("rpm", "checked")), 1, 1, "Notes")
  })
  (read <- read_runs(file)) |>
    expect_message(class = "cuvette_message_set_point") |>
    expect_warning("run 4", class = "cuvette_warning_missing_run")
  expect_equal(read$yield, c(50, 79, 81))
  expect_equal(read$ph, c(4, 8.3, 4))
  expect_equal(read$ph_planned, c(4, 8, 4))
  expect_error(write_runs(design, file), "not an unfilled")
})

test_that("a damaged plan is refused", {
  refused <- function(edit, message) {
    file <- local_workbook(design_factorial(2))
    edit_workbook(file, edit)
    expect_error(read_runs(file), message, class = "cuvette_error_file")
  }
  refused(function(book, type) type("high", 5, 3, "Plan"), "damaged")
  refused(function(book, type) type("cuvette-runs-3", 1, 1, "Plan"), "newer")
  refused(function(book, type) openxlsx::removeWorksheet(book, "Plan"), "Plan")
  refused(function(book, type) type("other", 3, 1), "lacks")
})
