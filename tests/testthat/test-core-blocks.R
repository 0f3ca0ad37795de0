test_that("input that is taken in blocks gives what its rows give alone", {
  fit <- fit_pls(fat ~ spectra, meat, ncomp = 8, prep = prep_snv())
  rows <- rep_len(seq_len(nrow(meat)), 2.1 * block_cells / 100)
  large <- meat[rows, ]
  rownames(large) <- NULL
  last <- length(rows)
  expect_equal(augment(fit, large)[-1], augment(fit, meat)[rows, -1], ignore_attr = TRUE)
  x <- unname(large$spectra)
  x[last - 2, ] <- NA
  x[last - 1, ] <- 1
  x[last, ] <- x[last, ] + 0.1 * sin(1:100)
  expect_warning(
    expect_warning(found <- predict(fit, x, interval = "prediction"), paste("row", last - 1)),
    paste("sample", last)
  )
  alone <- predict(fit, meat, interval = "prediction")
  expect_equal(found$upr[-last], c(alone$upr[rows[1:(last - 3)]], NA, NA))
  x[last, 3] <- Inf
  expect_error(predict(fit, x), class = "cuvette_error_infinite")
})
