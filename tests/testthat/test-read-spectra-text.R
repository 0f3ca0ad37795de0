x <- c(400, 402, 404)
y <- rbind(c(0.1, 0.2, 0.3), c(0.6, 0.5, 0.4))

test_that("two columns are one spectrum, with or without a header, title and footer", {
  data <- c("400,0.1", "402,0.2", "404,0.3")
  for (lines in list(
    data, c("x,y", data), c("Export 7", "Points,3", "2024,5", "", "nm,Abs", data, "", "Total,0.6"),
    c("3", data, "[End]"), paste0(data, ","), paste0(",", data), sub(",", "  ", data),
    c("abs,nm", "0.1,400", "0.2,402", "0.3,404"), c("x,y,note", paste0(data, ",checked")),
    c('"","x","y"', paste0('"', 1:3, '",', data))
  )) {
    expect_spectra(suppressMessages(read_content(lines)), x, y[1, ])
  }
  spaced <- c("Export 12 05 2024", "Begin the data", "400,5  0,12", "401,5  0,13")
  expect_spectra(read_content(spaced), c(400.5, 401.5), c(0.12, 0.13))
  expect_spectra(read_content(c("400,5;0,12", "401,5;0,13")), c(400.5, 401.5), c(0.12, 0.13))
  table <- read_content(c("Wavenumber [cm-1],%T", data), name = "oil.1.txt")
  expect_equal(
    unlist(table[c("sample", "x_unit", "y_unit")], use.names = FALSE),
    c("oil.1", "1/cm", "transmittance")
  )
})

test_that("spectra in columns are named by the header", {
  data <- c("400,0.1,0.6", "402,0.2,0.5", "404,0.3,0.4")
  names <- list(c("a", "b"), c("s1", "s2"), c("007", "010"), c("a", "b"), c("data_1", "data_2"))
  headers <- list("x,a,b", ",s1,s2", "nm,007,010", c("nm,a,b", "nm,Abs,Abs"), NULL)
  for (i in seq_along(headers)) {
    table <- read_content(c(headers[[i]], data))
    expect_spectra(table, x, y)
    expect_equal(table$sample, names[[i]])
  }
  paired <- c("a,,b,,", "nm,Abs,nm,Abs,", paste(x, y[1, ], x, y[2, ], sep = ","))
  expect_spectra(read_content(paired), x, y)
  expect_equal(read_content(paired)$sample, c("a", "b"))
  unequal <- c(paired, "406,0.1,407,0.2", ",,409,0.3")
  expect_error(read_content(unequal), "`axis`", class = "cuvette_error_axis")
  expect_spectra(read_content(unequal, axis = x), x, y)
})

test_that("spectra in rows keep their names and other columns", {
  table <- read_content(c("id,1100,1102,,", "007,1,2,,"))
  expect_spectra(table, c(1100, 1102), 1:2)
  expect_named(table, c("sample", "file", "x_unit", "y_unit", "spectra"))
  expect_equal(table$sample, "007")
  data <- c("0.1,0.2,0.3", "0.6,0.5,0.4")
  for (lines in list(
    c("400,402,404", data), c("X400,X402,X404", data),
    c("400,402,404", paste0(c("a,", "b,"), data)),
    c("Run 5", "", "Wavelength,400,402,404", paste0(c("a,", "b,"), data), "Total rows,2"),
    c(",400,402,404", paste0(0:1, ",", data)), c("Sample,400,402,404", paste0(7:8, ",", data))
  )) {
    expect_spectra(read_content(lines), x, y)
  }
  table <- read_content(c(
    "lot;Name;400 nm;402 nm;404 nm;fat;file", "01;a b;0,1;0,2;0,3;1,5;u", "02;c;0,6;;NA;;v"
  ))
  expect_spectra(table, x, rbind(y[1, ], c(0.6, NA, NA)))
  expect_equal(
    as.list(table[c("sample", "x_unit", "lot", "fat", "file.1")]),
    list(
      sample = c("a b", "c"), x_unit = c("nm", "nm"), lot = c("01", "02"), fat = c(1.5, NA),
      file.1 = c("u", "v")
    )
  )
})

test_that("a table that R wrote comes back, however large and whichever way it runs", {
  data <- withr::with_seed(1, mixture_data(60, 80))$x
  data[40, 7] <- NA
  rownames(data) <- sprintf("%03d", 1:60)
  file <- withr::local_tempfile()
  for (write in list(utils::write.csv, utils::write.csv2)) {
    for (table in list(data.frame(sample = rownames(data), data), data.frame(
      nm = colnames(data), t(data),
      check.names = FALSE
    ))) {
      write(table, file, row.names = FALSE)
      expect_spectra(read_spectra(file), as.numeric(colnames(data)), data)
      expect_equal(read_spectra(file)$sample, rownames(data))
    }
  }
  lines <- readLines(file)
  expect_unreadable(replace(lines, 50, sub(";0,", ";O,", lines[50])), "line 50.*not a number")
})

test_that("an ambiguous layout is an error that `layout` settles", {
  lines <- c("probe,10,20,30", "101,1,5,2", "102,4,3,6")
  expect_unreadable(lines, "line 1.*layout")
  expect_equal(read_content(lines, layout = "rows")$sample, c("data_1", "data_2"))
  expect_spectra(read_content(lines, layout = "columns"), 101:102, cbind(c(1, 5, 2), c(4, 3, 6)))
  expect_unreadable(c("400,5,0,12", "401,5,0,13", "402,5,0,1"), "line 1.*decimal")
})

test_that("a header may have the other mark, unless that could separate thousands", {
  expect_spectra(read_content(c("id;1.5;2", "a;0,1;0,2")), c(1.5, 2), 1:2 / 10)
  lines <- c('id,998,999,"1,000"', "a,0.1,0.2,0.3")
  expect_unreadable(lines, "line 1.*1,000.*decimal")
  expect_spectra(read_content(lines, decimal = "."), 998:1000, y[1, ])
})

test_that("no bad line is passed over", {
  data <- paste0(400:409, ",0.", 0:9)
  for (line in c(1, 2, 5, 9, 10)) {
    bad <- replace(data, line, paste0(399 + line, ",n.d."))
    expect_unreadable(bad, paste0("line ", line, ".*n.d."))
  }
  expect_unreadable(replace(data, 3, "error"), "line 3")
  expect_unreadable(c(",0.5", data), "line 1.*position is missing")
  for (x in c("NaN", "#DIV/0!", "4OO", "about 409.5", "")) {
    expect_unreadable(c("nm,y", paste0(x, ",0.5"), data), "line 2")
    expect_unreadable(c("nm,y", data, paste0(x, ",0.5")), "line 12")
  }
  expect_unreadable(c("0.3,400", "0.1,402", "0.2,404"), "line 1.*layout")
  expect_unreadable(c("a,0.1,0.5,0.3", "b,0.2,0.3,0.4"), "line 1.*layout")
  expect_unreadable(paste0(c(400:420, 420), ",0.3,0.2"), "line 1.*layout")
  expect_unreadable(c("id,1,x,3,4", "a,1,2,3,4"), "line 2.*column 3.*no\\s+position")
  expect_unreadable(c(data, "41"), "line 11.*cut short")
  expect_unreadable(c(data, "410,"), "line 11.*cut short")
  expect_unreadable(c(data, data), "line 11.*400 comes twice")
  expect_unreadable(c("id,1,2,3", "a,1,2,3", "b,1"), "line 3.*cut short")
  expect_unreadable(c("id,1,2,3", "a,1,2,3", "b,1,2,3,4"), "line 3.*column 5.*no\\s+position")
  expect_unreadable(c("sample,fat,water", "a,1,2", "b,3,4"), "line 2.*no header")
  expect_unreadable(c("Dear all,", "see you"), "line 1.*no table")
  expect_unreadable(as.raw(c(0x89, 0x50, 0x4e, 0x47, 0)), "byte")
})

test_that("a mistyped position at either end of the header is an error", {
  data <- c("a,0.1,0.5,0.3,0.2", "b,0.2,0.3,0.4,0.1")
  for (header in c("about 1100,1102,1104,1106", "11OO,1102,1104,1106", "X1106,X1104,X1102,Z1100")) {
    expect_unreadable(c(paste0("id,", header), data), "line 1.*1100,\\s+mistyped")
  }
  expect_equal(read_content(c("id,C18,1102,1104,1106", data))$C18, c(0.1, 0.2))
})

test_that("a spectrum never passes for the axis", {
  data <- c("0.11,0.25,0.28,0.61", "0.15,0.22,0.35,0.58", "0.09,0.31,0.30,0.66")
  expect_unreadable(data, "line 1.*no header")
  expect_unreadable(paste0(c("a,", "b,", "c,"), data), "line 1.*no header")
  expect_error(read_content(rev(data), layout = "rows"), "line 1.*no header")
  expect_equal(colnames(read_content(data, layout = "rows")$spectra)[4], "0.61")
  expect_unreadable(paste0(c(0.1, 0.2, 0.4), ",0.9,0.3,0.7,0.2,0.5"), "line 1.*layout")
  counts <- read_content(c("200.5,201.7,202.8", "150,900,320", "170,800,400"))
  expect_equal(colnames(counts$spectra), c("200.5", "201.7", "202.8"))
})

test_that("a property of the samples does not turn the table on its side", {
  data <- paste0(c("1.2,", "2.3,"), c("0.1,0.2,0.3", "0.6,0.5,0.4"))
  for (label in c("Biomass", "Energy", "Lead (ppm)", "Thickness (um)")) {
    table <- read_content(c(paste0("id,", label, ",400,402,404"), paste0(c("a,", "b,"), data)))
    expect_spectra(table, x, y)
    expect_equal(table[[label]], c(1.2, 2.3))
  }
  film <- read_content(c("Thickness (um),400,402,404", data), layout = "rows")
  expect_equal(film$x_unit, rep(NA_character_, 2))
  expect_unreadable(c("Biomass,400,402,404", data), "layout")
  expect_spectra(read_content(c("Lot,400,402,404", data)), x, y)
})

test_that("names that look like numbers stay as written in a large table", {
  names <- sprintf("%.2f", 1 + 1:300 / 100)
  header <- "grade,Sample ID,ok,400,402,404,406"
  table <- read_content(c(header, paste0("A,", names, ",true,0.1,0.2,0.3,0.1")))
  expect_equal(table$sample, names)
  expect_equal(unique(table$ok), "true")
})

test_that("spectra in columns keep their names beside units, gaps and reference values", {
  data <- paste0(x, ",0.1,0.2,0.3")
  named <- function(...) read_content(c(..., data))
  expect_equal(named("nm,A,B,C", "fat,12.1,13.5,9")$sample, c("A", "B", "C"))
  expect_equal(named("nm,A,B,C")$y_unit, rep(NA_character_, 3))
  expect_equal(suppressMessages(named("nm,a,,b"))$sample, c("a", "data_2", "b"))
  expect_equal(named("name,a,a,b", "nm,Abs,Abs,Abs")$sample, c("a", "a", "b"))
  expect_equal(named("nm,Abs,Abs,Abs")$sample, paste0("data_", 1:3))
  expect_equal(named("nm,Abs,Abs,Abs")$y_unit, rep("absorbance", 3))
})

test_that("numbered samples over an axis with a gap are not taken for the axis", {
  axis <- c(1:20, 41:60) * 10
  lines <- function(label) {
    c(paste(c(label, 101:125), collapse = ","), paste0(axis, strrep(",0.5", 25)))
  }
  expect_spectra(read_content(lines("cm-1")), axis, matrix(0.5, 25, 40))
  expect_spectra(read_content(lines("Energy")), axis, matrix(0.5, 25, 40))
})

test_that("a matrix comes back from write.table(), and with labels for positions", {
  axis <- seq(900, 922, 2)
  data <- withr::with_seed(1, round(random_matrix(3, 12), 3))
  file <- withr::local_tempfile()
  for (labels in list(axis, paste(axis, "nm"), paste0("X", axis))) {
    for (samples in list(c("S1", "S2", "S3"), c("1", "2", "3"))) {
      dimnames(data) <- list(samples, labels)
      for (table in list(data, t(data))) {
        utils::write.table(table, file)
        expect_spectra(read_spectra(file), axis, data)
        expect_equal(read_spectra(file)$sample, samples)
      }
    }
  }
  expect_equal(read_content(paste0("\"", axis, " nm\",0.5"))$x_unit, "nm")
  expect_equal(read_content(c("a b c", paste(axis, 1, 2, 3)))$sample, paste0("data_", 1:3))
})
