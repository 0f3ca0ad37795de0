# A table of one spectrum of `meat`, read from a file that lists it at `axis`.
read_meat <- function(row = 1, order = 1:100, axis = seq(850, 1048, by = 2), unit = "nm") {
  file <- withr::local_tempfile(fileext = ".csv")
  lines <- paste(axis[order], meat$spectra[row, order], sep = ",")
  writeLines(c(paste0("position (", unit, "),absorbance"), lines), file)
  table <- read_spectra(file)
  table$sample <- paste0("s", row)
  table
}

expect_meat <- function(table, rows, classed = TRUE) {
  expect_equal(table$spectra, meat$spectra[rows, , drop = FALSE])
  expect_identical(table$x_unit, rep("nm", length(rows)))
  expect_identical(table$y_unit, rep("absorbance", length(rows)))
  if (classed) expect_identical(class(table), c("cuvette_spectra", "data.frame"))
}

expect_refused_axes <- function(bind) {
  first <- read_meat()
  refusal <- function(other) {
    error <- expect_error(bind(first, other), class = "cuvette_error_axis")
    gsub("\\s+", " ", conditionMessage(error))
  }
  expect_match(
    refusal(read_meat(axis = seq(852, 1050, by = 2))),
    "850 to 1048.*852 to 1050.*read_spectra\\(axis =\\).*prep_resample\\(\\)"
  )
  expect_match(refusal(read_meat(axis = seq(850, 1048, by = 2) + 0.05)), "850.05 to 1048.05")
  expect_match(refusal(read_meat(order = 1:99)), "100 points.*99 points")
  expect_match(refusal(read_meat(unit = "1/cm")), "\"nm\" and \"1/cm\".*prep_resample\\(\\)")
  expect_error(bind(read_meat(order = 1:99), first), class = "cuvette_error_axis")
}

test_that("a spectrum predicts the same from a rising and a falling file", {
  both <- rbind(read_meat(), read_meat(order = 100:1))
  fit <- fit_pls(fat ~ spectra, meat, 5)
  expect_equal(unname(predict(fit, both)), unname(predict(fit, meat[c(1, 1), ])))
})

test_that("rbind() puts every table on the axis of the first", {
  falling <- read_meat(2, 100:1)
  rounded <- read_meat(3, axis = seq(850, 1048, by = 2) + 0.03)
  expect_meat(rbind(read_meat(), falling, rounded), 1:3)
  expect_meat(rbind(NULL, read_meat(), as.data.frame(falling), make.row.names = FALSE), 1:2)
  expect_meat(rbind(read_meat()[0, ], falling), 2)
  expect_equal(rbind(falling, read_meat())$spectra, meat$spectra[2:1, 100:1])
})

test_that("rbind() refuses another axis or unit, and names both", {
  expect_refused_axes(rbind)
})

test_that("a missing unit agrees with any other", {
  unknown <- read_meat(2)
  unknown$x_unit <- NA_character_
  expect_identical(rbind(read_meat(), unknown)$x_unit, c("nm", NA))
})

test_that("columns that are no axis are matched by name", {
  table <- read_meat(order = 1:3)
  colnames(table$spectra) <- c("red", "green", "blue")
  other <- table
  other$spectra <- table$spectra[, 3:1, drop = FALSE]
  expect_identical(rbind(table, other)$spectra, table$spectra[c(1, 1), ])
  other$spectra <- unname(other$spectra)
  expect_error(rbind(table, other), "3 columns without an axis", class = "cuvette_error_axis")
  expect_error(rbind(other, table), class = "cuvette_error_axis")
})

test_that("replaced rows follow the axis, and a replaced column brings its own", {
  table <- rbind(read_meat(), read_meat(2))
  table[2, ] <- read_meat(3, 100:1)
  expect_meat(table, c(1, 3))
  expect_refused_axes(function(a, b) a[1, ] <- b)
  short <- rbind(read_meat(order = 1:5), read_meat(order = 1:5))
  table["spectra"] <- short["spectra"]
  expect_identical(table$spectra, short$spectra)
})

test_that("picking rows and adding columns keep the class, the axis and the units", {
  table <- rbind(read_meat(), read_meat(2), read_meat(3))
  reference <- data.frame(sample = c("s3", "s1"), fat = c(8.4, 22.5))
  lot <- 7
  expect_meat(table[2, ], 2)
  expect_meat(subset(table, sample != "s2"), c(1, 3))
  expect_meat(cbind(table, lot = lot), 1:3)
  expect_meat(cbind(lot = lot, table), 1:3)
  expect_meat(transform(table, label = paste(sample, lot)), 1:3)
  expect_identical(transform(table, sample = paste(sample, lot))$sample[1], "s1 7")
  expect_meat(merge(table, reference), c(1, 3))
  expect_meat(merge(table, reference, by = "sample", all.x = TRUE), 1:3)
  expect_meat(merge(reference, table), c(1, 3), classed = FALSE)
  expect_meat(rbind(merge(table, reference), merge(read_meat(3, 100:1), reference)), c(1, 3, 3))
})

test_that("a table without its spectra binds as a data frame", {
  names <- read_meat()["sample"]
  expect_identical(as.data.frame(rbind(names, names)), data.frame(sample = c("s1", "s1")))
})

test_that("bind_rows() aligns the axis with any kind of table on either side", {
  skip_if_not_installed("dplyr")
  grouped <- function(table) dplyr::group_by(table, sample)
  for (convert in list(identity, as.data.frame, dplyr::as_tibble, grouped, dplyr::rowwise)) {
    falling <- read_meat(2, 100:1)
    expect_meat(dplyr::bind_rows(read_meat(), convert(falling), falling), c(1, 2, 2))
    expect_meat(dplyr::bind_rows(convert(read_meat()), falling), 1:2, classed = FALSE)
    expect_refused_axes(function(a, b) dplyr::bind_rows(a, convert(b)))
    expect_refused_axes(function(a, b) dplyr::bind_rows(convert(a), b))
    plain <- list(convert(read_meat()), convert(falling))
    expect_meat(dplyr::bind_rows(plain, read_meat(3)), 1:3, classed = FALSE)
  }
})

test_that("bind_rows() gives missing spectra to rows that have none", {
  skip_if_not_installed("dplyr")
  blank <- data.frame(sample = "blank")
  expect_equal(dplyr::bind_rows(blank, read_meat())$spectra, meat$spectra[c(NA, 1), ])
  expect_equal(dplyr::bind_rows(read_meat(), blank)$spectra, meat$spectra[c(1, NA), ])
})

test_that("dplyr's verbs keep the class, the axis and the units", {
  skip_if_not_installed("dplyr")
  table <- rbind(read_meat(), read_meat(2), read_meat(3))
  expect_meat(dplyr::filter(table, sample != "s2"), c(1, 3))
  expect_meat(dplyr::mutate(table, lot = 7), 1:3)
  expect_meat(dplyr::bind_cols(table, lot = 1:3), 1:3)
  for (make in list(data.frame, dplyr::tibble)) {
    reference <- make(sample = c("s3", "s1"), fat = c(8.4, 22.5))
    expect_meat(dplyr::left_join(table, reference, by = "sample"), 1:3)
    expect_meat(dplyr::inner_join(table, reference, by = "sample"), c(1, 3))
    expect_meat(dplyr::full_join(table, reference, by = "sample"), 1:3)
    expect_meat(dplyr::left_join(reference, table, by = "sample"), c(3, 1), classed = FALSE)
  }
})

test_that("a cast to a plain table follows that table's axis", {
  skip_if_not_installed("dplyr")
  for (convert in list(as.data.frame, dplyr::as_tibble)) {
    cast <- vctrs::vec_cast(read_meat(2, 100:1), convert(read_meat()))
    expect_identical(class(cast), class(convert(read_meat())))
    expect_meat(cast, 2, classed = FALSE)
  }
})
