x <- seq(400, 458, 2)
y <- round(rbind(sin(x / 9), cos(x / 7), x / 1000), 4)
as_lines <- function(..., sep = ",") apply(cbind(...), 1, paste, collapse = sep)

test_that("no label swaps the axis and the values", {
  headers <- c(
    "# wavelength absorbance" = " ", "Time (min),Absorbance at 254 nm" = ",",
    "Raman Shift Intensity" = " ", "Wavelength (nm) Abs" = " ", "#Wave\t\t#Intensity" = "\t"
  )
  for (header in names(headers)) {
    for (values in list(y[1, ], y[3, ])) {
      lines <- c(header, as_lines(x, values, sep = headers[[header]]))
      expect_spectra(read_content(lines), x, values)
      expect_spectra(read_content(lines, layout = "columns"), x, values)
    }
  }
  expect_equal(read_content(c("Raman Shift Intensity", paste(x, y[1, ])))$x_unit, "1/cm")
  for (corner in c("", "t", "Sample")) {
    for (names in list(c("a", "microwave", "Biomass"), c("10 ppm", "20 ppm", "30 ppm"))) {
      table <- read_content(c(toString(c(corner, names)), as_lines(x, t(y))), layout = "columns")
      expect_spectra(table, x, y)
      expect_equal(table$sample, names)
    }
  }
  expect_equal(read_content(c("t,a,b,microwave", as_lines(x, t(y))))$sample[3], "microwave")
  expect_equal(read_content(c("# nm a b c", as_lines(x, t(y), sep = " ")))$sample, c("a", "b", "c"))
})

test_that("standards by bands are never transposed", {
  bands <- seq(450, 800, 50)
  for (amounts in list(1:10, seq(0, 45, 5), 2^(0:9))) {
    values <- outer(amounts, bands / 1000)
    table <- read_content(c(toString(c("conc_ppm", bands)), as_lines(amounts, values)))
    expect_spectra(table, bands, values)
    expect_equal(table$conc_ppm, amounts)
  }
  lines <- c(toString(c("lead_ppm", bands)), as_lines(amounts, values))
  expect_unreadable(lines, "line 1.*`layout")
  expect_spectra(read_content(lines, layout = "rows"), bands, values)
  expect_spectra(read_content(lines, layout = "columns"), amounts, t(values))
})

test_that("a sample called Total is left out only if it is the sum of the others", {
  in_rows <- function(y) c(toString(c("id", x)), as_lines(c("a", "b", "Total"), y))
  in_columns <- function(y) c("nm,a,b,Total", as_lines(x, t(y)))
  for (write in list(in_rows, in_columns)) {
    expect_equal(read_content(write(y))$sample, c("a", "b", "Total"))
    expect_message(
      table <- read_content(write(rbind(y[1:2, ], round(y[1, ] + y[2, ], 3)))), "totals"
    )
    expect_spectra(table, x, y[1:2, ])
  }
})

test_that("classes never become the names of samples", {
  classes <- rep(c("olive", "rape"), each = 6)
  read <- function(label, ...) {
    read_content(c(toString(c(label, x)), as_lines(..., y[rep(1:3, 4), ])))
  }
  for (label in c("class", "label", "oil", "")) {
    table <- suppressMessages(read(label, classes))
    expect_equal(table$sample, paste0("data_", 1:12))
    expect_equal(table[[if (label == "") "V1" else label]], classes)
  }
  expect_message(read("oil", classes), "replicates")
  expect_equal(read("Sample", classes)$sample, classes)
  expect_equal(read(c("oil", "bottle"), classes, letters[1:12])$sample, letters[1:12])
  expect_equal(read("", rep(letters[1:4], 3))$sample, rep(letters[1:4], 3))
})

test_that("a column of names and a row of units are not misread", {
  lines <- c(",Wavelength,name,Absorbance", as_lines(seq_along(x), x, "film_A2", y[1, ]))
  expect_message(table <- read_content(lines), "\"name\"")
  expect_spectra(table, x, y[1, ])
  for (unit in c("CCD cts", "a.u.", "Intensity", "mAU", "%")) {
    table <- read_content(c(toString(c("rel. 1/cm", rep(unit, 3))), as_lines(x, t(y))))
    expect_equal(table$sample, paste0("data_", 1:3))
  }
  expect_equal(read_content(c("nm,oil,oil,oil", as_lines(x, t(y))))$sample, rep("oil", 3))
})

test_that("a header that comes again is no spectrum and no point", {
  rows <- c(toString(c("id", x)), as_lines(c("a", "b", "c"), y))
  expect_spectra(read_content(append(rows, rows[1], 2)), x, y)
  columns <- c("nm,a,b,c", as_lines(x, t(y)))
  expect_spectra(read_content(append(columns, c(columns[1], "# lamp changed"), 20)), x, y)
})

test_that("the stage positions of a map become columns", {
  for (corner in list(c("", ""), c("X", "Y"))) {
    table <- read_content(c(toString(c(corner, x)), as_lines(c(-1.5, 0, 1.5), 4, y)))
    expect_spectra(table, x, y)
    expect_equal(c(table$map_x, table$map_y), c(-1.5, 0, 1.5, 4, 4, 4))
  }
})

test_that("a long table is read in any order of its rows and columns", {
  long <- data.frame(sample = c("b", "007", "a"), nm = rep(x, each = 3), value = c(y))
  by_sample <- order(rep(1:3, 30))
  for (rows in list(1:90, by_sample, c(1:3, withr::with_seed(1, sample(4:90))))) {
    for (columns in list(1:3, c(2, 1, 3), c(2, 3, 1))) {
      table <- read_content(c(toString(names(long)[columns]), as_lines(long[rows, columns])))
      expect_spectra(table, x, y)
      expect_equal(c(table$sample, table$x_unit[1]), c("b", "007", "a", "nm"))
    }
  }
  long <- long[by_sample, ]
  expect_spectra(read_content(as_lines(long)), x, y)
  expect_spectra(read_content(as_lines(rep(1:3, each = 30), long[-1])), x, y)
  table <- read_content(c("sample,nm,value,fat", as_lines(long, rep(c(1.5, 2, 2), each = 30))))
  expect_equal(table$fat, c(1.5, 2, 2))
  expect_error(read_content(c("id,nm,y", as_lines(long[-5, ]))), class = "cuvette_error_axis")
  expect_equal(nrow(read_content(c("id,nm,y", as_lines(long[-5, ])), axis = x)), 3)
  expect_unreadable(replace(as_lines(long), 40, "007,418,high"), "line 40.*high")
})

test_that("a long map keeps its coordinates, with or without a header", {
  lines <- as_lines(
    rep(c(0, 5, 0), each = 30), rep(c(1, 1, 2), each = 30), rev(x), c(t(y)), sep = "\t"
  )
  for (header in list(NULL, "#X\t\t#Y\t\t#Wave\t\t#Intensity")) {
    table <- read_content(c(header, lines))
    expect_spectra(table, rev(x), y)
    expect_equal(c(table$map_x, table$map_y), c(0, 5, 0, 1, 1, 2))
  }
})

test_that("further rows of labels are neither spectra nor their names", {
  rows <- c(toString(c("id", x)), as_lines(c("a", "b", "c"), y))
  for (above in list(c("", "Wavelength (nm)"), c("", paste0("band", seq_along(x))))) {
    expect_spectra(read_content(c(toString(above), rows)), x, y)
  }
  table <- read_content(
    c("Name,a,b,c", "fat,1.5,2,2", "water,5,6,7", "class,u,v,u", as_lines(x, t(y)))
  )
  expect_spectra(table, x, y)
  expect_equal(
    as.list(table[c("sample", "fat", "class")]),
    list(sample = c("a", "b", "c"), fat = c(1.5, 2, 2), class = c("u", "v", "u"))
  )
  expect_equal(read_content(c("class,u,v,u", as_lines(x, t(y))))$sample, paste0("data_", 1:3))
  aligned <- c("Wavelength   Oil A   Oil B   Oil 3", as_lines(x, t(y), sep = "   "))
  expect_equal(read_content(aligned)$sample, c("Oil A", "Oil B", "Oil 3"))
})

test_that("row numbers alone are no axis", {
  expect_unreadable(c(",fat,water", as_lines(seq_along(x), t(y[1:2, ]))), "`layout")
  expect_spectra(read_content(c("Pixel,a,b", as_lines(seq_along(x), t(y[1:2, ])))), 1:30, y[1:2, ])
})

test_that("a long table may have labels for positions, a title and a total", {
  lines <- c("id,name,value", as_lines(rep(c("a", "b", "c"), each = 30), paste0("X", x), c(t(y))))
  expect_spectra(read_content(c("Study,2024,5", "", lines, "Total,,5")), x, y)
  lines <- as_lines(rep(c("a", "b", "c"), each = 30), x, c(t(y)))
  table <- read_content(c("sample,wavelength,absorbance", ",nm,AU", lines, "Total,38610,5"))
  expect_spectra(table, x, y)
  expect_equal(c(table$x_unit[1], table$y_unit[1]), c("nm", "absorbance"))
})

test_that("a failed or cut spectrum at either end of the rows is refused, not dropped", {
  rows <- c(toString(c("id", x)), as_lines(c("a", "b", "c"), y))
  failed <- toString(c("d", rep("OVER", 30)))
  expect_unreadable(append(rows, failed, 1), "line 2.*OVER")
  expect_unreadable(c(rows, failed), "line 5.*OVER")
  expect_unreadable(c(rows, "Summer wheat,0.3"), "line 5.*shorter")
  expect_spectra(read_content(append(rows, toString(c("", rep("W/sr", 30))), 1)), x, y)
})

test_that("the header of a second table with another axis is no spectrum", {
  for (corner in c("id", "")) {
    table <- function(x) c(toString(c(corner, x)), as_lines(c("a", "b", "c"), y))
    expect_unreadable(c(table(x), table(rev(x))), "line 5.*second header")
  }
})

test_that("a column of failed or oddly written numbers is refused, not taken for remarks", {
  for (cells in list("#VALUE!", "Inf", paste0(x, "D-03"), paste0("(", x, ")"), paste(x, "mAU/s"))) {
    expect_unreadable(c("nm,a,b", as_lines(x, y[1, ], cells)), "line 2.*not a number")
  }
})

test_that("samples are not taken for the channels of one measurement", {
  pairs <- list(
    c("Absorbance (oil)", "Absorbance (water)"), c("Abs [1]", "Abs [2]"), c("Sample", "Std"),
    c("Caffeine", "Caffeine std"), c("Tap", "DI")
  )
  for (names in pairs) {
    table <- read_content(c(toString(c("nm", names)), as_lines(x, abs(y[1, ]), y[3, ])))
    expect_equal(table$sample, names)
  }
  lines <- c("nm,mean,std", as_lines(x, y[1, ], y[3, ] / 20))
  expect_spectra(suppressMessages(read_content(lines)), x, y[1, ])
})

test_that("numbers beside the spectra become names only if they can be names", {
  read <- function(label, cells) {
    read_content(c(toString(c("site", label, x)), as_lines(c("a", "b", "c"), cells, y)))
  }
  expect_equal(read("NO", c(1.5, 2.5, 2))$NO, c(1.5, 2.5, 2))
  expect_equal(read("Number", c(1, 2, 1))$sample, c("a", "b", "c"))
  expect_equal(read("No", 4:6)$sample, c("4", "5", "6"))
  codes <- paste0("20240101123456789", 1:3)
  expect_equal(read("barcode", codes)$barcode, codes)
})

test_that("an even series of samples does not pass for the axis unasked", {
  kelvin <- seq(200, 320, 5)
  for (bands in list(c(450, 550, 650, 800), 400:450)) {
    values <- round(sin(outer(kelvin, bands)), 3)
    expect_unreadable(c(toString(c("T", bands)), as_lines(kelvin, values)), "`layout")
  }
  expect_unreadable(c(toString(c("", kelvin)), as_lines(bands, t(values))), "`layout")
  lines <- c(toString(c("nm", 1:25)), as_lines(bands, t(values)))
  expect_spectra(read_content(lines), bands, values)
})

test_that("a count of the scans before an even axis is no axis", {
  expect_spectra(read_content(c("Scan,Time,a", as_lines(1:30, x / 100, y[1, ]))), x / 100, y[1, ])
})

test_that("a spectrum never takes the place of an axis that was not understood", {
  values <- matrix(chartr(".", ",", t(y)), 30)
  lines <- c("Wellenzahl;a;b;c", as_lines(paste0("1.", x), values, sep = ";"))
  expect_unreadable(lines, "line 2.*`decimal", layout = "columns")
  expect_spectra(read_content(lines, decimal = ","), 1000 + x, y)
  expect_unreadable(c(",a,b", as_lines(1:30, (1:30)^3 / 1e5, y[1, ])), "`layout")
  expect_unreadable(c("nm,%T", as_lines(x, paste0(x / 10, "%"))), "%.*not a number")
})

test_that("merged names cover their replicates, and a second row of labels is kept", {
  values <- as_lines(x, t(y[c(1:3, 1), ]))
  oils <- rep(c("olive", "rape"), each = 2)
  table <- read_content(c("Sample,olive,,rape,", "Replicate,1,2,1,2", values))
  expect_equal(list(table$sample, table$Replicate), list(oils, c(1, 2, 1, 2)))
  expect_equal(read_content(c(",olive,,rape,", "nm,1,2,1,2", values))$sample, oils)
  table <- read_content(c(",a,b,c,d", toString(c("nm", oils)), values))
  expect_equal(list(table$sample, table$label), list(letters[1:4], oils))
})

test_that("spectra without a name, and a mean among the samples, are pointed out", {
  rows <- function(...) c(toString(c("sample", x)), as_lines(c(...), y))
  expect_message(read_content(rows("a", "", "b")), "without\\s+a\\s+name")
  expect_message(read_content(rows("a", "b", "Mean")), "Mean")
})

test_that("what may be a sample or a property is never passed over in silence", {
  expect_message(read_content(c("nm,a,b,c", as_lines(x, y[1, ], "OVER", y[2, ]))), "column\\s+\"b")
  expect_message(read_content(c("nm,a,b,c", as_lines(x, t(y)), "fat,1,2,3")), "row\\s+\"fat")
  expect_message(read_content(c("nm,Raw,Processed", as_lines(x, t(y[1:2, ])))), "Raw")
  rows <- c(toString(c("id", "fat", x)), as_lines(c("a", "b", "c"), 1:3, y))
  expect_message(read_content(c(rows, paste0("d,4", strrep(",", 30)))), "row\\s+\"d")
})

test_that("of several columns in a long table, the values are read and not the last", {
  lines <- as_lines(rep(c("a", "b", "c"), each = 30), x, c(t(y)), 25 + sin(1:90))
  expect_message(table <- read_content(c("sample,nm,OD,temp", lines)), "temp")
  expect_spectra(table, x, y)
})

test_that("a small table beside the spectra is left out, or pointed out", {
  side <- rbind(cbind(1:4, 1:4 / 10), matrix("", 26, 2))
  right <- c("nm,a,b,c,,conc,abs", as_lines(x, t(y), "", side))
  left <- c("conc,abs,,nm,a,b,c", as_lines(side, "", x, t(y)))
  unfilled <- c(right[1], as_lines(x, t(y), "", side[, 1], ""))
  for (lines in list(right, left, unfilled)) {
    expect_message(table <- read_content(lines), "conc.*separate\\s+table")
    expect_spectra(table, x, y)
  }
  expect_message(read_content(c("nm,a,b,c,conc,abs", as_lines(x, t(y), side))), "conc.*stop")
  y[2:3, 30] <- NA
  expect_spectra(read_content(c("nm,a,,b,c", as_lines(x, y[1, ], "", t(y[2:3, ])))), x, y)
})

test_that("a property that is headed by a number does not join the axis in silence", {
  tables <- list(
    c(toString(c("id", 2023, x)), as_lines(letters[1:3], 11:13, y)),
    c(toString(c("id", x, 2023)), as_lines(letters[1:3], y, 11:13)),
    c(toString(c("id", 2022, 2023, "fat", x)), as_lines(letters[1:3], 7:9, 11:13, 3:1, y))
  )
  for (lines in tables) {
    expect_warning(table <- read_content(lines), "2023.*off\\s+the\\s+axis")
    expect_spectra(table, x, y)
    expect_equal(table[["2023"]], 11:13)
  }
  band <- c(toString(c("id", x, 750)), as_lines(letters[1:3], y, y[, 1]))
  expect_warning(table <- read_content(band), "750.*stayed")
  expect_spectra(table, c(x, 750), cbind(y, y[, 1]))
})

test_that("samples of a long table stay apart when they repeat no position", {
  long <- function(names, shift, label = "sample") {
    c(paste0(label, ",nm,abs"), as_lines(rep(names, each = 30), c(x, x + shift), c(t(y[1:2, ]))))
  }
  expect_error(read_content(long(c("a", "b"), 100)), "different\\s+axes.*\"a\".*\"b\"")
  expect_error(read_content(long(1:2, 100)), "different\\s+axes.*\"1\".*\"2\"")
  expect_equal(read_content(long(c("a", "b"), 50), axis = "shared")$sample, c("a", "b"))
  expect_message(read_content(long(c("a", "b"), 100, "oil")), "oil.*tells\\s+spectra\\s+apart")
})

test_that("a second table under the first is named as the cause", {
  for (end in c("", ",")) {
    table <- function(i) c(paste0("Sample ", LETTERS[i], end), "nm,Abs", as_lines(x, y[i, ]))
    expect_error(read_content(c(table(1), end, table(2))), "line\\s+34.*second\\s+table")
  }
})

test_that("a laboratory's number names the samples", {
  lines <- c(toString(c("Lab No", "fat", x)), as_lines(2301:2303, c(3, 1, 2), y))
  expect_equal(read_content(lines)$sample, c("2301", "2302", "2303"))
})
