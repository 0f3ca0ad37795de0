numbers_in <- function(lines, ..., eol = "\n") {
  sheet <- read_delimited(local_file(lines, eol = eol), ...)
  cells_to_numbers(sheet$cells, sheet)
}

test_that("every usual separator, decimal mark and line ending gives the same numbers", {
  expected <- cbind(c(400.5, 401.5), c(0.12, -0.13))
  for (sep in c(";", "\t", "|", " ", "   ", "; ")) {
    for (mark in c(".", ",")) {
      lines <- chartr(".", mark, paste(expected[, 1], expected[, 2], sep = sep))
      expect_equal(numbers_in(lines), expected)
    }
  }
  for (eol in c("\n", "\r\n", "\r")) {
    expect_equal(numbers_in(c("\ufeff400.5, 0.12", "401.5, \u22120.13"), eol = eol), expected)
  }
  expect_equal(numbers_in(c('"400.5","0.12"', '"401.5","-0.13"')), expected)
  expect_equal(numbers_in(c("Run 7, day 2", "400,5 0,12", "401,5 -0,13"))[-1, 1:2], expected)
  expect_equal(numbers_in(c('"400,5","0,12"', '"401,5","-1,3e-1"')), expected)
})

test_that("titles, blank rows and quoted cells keep their text and line numbers", {
  sheet <- read_delimited(local_file(c(
    "Batch 7, week 2", "", "id;note;y;;", ";;;;", '007;"a;b ""c""', 'd";1,5;;', '8;5" pipe;2', "End"
  )))
  expect_equal(sheet$lines, c(1, 3, 5, 7, 8))
  expect_equal(sheet$cells[3, ], c("007", "a;b \"c\"\nd", "1,5"))
  expect_equal(sheet$cells[4, ], c("8", "5\" pipe", "2"))
  expect_equal(sheet$cells[5, ], c("End", "", ""))
  expect_equal(sheet[c("sep", "decimal")], list(sep = ";", decimal = ","))
})

test_that("separators of thousands are read only where the file or the user settles them", {
  expect_equal(numbers_in(c("1.234,5;2.000", "1 000;3")), cbind(c(1234.5, 1000), c(2000, 3)))
  expect_error(numbers_in(c("1\t2", "3\t1,234")), "line 2.*1,234", class = "cuvette_error_file")
  expect_equal(numbers_in("3\t1,234", decimal = "."), cbind(3, 1234))
  expect_equal(numbers_in("3\t1,234", decimal = ","), cbind(3, 1.234))
  expect_equal(numbers_in("0,5;0,6;1.234;0x10"), cbind(0.5, 0.6, NA, NA))
})

test_that("a file that is not text is refused with its name and the place", {
  expect_error(read_delimited(local_file(raw())), "data.csv.*empty")
  expect_error(read_delimited(local_file(c("", " "))), "empty")
  expect_error(read_delimited(local_file(as.raw(c(65, 0, 66)))), "binary")
  expect_error(read_delimited(local_file(c("1,2", '3,"4', "5,6"))), "line 2.*never\\s+closed")
  expect_error(read_delimited("{absent}.csv"), "{absent}.csv", fixed = TRUE)
  latin <- local_file(c(charToRaw("1,2\n3,"), as.raw(c(0xb5, 10))))
  expect_equal(read_delimited(latin)$cells[2, 2], "\ufffd")
  expect_equal(read_delimited(latin, encoding = "latin1")$cells[2, 2], "\u00b5")
})

test_that("a large table has the same cells as when all of it is read as text", {
  lines <- c("Run 7", "id,note,400,402,404", sprintf("\"%03d\",a,0.5,%d,0.25", 1:900, 1:900))
  changes <- list(
    lines, c(lines, "", "End", ""), append(lines, c("", ",,,,"), 800), paste0(lines, ","),
    replace(lines, 700, "x,\"a \"\"b\"\"\",NA,,"), replace(lines, 700, "x,a,0.5")
  )
  for (text in changes) {
    file <- local_file(text, eol = "\r\n")
    large <- large_sheet(open_file(file), NULL, NULL, "UTF-8")
    whole <- read_delimited(file)
    expect_equal(large$numbers[, , drop = FALSE], whole$numbers)
    parts <- c("counts", "lines", "widths")
    expect_equal(large[parts], whole[parts])
    for (j in 1:2) expect_equal(cell_text(large, seq_along(large$lines), j), whole$cells[, j])
  }
  split <- local_file(replace(lines, 700, "\"x,y\",a,0.5,1,2"))
  expect_equal(read_spectra(split, layout = "rows")$sample[698], "x,y")
})

test_that("every error of a spreadsheet is refused in a large table too", {
  lines <- c("nm,a,b", sprintf("%d,0.125,0.25", 1001:1900))
  for (error in c("#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NULL!", "#NAME?")) {
    expect_unreadable(replace(lines, 700, paste0("1699,", error, ",0.25")), "line 700.*a number")
  }
})
