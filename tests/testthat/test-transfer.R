meat_model <- function(...) {
  fit_pls(fat ~ spectra, meat[1:150, ], ncomp = 10, prep = prep_snv(), seed = 1, ...)
}

moved_to <- function(fit, second, ...) {
  transfer_model(fit, meat[standard_rows, ], second[standard_rows, ], ...)
}

test_that("with only gain and offset between instruments, the transfer is exact", {
  second <- second_instrument(shift = 0)
  second$spectra <- second$spectra * rep(1 + sin(1:100) / 10, each = nrow(second))
  classes <- cut(meat$fat, 3)
  fits <- list(
    meat_model(), fit_svr(fat ~ spectra, meat[1:150, ], cost = 10, gamma = 0.01, epsilon = 0.1),
    fit_pca(meat$spectra, 3, prep = prep_msc()), fit_pls(meat$spectra, classes, ncomp = 6)
  )
  for (fit in fits) {
    moved <- moved_to(fit, second)
    expect_equal(predict(moved, second[151:190, ]), predict(fit, meat[151:190, ]), tolerance = 1e-8)
    expect_equal(augment(moved, second[151:190, ]), augment(fit, meat[151:190, ]), tolerance = 1e-6)
  }
})

test_that("a transferred model prints the error that its test expects", {
  withr::local_seed(1)
  second <- second_instrument(noise = 1e-3)
  fit <- fit_pls(fat ~ spectra, meat[1:150, ], prep = prep_snv())
  moved <- moved_to(fit, second)
  expected <- sqrt((fit$tuned$errors[[1, "rmse"]] * fit$tuned$optimism)^2 + moved$transfer$after^2)
  expect_equal(validate_model(moved, second[151:190, ])$errors$expected, expected)
  expect_match(headline(moved), paste("an error of about", format_number(expected, 3)), all = FALSE)
})

test_that("every method mends the predictions, the intervals and the flags", {
  withr::local_seed(1)
  second <- second_instrument(noise = 1e-5)
  second$spectra <- second$spectra + rep(0.01 * sin(1:100 / 6), each = nrow(second))
  test <- second[151:190, ]
  fit <- meat_model()
  own <- root_mean_square(predict(fit, meat[151:190, ]) - test$fat)
  expect_gt(root_mean_square(suppressWarnings(predict(fit, test)) - test$fat), 1.5 * own)
  for (method in c("pds", "epo", "slope-bias")) {
    moved <- moved_to(fit, second, method)
    found <- expect_no_warning(predict(moved, test, interval = "prediction"))
    expect_lt(root_mean_square(found$fit - test$fat), 1.25 * own)
    expect_gt(mean(found$lwr < test$fat & test$fat < found$upr), 0.85)
    expect_lt(mean(augment(moved, test)$.outlier), 0.11)
    expect_true(is_plain(moved))
    expect_match(paste(headline(moved), collapse = " "), "Transferred.*10 standards")
    expect_equal(ggplot2::layer_data(autoplot(moved), 2)$y[11:20], moved$transfer$differences$after)
    foreign <- test$spectra[1, ] + 0.05 * sin(1:100 / 3)
    expect_warning(predict(moved, foreign), class = "cuvette_warning_domain")
  }
})

test_that("PDS is PLS of the difference on each window, up to least squares", {
  withr::local_seed(1)
  old <- matrix(rnorm(12 * 9), 12)
  new <- old + matrix(rnorm(12 * 9, sd = 0.3), 12)
  slopes <- pds_slopes(old, new, 5, 5)
  expect_equal(slopes[[6]][4, ], unname(coef(lm(old[, 4] - new[, 4] ~ new[, 2:6]))[-1]))
  expect_equal(slopes[[6]][1, ], c(0, 0, unname(coef(lm(old[, 1] - new[, 1] ~ new[, 1:3]))[-1])))
  expect_equal(slopes[[3]][4, ], unname(coef(fit_pls(new[, 2:6], old[, 4] - new[, 4], 2))[-1]))
})

test_that("slope and bias regress the reference values on the new predictions", {
  second <- second_instrument()
  fit <- fit_pls(fat ~ spectra, meat[1:150, ], ncomp = 10)
  raw <- suppressWarnings(predict(fit, second))
  line <- coef(lm(meat$fat[standard_rows] ~ raw[standard_rows]))
  moved <- moved_to(fit, second, "slope-bias", y = meat$fat[standard_rows])
  expect_equal(suppressWarnings(predict(moved, second)), line[[1]] + line[[2]] * raw)
})

test_that("standards are paired by name, and their scans averaged", {
  old <- meat[standard_rows, "spectra", drop = FALSE]
  new <- second_instrument()[standard_rows, "spectra", drop = FALSE]
  fit <- meat_model()
  wanted <- predict(transfer_model(fit, old, new, window = 3), new)
  rownames(new) <- NULL
  expect_equal(predict(transfer_model(fit, old, new, window = 3), new), unname(wanted))
  expect_warning(transfer_model(fit, old$spectra, unname(new$spectra[10:1, ])), "may not pair up")
  old$sample <- new$sample <- letters[1:10]
  moved <- transfer_model(fit, old, new[c(10:1, 3), ], window = 3)
  expect_equal(unname(predict(moved, new)), unname(wanted))
  expect_error(transfer_model(fit, old, new[-2, ]), "only `old` has sample \"b\"")
  expect_error(transfer_model(fit, old$spectra, new$spectra[-2, ]), "do not pair up")
  expect_error(transfer_model(fit, old[1:2, ], new[1:2, ]), "at least 3 standards")
  new$spectra[4, 7] <- NA
  expect_error(transfer_model(fit, old, new), "`new` has missing values.*row 4")
})

test_that("another axis is aligned, and one that is too short is refused", {
  axis <- as.numeric(colnames(meat$spectra))
  other <- rev(seq(min(axis) + 0.5, max(axis), length.out = 140))
  second <- t(apply(meat$spectra, 1, function(row) spline(axis, row, xout = other)$y))
  colnames(second) <- other
  old <- meat$spectra[standard_rows, ]
  fit <- meat_model()
  moved <- transfer_model(fit, old, second[standard_rows, ])
  differences <- predict(moved, second[151:190, ]) - predict(fit, meat[151:190, ])
  expect_lt(root_mean_square(differences), 0.2)
  expect_error(predict(moved, meat), class = "cuvette_error_columns")
  expect_error(transfer_model(fit, old, second[standard_rows, 1:100]), "does not cover")
  cut <- update(fit, prep = prep_window(axis[40], axis[95]))
  moved <- transfer_model(cut, old, second[standard_rows, 1:100])
  expect_equal(predict(moved, second[1:2, 1:100]), predict(cut, meat[1:2, ]), tolerance = 0.02)
})

test_that("settings without a use, or beyond the standards, are refused", {
  second <- second_instrument()
  fit <- meat_model()
  expect_error(moved_to(fit, second, "epo", window = 5), class = "cuvette_error_unused")
  expect_error(moved_to(fit, second, window = 4), "odd number")
  expect_error(moved_to(fit, second, window = 11, ncomp = 9), "at most 8")
  expect_error(moved_to(strip_data(fit), second, "epo"), class = "cuvette_error_stripped")
  expect_error(autoplot(moved_to(fit, second, "epo"), "scores"), "`transfer_model..` removed")
  expect_error(moved_to(fit_pca(meat$spectra, 2), second, "slope-bias"), "numeric response")
})

test_that("SIMCA still accepts its members on a noisier instrument", {
  withr::local_seed(1)
  fit <- fit_simca(meat$spectra[1:150, ], ncomp = 8)
  second <- second_instrument(noise = 1e-3)$spectra
  moved <- transfer_model(fit, meat$spectra[standard_rows, ], second[standard_rows, ])
  expect_gt(mean(predict(moved, second[151:193, ], type = "accepted")), 0.85)
  expect_false(any(predict(moved, second[151, ] + 0.05 * sin(1:100 / 3), type = "accepted")))
  expect_equal(validate_model(fit, meat$spectra[151:193, ], rep(TRUE, 43))$errors$sensitivity, {
    mean(predict(fit, meat$spectra[151:193, ], type = "accepted"))
  })
})

test_that("an automatic model is transferred, exactly for gain and offset", {
  fit <- fit_auto(fat ~ spectra, meat[1:50, ], kinds = c("pls", "gp"), seed = 1)
  wanted <- predict(fit, meat[51:70, ])
  exact <- second_instrument(shift = 0)
  expect_equal(predict(moved_to(fit, exact), exact[51:70, ]), wanted, tolerance = 1e-7)
  second <- second_instrument()
  expect_lt(root_mean_square(predict(moved_to(fit, second), second[51:70, ]) - wanted), 0.5)
})

test_that("two standards that have changed places are named", {
  fit <- fit_pls(fat ~ spectra, meat, ncomp = 10, prep = prep_snv())
  rows <- seq(5, 150, by = 15)
  ends <- c(which.min(meat$fat[rows]), which.max(meat$fat[rows]))
  new <- second_instrument()$spectra[replace(rows, ends, rows[rev(ends)]), ]
  warnings <- capture_warnings(transfer_model(fit, meat$spectra[rows, ], new))
  expect_match(warnings, paste(ends[1], "and", ends[2], "may have changed places"), all = FALSE)
})
