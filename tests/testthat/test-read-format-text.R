x <- 400:429
dark <- rep(100:102, 10)
reference <- 900 + x %% 7
sample <- 300 + x %% 11
ratio <- round(100 * (sample - dark) / (reference - dark), 3)
joined <- function(..., sep = "\t") paste(..., sep = sep)

test_that("the processed channel is returned under the file's name, wherever it stands", {
  exports <- list(
    c(
      "Wave [nm];Dark;Ref;Sample;Transmittance",
      joined(x, dark, reference, sample, ratio, sep = ";")
    ),
    c(
      "Wave ;Sample ;Dark ;Reference;Reflectance", "[nm] ;[counts] ;[counts] ;[counts] ;[%]", "",
      joined(x, sample, dark, reference, ratio, sep = "; ")
    ),
    c(
      "Wavelength (nm),Absorbance (AU),Reference Signal (unitless),Sample Signal (unitless)",
      joined(x, ratio, reference, sample, sep = ",")
    ),
    c(
      "Jaz Data File", ">>>>>Begin Processed Spectral Data<<<<<", "W\tD\tR\tS\tP",
      joined(x, dark, reference, sample, ratio), ">>>>>End Processed Spectral Data<<<<<", "1\t2"
    ),
    c(
      "/*** Spectra Vista SIG Data ***/", "temp= 30.6, -4.8", "data=",
      paste(x, reference, sample, ratio)
    ),
    c(
      "Comment:", "Version: 2.2", "Instrument: PSR", "Channels: 30", "Data:",
      "Wvl\tRad. (Ref.)\tRad. (Target)\tReflect. %", joined(x, reference, sample, ratio)
    )
  )
  for (lines in exports) {
    expect_silent(table <- read_content(lines, name = "leaf.txt"))
    expect_spectra(table, x, ratio)
    expect_equal(c(table$sample, table$x_unit), c("leaf", "nm"))
    expect_spectra(read_content(lines, channel = "reference"), x, reference)
    unbroken <- gsub("(\\p{L}) (?=[(%\\p{L}])", "\\1\u00a0", lines, perl = TRUE)
    expect_spectra(read_spectra(local_file(unbroken, eol = "\r")), x, ratio)
    expect_spectra(read_content(lines, channel = "Sample"), x, sample)
  }
  expect_unreadable(head(exports[[4]], -3), "line 32.*cut short")
  expect_unreadable(head(exports[[6]], -1), "line 35.*29 of its 30")
  all <- read_content(exports[[1]], channel = "all")
  expect_equal(all$sample, paste0("data_", c("Transmittance", "Dark", "Ref", "Sample")))
  expect_spectra(all, x, rbind(ratio, dark, reference, sample))
  expect_unreadable(joined(x, ratio), "`channel`", channel = "dark")
})

test_that("errors and further axes are no samples", {
  left_out <- function(header, ...) {
    expect_message(table <- read_content(c(header, joined(..., sep = ","))), "`channel`")
    table
  }
  expect_equal(left_out("nm,a,a_sd,b,b_sd", x, sample, 1, ratio, 2)$sample, c("a", "b"))
  expect_equal(
    left_out("nm,Dark,Ref,a,b", x, dark, reference, sample, sample + 1)$sample, c("a", "b")
  )
  expect_spectra(left_out("nm,Energy (eV),leaf", x, 1240 / x, sample), x, sample)
  expect_spectra(left_out("nm,leaf,error", x, sample, dark), x, sample)
  expect_spectra(left_out("nm,wavenumber,leaf", x, 1e7 / x, sample), x, sample)
  expect_spectra(
    left_out("nm,Sample,Dark,Reference,Scope", x, ratio, dark, reference, sample), x, sample
  )
  lines <- c(
    "Pixel;Wavelength;Raman Shift;Dark;Reference;Raw data #1;Dark Subtracted #1;%TR #1;",
    "0;;;5;65535;9;4;0;",
    joined(1:30, x + 400, x, dark, 65535, sample, sample - dark, ratio, "", sep = ";")
  )
  expect_spectra(read_content(lines), x, sample - dark)
})

test_that("samples that are called like channels stay samples", {
  for (names in strsplit(c("Dark Milk White", "leaf Reference Sigma", "D R S"), " ")) {
    table <- read_content(
      c(toString(c("nm", names)), joined(x, dark, reference, sample, sep = ","))
    )
    expect_equal(table$sample, names)
  }
})

test_that("Ocean's three JCAMP-DX tables of counts give one spectrum", {
  table <- function(kind, y) {
    jcamp_lines(paste0(x, ", ", y),
      YUNITS = "Transmission (%)", table = "XYPOINTS= (XY..XY)",
      title = paste("SPECTRASUITE EXPORTED SPECTRA:", kind, "SPECTRUM")
    )
  }
  lines <- c(
    "##TITLE= all", table("PROCESSED", sample), table("DARK", dark),
    table("REFERENCE", replace(reference, 1, dark[1])), "##END="
  )
  expect_spectra(read_content(lines), x, replace(ratio, 1, NA), tolerance = 1e-4)
  expect_equal(read_content(lines)$sample, "data")
  expect_spectra(read_content(lines, channel = "dark"), x, dark)
  expect_spectra(read_content(lines, block = 1), x, sample)
})

test_that("LabSpec's maps and series have their places as columns", {
  head <- c("#Acq. time (s)=\t1", "#X (\u00b5m)=\t3", "#AxisUnit[0]=Cnt", "#AxisUnit[1]=1/cm")
  read <- function(...) {
    read_content(
      iconv(paste0(c(head, ...), "\n", collapse = ""), "UTF-8", "latin1", toRaw = TRUE)[[1]]
    )
  }
  line <- function(...) paste(c(...), collapse = "\t")
  map <- read(line("", "", x), line(-1.5, 2, dark), line(3, 2, sample))
  expect_spectra(map, x, rbind(dark, sample))
  expect_equal(c(map$map_x, map$map_y), c(-1.5, 3, 2, 2))
  expect_equal(c(map$x_unit[1], map$y_unit[1], map$sample), c("1/cm", "counts", "data_1", "data_2"))
  expect_equal(read(line("", x), line(0, dark), line(1.5, sample))$z, c(0, 1.5))
  expect_spectra(read(joined(x, sample)), x, sample)
})

test_that("bytes that do not decode matter only in what is returned", {
  bytes <- function(...) unlist(lapply(list(...), function(x) if (is.raw(x)) x else charToRaw(x)))
  micro <- as.raw(0xb5)
  for (count in c(3, 3000)) {
    data <- paste0(400 + seq_len(count), ",0.5,0.25\n", collapse = "")
    expect_silent(
      table <- read_content(bytes("Slit 5 ", micro, "m", raw(50), "\nnm,a,b", raw(4), "\n", data))
    )
    expect_equal(table$sample, c("a", "b"))
    named <- bytes("nm,a,", micro, "g\n", data)
    expect_unreadable(named, "line 1.*`encoding`")
    expect_equal(read_content(named, encoding = "latin1")$sample, c("a", "\u00b5g"))
    expect_unreadable(
      bytes("nm,a,b\n", data, "9000,0.5,0.", raw(20), "5\n"), paste("line", count + 2)
    )
    wide <- iconv(paste0("\ufeffnm,a,b\n", data), "UTF-8", "UTF-16LE", toRaw = TRUE)[[1]]
    expect_unreadable(wide, "encoding = \"UTF-16\"")
    expect_equal(read_content(wide, encoding = "UTF-16")$spectra, table$spectra)
  }
  withr::local_locale(LC_CTYPE = "C")
  expect_unreadable(named, "line 1.*`encoding`")
})

test_that("a bad cell is the same error in a small table and a large one", {
  withr::local_options(datatable.logical01 = TRUE, datatable.na.strings = "0.5")
  for (count in c(5, 3000)) {
    lines <- c(
      "id,ok,400,402,404", sprintf("s%d,%d,0.5,0.25,0.75", seq_len(count), seq_len(count) %% 2)
    )
    table <- read_content(lines)
    expect_identical(table$ok, seq_len(count) %% 2)
    expect_false(anyNA(table$spectra))
    for (cell in c("#DIV/0!", "#VALUE!", "Inf", "1.#INF", "1e999", "0x1p2", "TRUE", "1D2")) {
      expect_unreadable(
        replace(lines, count, sub("0.25", cell, lines[count])), paste("line", count)
      )
    }
    for (cell in c("", "NA", "NaN", "#N/A")) {
      gap <- read_content(replace(lines, count, sub("0.25", cell, lines[count])))
      expect_equal(which(is.na(gap$spectra)), 2 * count - 1)
    }
    expect_unreadable(c(lines, "last,1,0.5"), paste0("line ", count + 2, ".*cut short"))
  }
})
