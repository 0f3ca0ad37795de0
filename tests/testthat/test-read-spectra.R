# A folder with a two-column file for each named list(x, y).
local_spectra <- function(..., envir = parent.frame()) {
  folder <- withr::local_tempdir(.local_envir = envir)
  files <- list(...)
  for (name in names(files)) {
    lines <- do.call(paste, c(files[[name]], sep = ","))
    writeLines(lines, file.path(folder, paste0(name, ".csv")))
  }
  folder
}

test_that("a folder is read in natural order, whichever way each axis runs", {
  folder <- local_spectra(run10 = list(3:1 + 0.001, 6:4), run2 = list(1:3, 1:3))
  table <- read_spectra(folder)
  expect_equal(table$sample, c("run2", "run10"))
  expect_spectra(table, 1:3, rbind(1:3, 4:6))
  expect_equal(read_spectra(folder, pattern = "N10")$sample, "run10")
  dir.create(file.path(folder, "old"))
  file.copy(file.path(folder, "run2.csv"), file.path(folder, "old"))
  expect_message(read_spectra(folder), "old")
  expect_message(table <- read_spectra(folder, recursive = TRUE), "run2.*replicates")
  expect_equal(nrow(table), 3)
})

test_that("differing axes name the files, and `axis` resamples them", {
  folder <- local_spectra(a = list(1:5, 1:5), b = list(c(2, 6), c(20, 60)), c = list(0:9, 0:9))
  expect_error(read_spectra(folder), "a.csv.*b.csv.*c.csv.*`axis`", class = "cuvette_error_axis")
  expect_spectra(read_spectra(folder, c(4.5, 2)), c(4.5, 2), outer(c(1, 10, 1), c(4.5, 2)))
  expect_spectra(read_spectra(folder, "shared"), 2:5, outer(c(1, 10, 1), 2:5))
  expect_error(read_spectra(folder, 1:3), "b.csv.*extrapolated")
  expect_error(read_spectra(local_spectra(a = list(1:2, 1), b = list(3:4, 1)), "shared"), "no part")
})

test_that("units that differ are not mixed unnoticed", {
  with_units <- function(x, y) list(c(x, 1:3), c(y, 1:3))
  folder <- local_spectra(a = with_units("nm", "A"), b = with_units("cm-1", "A"))
  expect_error(read_spectra(folder), "nm.*a.csv.*1/cm.*b.csv", class = "cuvette_error_axis")
  folder <- local_spectra(a = with_units("nm", "A"), b = with_units("nm", "T"))
  expect_warning(read_spectra(folder), "transmittance", class = "cuvette_warning_units")
})

test_that("every bad file of a folder is named", {
  folder <- local_spectra(a = list(1:3, 1:3), b = list("notes"))
  file.create(file.path(folder, "{c}.spc"))
  expect_error(read_spectra(folder), "b.csv.*[{]c[}].spc.*pattern", class = "cuvette_error_file")
  expect_error(read_spectra(folder, pattern = "jdx"), "no files")
  expect_error(read_spectra(file.path(folder, "absent")), "no\\s+such\\s+file")
  expect_error(read_spectra(1), class = "cuvette_error_argument")
  expect_error(read_spectra(folder, encoding = "none"), class = "cuvette_error_argument")
})

test_that("the table prints briefly, joins to reference values and is predicted", {
  folder <- system.file("extdata", "spectra", package = "cuvette")
  table <- read_spectra(folder)
  expect_output(print(table), "^6 spectra of 1801 points from 4000 to 400 1/cm")
  expect_output(print(table["sample"]), "lot1")
  reference <- data.frame(sample = rev(table$sample), y = 6:1)
  joined <- merge(reference, table)
  expect_equal(joined$spectra, table$spectra)
  fit <- fit_pls(y ~ spectra, joined, ncomp = 2)
  expect_equal(predict(fit, read_spectra(folder)), fitted(fit))
  skip_if_not_installed("dplyr")
  expect_equal(dplyr::left_join(reference, table, by = "sample")$spectra, table$spectra[6:1, ])
  expect_equal(dplyr::left_join(table, reference, by = "sample")$y, 1:6)
})

test_that("a name that several files share is pointed out", {
  lines <- c("nm,scan1,scan2", "400,0.1,0.2", "402,0.3,0.1")
  files <- c(local_file(lines, "a.csv"), local_file(lines, "b.csv"))
  expect_message(read_spectra(files), "scan1.*replicates")
  expect_silent(read_spectra(local_file(sub("scan2", "scan1", lines))))
})

test_that("a folder passes over system files, and goes on past bad ones if asked", {
  folder <- local_spectra(a = list(1:3, 1:3), b = list("notes"), c = list(1:3, 4:6))
  for (name in c("Thumbs.db", "desktop.ini", ".DS_Store", "~$book.xlsx")) {
    writeBin(as.raw(0:255), file.path(folder, name))
  }
  expect_error(read_spectra(folder), "b.csv.*skip_bad")
  expect_warning(
    table <- read_spectra(folder, skip_bad = TRUE), "b.csv", class = "cuvette_warning_skipped"
  )
  expect_spectra(table, 1:3, rbind(1:3, 4:6))
  expect_equal(basename(attr(table, "skipped")$file), "b.csv")
  expect_match(attr(table, "skipped")$problem, "line 1.*no table")
  expect_error(read_spectra(folder, pattern = "^b", skip_bad = TRUE), "no\\s+table")
  expect_error(read_spectra(folder, skip_bad = "yes"), class = "cuvette_error_argument")
})

test_that("files that are alike give what each gives alone, and an odd one is noticed", {
  folder <- withr::local_tempdir()
  files <- file.path(folder, sprintf("scan%02d.txt", 1:14))
  lines <- lapply(1:14, function(i) {
    c(paste("Scan", i), "nm;a;", paste0(400:404, ";", i, ",", 1:5, ";", -i, ",5"), "End")
  })
  changes <- list(
    identity, function(x) sub("402;[^;]*", "402;", x), function(x) sub("402;[^;]*", "402;-9999", x),
    function(x) sub(";a;", ";b;", x), function(x) c(x[1:2], rev(x[3:7]), x[8])
  )
  for (change in changes) {
    Map(writeLines, replace(lines, 9, list(change(lines[[9]]))), files)
    alone <- suppressMessages(lapply(files, read_spectra, axis = 400:404))
    table <- suppressMessages(read_spectra(folder))
    for (name in c("sample", "file")) expect_equal(table[[name]], unlist(lapply(alone, `[[`, name)))
    expect_spectra(
      table, 400:404, do.call(rbind, lapply(alone, function(one) unclass(one$spectra)))
    )
  }
  writeLines(sub("402;", "402.5;", lines[[9]]), files[9])
  expect_error(read_spectra(folder), "scan09")
  writeLines(sub("403;9", "403;#DIV/0!", lines[[9]]), files[9])
  expect_error(read_spectra(folder), "scan09.txt.*line\\s+6")
  expect_equal(nrow(suppressMessages(suppressWarnings(read_spectra(folder, skip_bad = TRUE)))), 26)
})

test_that("many files with one flaw give one message", {
  flawed <- list(c(1:10, 10:20), 0.5)
  messages <- capture_messages(read_spectra(local_spectra(a = flawed, b = flawed, c = flawed)))
  expect_length(messages, 1)
  expect_match(messages, "a.csv.*averaged.*b.csv.*c.csv")
})

test_that("the files of a folder may have names beyond ASCII", {
  skip_if_not(l10n_info()[["UTF-8"]])
  folder <- withr::local_tempdir()
  for (name in c("\u00b5g 10.csv", "\u00b5g 2.csv")) {
    writeLines(c("1,4", "2,6"), file.path(folder, name))
  }
  expect_equal(read_spectra(folder)$sample, c("\u00b5g 2", "\u00b5g 10"))
})
