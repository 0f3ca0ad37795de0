local_sheet <- function(design, ..., frame = parent.frame()) {
  write_runs(design, withr::local_tempfile(fileext = ".csv", .local_envir = frame), ...)
}

# `edit` changes the cells, which are then saved as by a spreadsheet that uses decimal commas.
at_the_bench <- function(file, edit) {
  cells <- utils::read.csv(file, colClasses = "character", check.names = FALSE)
  cells <- edit(cells)
  rows <- do.call(paste, c(lapply(cells, chartr, old = ".", new = ","), sep = ";"))
  lines <- c("Extraction study; week 3", "", paste(names(cells), collapse = ";"), rows, ";;;")
  writeLines(append(lines, "", 6), file, sep = "\r\n")
}

bench_design <- function() {
  factors <- list(ph = c(4.5, 8), temperature = c(20, 40), solvent = c("water", "ethanol"))
  withr::with_seed(1, design_central_composite(factors, blocks = 2, limits = list(ph = c(0, 14))))
}

test_that("every kind of design comes back as it was", {
  designs <- list(
    bench_design(), design_plackett_burman(5), tire_tread, design_factorial(1),
    design_factorial(list(m = c(1000.0001, 1000.0003), big = c(1e20, 1e22), x = c(1, 2) / 3), 3)
  )
  for (design in designs) {
    for (decimal in c(".", ",")) {
      read <- read_runs(local_sheet(design, character(), decimal = decimal))
      expect_equal(read, design, tolerance = 0)
    }
  }
})

test_that("a sheet survives sorting, a title, blank rows, rounding and decimal commas", {
  design <- bench_design()
  file <- local_sheet(design, c("yield", "purity"))
  at_the_bench(file, function(cells) {
    cells$yield <- as.numeric(cells$run) + 0.5
    cells$ph <- signif(as.numeric(cells$ph), 7)
    cells$block <- paste0(cells$block, c("", ".0"))
    cells$note <- ifelse(cells$run == "3", "cloudy", "")
    cells[order(cells$ph), ]
  })
  expect_no_message(read <- read_runs(file))
  design$yield <- design$run + 0.5
  design$purity <- NA_real_
  design$note <- ifelse(design$run == 3, "cloudy", NA)
  expect_identical(read, design)
})

test_that("a missed set-point is fitted as it was, and the plan is kept", {
  design <- design_fractional(list(a = 1:2, b = 1:2, c = 1:2, d = 1:2), runs = 8, randomize = FALSE)
  file <- local_sheet(design, "y")
  at_the_bench(file, function(cells) transform(cells, a = replace(a, 2, "2.2"), y = sin(1:8)))
  expect_message(read <- read_runs(file), class = "cuvette_message_set_point")
  expect_equal(read$a, replace(design$a, 2, 2.2))
  expect_equal(read$a_planned, design$a)
  expect_close(coef(fit_surface(y ~ ., read), "natural"), coef(lm(y ~ a + b + c + d, read)))
  expect_error(fit_surface(y ~ a * b + c * d, read), "c:d is aliased with a:b")
  expect_equal(alias_structure(read)$resolution, 4)
  expect_equal(suppressMessages(read_runs(local_sheet(read))), read)
})

test_that("a wrong category is kept beside the planned one", {
  design <- design_factorial(list(s = c("a", "b"), x = 1:2), randomize = FALSE)
  file <- local_sheet(design)
  at_the_bench(file, function(cells) transform(cells, s = replace(s, 1, "b")))
  read <- suppressMessages(read_runs(local_sheet(suppressMessages(read_runs(file)))))
  expect_equal(read$s, replace(design$s, 1, "b"))
  expect_equal(read$s_planned, design$s)
})

test_that("failed, deleted and added runs are taken as such", {
  file <- local_sheet(design_factorial(3, randomize = FALSE), "y")
  at_the_bench(file, function(cells) {
    cells$y <- c(1, "failed", 3, "", 5:8)
    rbind(cells[-1, ], c("", "", 0, 0, 0, 4, ""), c("mean", "", 0, 0, 0, 5, ""))
  })
  (read <- read_runs(file)) |>
    expect_warning("failed", class = "cuvette_warning_not_number") |>
    expect_warning("line 13.*mean", class = "cuvette_warning_not_run") |>
    expect_warning("run 1\\b", class = "cuvette_warning_missing_run")
  expect_equal(read$run, 2:9)
  expect_equal(read$y, c(NA, 3, NA, 5:8, 4))
  expect_warning(fit_surface(y ~ ., read), "runs 2 and 4")
})

test_that("text stays text", {
  levels <- c(
    "=1+1", "<b>", "a;b", "007", "7", "+", "-", "Mar 1", "NA", "'x", "a,\"b\"", "50%/h", "\u00b5g"
  )
  design <- design_factorial(list("=cmd" = levels, "t {x}, \u00b0C" = c("+", "-")))
  design$id <- sprintf("%03d", seq_len(nrow(design)))
  for (decimal in c(".", ",")) {
    file <- local_sheet(design, "@y", decimal = decimal)
    expect_identical(read_runs(file), `$<-`(design, "@y", value = NA_real_))
    expect_false(any(grepl("^([=+@-]|007$)", read_delimited(file)$cells)))
  }
})

test_that("levels and names may be typed in another case", {
  design <- bench_design()
  file <- local_sheet(design, character())
  at_the_bench(file, function(cells) {
    stats::setNames(transform(cells, solvent = toupper(solvent)), toupper(names(cells)))
  })
  expect_identical(read_runs(file), design)
})

test_that("nothing but an unfilled sheet is overwritten unasked", {
  design <- bench_design()
  file <- local_sheet(design)
  expect_equal(write_runs(design, file), file)
  blank <- readLines(file)
  changes <- list(
    sub(",,", ",5,", blank), sub(",,", ",failed,", blank), sub(",20,", ",21,", blank),
    c(blank, "note"), "a,b"
  )
  for (lines in changes) {
    writeLines(lines, file)
    expect_error(write_runs(design, file), class = "cuvette_error_overwrite")
    expect_equal(readLines(file), lines)
  }
  write_runs(design, file, overwrite = TRUE)
  expect_equal(readLines(file), blank)
  expect_error(write_runs(design, file.path(file, "no.csv")), "folder")
  expect_error(write_runs(design, file, responses = "ph"), "responses")
})

test_that("a damaged sheet is refused, with the place", {
  refused <- function(edit, message) {
    file <- local_sheet(bench_design())
    at_the_bench(file, edit)
    expect_error(read_runs(file), message, class = "cuvette_error_file")
  }
  cell <- function(name, change) {
    function(cells) replace(cells, cbind(2, match(name, names(cells))), change)
  }
  plans <- function(from, to) {
    function(cells) transform(cells, cuvette_plan = sub(from, to, cuvette_plan))
  }
  refused(cell("ph", "high"), "line 5.*\"ph\".*\"high\"")
  refused(cell("solvent", "oil"), "water,\\s+ethanol")
  refused(cell("run", "2b"), "whole\\s+number")
  refused(cell("block", ""), "a\\s+block")
  refused(cell("cuvette_plan", "x"), "line 5.*damaged")
  refused(cell("cuvette_plan", "cuvette-runs-1/1/other"), "line 5.*another")
  refused(plans("runs-1", "runs-3"), "newer")
  refused(plans("number", "number&x"), "damaged")
  refused(plans("-1/", "-1/1&"), "damaged")
  refused(function(cells) cells[names(cells) != "ph"], "lacks")
  refused(function(cells) cbind(cells, ph = "1"), "more\\s+than\\s+once")
  refused(function(cells) cells[1:5], "as_design")
})

test_that("a sheet of format 1 is read", {
  file <- withr::local_tempfile(lines = c(
    "run,std_order,ph,base,y,cuvette_plan",
    "1,2,8,'007,1.5,cuvette-runs-1/8&1/Design/ph&number&0&Inf&4%2E5&8/base&text&-Inf&Inf&007&a%3Bb"
  ))
  design <- read_runs(file)
  expect_equal(coded(design), cbind(ph = 1, base = -1))
  expect_equal(levels(design$base), c("007", "a;b"))
  expect_equal(summary(design)$factors$limits, c("0 to Inf", NA))
})

test_that("a repeated run with a label such as 3b is not dropped as a note", {
  file <- local_sheet(design_factorial(2), "y")
  at_the_bench(file, function(cells) rbind(cells, c("3b", "", 1, 1, 9, "")))
  expect_error(read_runs(file), "line 9.*3b", class = "cuvette_error_file")
})

test_that("units and limits are read, and codes that lose their zeros are pointed out", {
  with_cells <- function(values, ...) {
    file <- local_sheet(design_factorial(list(ph = c(4, 8), rpm = c(500, 900))))
    at_the_bench(file, function(cells) replace(cells, "response", list(values)))
    read_runs(file, ...)$response
  }
  expect_equal(expect_silent(with_cells(c("80%", "81.5 %", "75", ""))), c(80, 81.5, 75, NA))
  expect_equal(expect_silent(with_cells(paste(1:4, "mg/L"))), 1:4)
  mixed <- c("1 g", "900 mg", "2 g", "3 g")
  expect_warning(expect_equal(with_cells(mixed), mixed), "one\\s+unit")
  expect_warning(expect_equal(with_cells(c(1:3, "900 mg")), c(1:3, NA)), "900 mg")
  expect_warning(with_cells(c("80%", "0.81", "75%", "")), class = "cuvette_warning_percent")
  limits <- c("<0.5", "2", "> 100", "< 0.5")
  expect_warning(expect_equal(with_cells(limits), c(0.5, 2, 100, 0.5)), "<0.5")
  expect_warning(expect_equal(with_cells(limits, censored = "half"), c(0.25, 2, 100, 0.25)))
  expect_warning(expect_equal(with_cells(limits, censored = "missing"), c(NA, 2, NA, NA)))
  lots <- c("007", "010", "3", "012")
  expect_warning(expect_equal(with_cells(lots), c(7, 10, 3, 12)), "007.*leading\\s+zeros")
  expect_equal(expect_silent(with_cells(paste0("'", lots))), lots)
  expect_silent(with_cells(c("0", "0.5", "10", "100")))
  expect_silent(with_cells(c("1a", "1b", "2a", "2b")))
})

test_that("a blank sheet is not replaced by another order of the runs", {
  withr::local_seed(1)
  for (extension in c(".csv", ".xlsx")) {
    design <- design_factorial(3)
    file <- write_runs(design, withr::local_tempfile(fileext = extension))
    expect_error(write_runs(design_factorial(3), file), "another order")
    write_runs(design, file, responses = c("yield", "purity"))
    expect_equal(read_runs(file)[names(design)], design)
  }
})

test_that("a deleted last row is noticed, but not a part of a design that was written", {
  design <- design_factorial(3)
  file <- local_sheet(design)
  writeLines(utils::head(readLines(file), -1), file)
  expect_warning(read_runs(file), "run 8", class = "cuvette_warning_missing_run")
  expect_silent(read_runs(local_sheet(design[c(2, 5:7), ])))
})

test_that("a name outside ASCII goes to the bench and into a fit in the C locale", {
  withr::local_locale(c(LC_CTYPE = "C"))
  in_script <- rawToChar(charToRaw("\u00b5"))
  for (name in list("\u00b5", in_script)) {
    design <- design_factorial(stats::setNames(list(1:2, c(name, "b")), c(name, "b")))
    design$y <- 3 * design[[3]] + (design$std_order == 1) - (design$std_order == 3)
    for (extension in c(".csv", ".xlsx")) {
      read <- read_runs(write_runs(design, withr::local_tempfile(fileext = extension)))
      expect_identical(c(names(read)[3], levels(read$b)[1]), rep("\u00b5", 2))
      expect_equal(coef(expect_no_warning(fit_surface(y ~ ., read)))[[2]], 1.5)
      expect_equal(coef(fit_surface(stats::reformulate(".", "y"), design))[[2]], 1.5)
      written <- stats::as.formula(call("~", quote(y), as.name(in_script)))
      expect_equal(coef(fit_surface(written, read))[[2]], 1.5)
    }
  }
})

test_that("results beyond a limit stay marked, and settings far from the plan are pointed out", {
  design <- design_factorial(list(ph = c(4, 8), rpm = c(500, 900)), randomize = FALSE)
  file <- local_sheet(design, "y")
  at_the_bench(file, function(cells) replace(cells, "y", list(c("<0.5", "2", "3", ">9"))))
  expect_warning(results <- read_runs(file), class = "cuvette_warning_censored")
  again <- read_runs(write_runs(results, withr::local_tempfile(fileext = ".xlsx")))
  expect_equal(again$y_censored, c("below", NA, NA, "above"))
  expect_output(print(fit_surface(y ~ ., again)), "beyond a limit: runs 1")
  expect_named(coef(fit_surface(y ~ ., as.data.frame(again))), c("(Intercept)", "ph", "rpm"))
  file <- local_sheet(design, "y")
  at_the_bench(file, function(cells) replace(cells, c("ph", "y"), list(c(4, 80, 4, 8), 1:4)))
  expect_warning(suppressMessages(read_runs(file)), "80 in\\s+place of 8")
})
