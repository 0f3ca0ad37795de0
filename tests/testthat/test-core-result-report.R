markup <- c(
  "<b>x</b>", "a|b", "$x$ \\(y\\)", "_a_ *b*", "=1+1", "`r 1` {x}", "https://a.b -- @c &amp;"
)

marked_up_fit <- function() {
  data <- stats::setNames(mtcars[1:7], markup)
  fit_pls(data[-1], data[1], ncomp = 2, scale = TRUE)
}

skip_without_pandoc <- function() {
  testthat::skip_on_cran()
  testthat::skip_if_not_installed("rmarkdown")
  testthat::skip_if_not(rmarkdown::pandoc_available(), "no pandoc")
}

# What a reader of the file sees.
visible_text <- function(file) {
  text <- withr::local_tempfile()
  rmarkdown::pandoc_convert(file, "plain", output = text, options = "--columns=1000")
  paste(readLines(text, encoding = "UTF-8"), collapse = "\n")
}

test_that("a report has every section, and names stay text", {
  skip_without_pandoc()
  fit <- marked_up_fit()
  for (extension in c(".docx", ".html")) {
    file <- withr::local_tempfile(fileext = extension)
    write_report(fit, file, title = "A \"b\": <i>", validation = extension == ".html")
    text <- visible_text(file)
    for (part in c(markup, "Settings", "Training errors", "Flagged", fit$seed)) {
      expect_match(text, part, fixed = TRUE)
    }
  }
  expect_match(text, "Cross-validated errors on 32 samples")
  html <- paste(readLines(file), collapse = "")
  expect_no_match(html, "<b>x|<i>|<a href=\"[^#]|src=\"[^d]")
  expect_match(html, "src=\"data:image/png")
})

test_that("a comparison and a stripped model can be reported", {
  skip_without_pandoc()
  fit <- fit_pls(Species ~ ., iris, 2, prep = prep_scale(), folds = folds_venetian(3))
  cv <- cross_validate(fit)
  file <- withr::local_tempfile(fileext = ".html")
  write_report(cv, file)
  expect_match(visible_text(file), "Test predictions by observed class")
  text <- visible_text(write_report(strip_data(fit), file, validation = cv, overwrite = TRUE))
  for (part in c("Preprocessing +autoscaling", "3 venetian blinds", "true classes", cv$seed)) {
    expect_match(text, part)
  }
  expect_no_match(text, "Autoscaling +no")
})

test_that("a validation report leads with the verdict, and needs no R to be read", {
  skip_without_pandoc()
  table <- replace(meat, "sample", paste0("<m", seq_len(nrow(meat)), ">"))
  fit <- fit_pls(fat ~ spectra, table[1:60, ], ncomp = 8, prep = prep_snv())
  fit <- exclude_samples(fit, "<m7>", "**spilled**")
  check <- validate_model(fit, table[151:193, ], required = 9)
  text <- visible_text(write_report(check, withr::local_tempfile(fileext = ".html")))
  parts <- c(
    "meets the required 9", "RMSEC ", "RMSEP is", "Contents", "1. Data", "Figure 1. The spectra",
    "standard normal variate", "**spilled**", model_checksum(fit)
  )
  places <- vapply(parts, function(part) regexpr(part, text, fixed = TRUE)[[1]], 1)
  expect_true(all(diff(c(0, places)) > 0))
  expect_match(text, "<m193>", fixed = TRUE)
  expect_no_match(text, "[a-z][(][)]|cor2|[a-z]_[a-z]|e-1[0-9]|[{]n[}]")
})

test_that("several surfaces share a report, and a line's weights are written as given", {
  text <- report_text(fit_surface(cbind(mpg, qsec) ~ wt + hp, mtcars))
  expect_match(text, "^# mpg.*#part-1-1.*\n# qsec.*#part-2-1")
  expect_length(gregexpr("**Table 1.**", text, fixed = TRUE)[[1]], 1)
  text <- report_text(fit_line(dist ~ speed, cars, weights = 1 / speed))
  expect_match(text, "Weights[|]1/speed[|].*Sum of squares.*calibration line.*[|]detection[|]")
})

test_that("a report leaves out advice to call a function", {
  fit <- fit_surface(mpg ~ wt + hp, mtcars, model = "quadratic")
  expect_match(headline(fit), "find_optimum()", fixed = TRUE, all = FALSE)
  expect_no_match(report_text(fit), "[a-z][(][)]|\n- \n")
  expect_match(headline(fit), "find_optimum()", fixed = TRUE, all = FALSE)
  expect_equal(plain_steps(format(prep_scale(method = "auto"))), "autoscaling")
  amount <- rep(1:6, 2)
  bent <- fit_line(signal ~ amount, data.frame(amount, signal = amount^1.5 + sin(1:12) / 100))
  expect_match(headline(bent), "add I(amount^2).", fixed = TRUE, all = FALSE)
  expect_match(report_text(bent), "or fit a quadratic.", fixed = TRUE)
  expect_match(report_text(fit_pca(rock[-2])), "units, use autoscaling.", fixed = TRUE)
  expect_match(report_text(fit_clusters(USArrests)), "jump in height.", fixed = TRUE)
})

test_that("a report names the steps that the folds chose in words", {
  fit <- fit_pls(fat ~ spectra, meat[1:60, ], 3, prep = prep_choice(prep_snv(), prep_msc()))
  expect_no_match(report_text(fit, cross_validate(fit, folds = 3)), "snv|msc")
})

test_that("the report of a surface has the settings of its runs, in full", {
  factors <- list(mass = c(1000.0001, 1000.0003), gas = c("He", "Ar"))
  design <- design_factorial(factors, replicates = 2)
  design$area <- c(3, 1, 4, 1, 5, 9, 2, 6)
  text <- report_text(fit_surface(area ~ mass + gas, design[-1, ]))
  rows <- with(design[-1, ], sprintf("|%d|%.4f|%s|", run, mass, gas))
  expect_match(text, "Full factorial design. Settings of the runs", fixed = TRUE)
  expect_match(text, paste(rows, collapse = "\n"), fixed = TRUE)
})

test_that("a report states its limits, and what they assume", {
  fit <- fit_pls(fat ~ spectra, meat[1:60, ], 3)
  text <- report_text(fit, test = validate_model(fit, meat[61:90, ]))
  limits <- c(augment(fit)$.t2_limit[1], augment(fit, meat[61, ])$.t2_limit)
  for (part in paste(c("calibration", "test"), "samples are", format_number(limits), "for T")) {
    expect_match(text, part, fixed = TRUE)
  }
  standards <- data.frame(amount = rep(c(1, 2, 5, 10), 2))
  standards$signal <- standards$amount * (1 + sin(1:8) / 100)
  weighted <- report_text(fit_line(signal ~ amount, standards, weights = "1/x^2"))
  expect_match(weighted, "as much as the lowest standard.*standard [(]1[)] is extrapolated")
  expect_no_match(report_text(fit_line(signal ~ amount, standards)), "as much as the lowest")
})

test_that("a report keeps a name that looks like advice", {
  name <- "old; mean() of two = NULL"
  fit <- fit_pls(mtcars[-1], stats::setNames(mtcars[1], name), ncomp = 2)
  expect_match(report_text(fit), escape_markdown(paste("model of", name)), fixed = TRUE)
})

test_that("results that are a matrix, or have no plot, can be reported", {
  expect_match(report_text(partial_correlations(mtcars)), "Partial and ordinary correlations")
  expect_match(report_text(prediction_errors(c("x", "y"), c("x", "x"))), "|y|1|0|", fixed = TRUE)
})

test_that("a checksum follows the predictions, and not the storage", {
  fit <- fit_pls(fat ~ spectra, meat, ncomp = 5, prep = prep_snv())
  file <- withr::local_tempfile()
  saveRDS(strip_data(fit), file)
  expect_equal(model_checksum(readRDS(file)), model_checksum(fit))
  others <- list(
    update(fit, ncomp = 6), exclude_samples(fit, 1, "trial"),
    transfer_model(fit, meat[1:5, ], second_instrument()[1:5, ], window = 1)
  )
  expect_equal(anyDuplicated(vapply(c(list(fit), others), model_checksum, "")), 0)
})

test_that("a report replaces no file unasked", {
  skip_if_not_installed("rmarkdown")
  fit <- marked_up_fit()
  file <- withr::local_tempfile(fileext = ".html", lines = "kept")
  expect_error(write_report(fit, file), "overwrite")
  expect_equal(readLines(file), "kept")
  expect_error(write_report(fit, file.path(file, "a", "b.html")), "does not exist")
  expect_error(write_report(fit, tempfile(fileext = ".txt")), ".docx")
  expect_error(write_report(mtcars, tempfile(fileext = ".html")), "model or result")
})

test_that("the template knits, with tables and not console output", {
  skip_without_pandoc()
  source <- file.path(withr::local_tempdir(), "study.Rmd")
  rmarkdown::draft(source, "calibration", "cuvette", edit = FALSE)
  page <- rmarkdown::render(source, rmarkdown::html_fragment(), envir = new.env(), quiet = TRUE)
  html <- paste(readLines(page), collapse = "")
  expect_match(html, "<table")
  expect_no_match(html, "<pre")
})

test_that("a wide table continues below with its labels, and loses no cell", {
  table <- data.frame(name = c("a", "b"), matrix(1001:1060, 2))
  lines <- markdown_table(table)
  expect_gt(sum(startsWith(lines, "|name|")), 1)
  cells <- unlist(strsplit(lines, "|", fixed = TRUE))
  expect_setequal(grep("^10", cells, value = TRUE), as.character(1001:1060))
  confusion <- prediction_errors(c("x", "y"), c("x", "x"))$confusion
  expect_equal(markdown_table(confusion)[c(1, 4)], c("|observed &#92; predicted|x|y|", "|y|1|0|"))
})

test_that("a matrix in a table has a header for each of its columns", {
  table <- data.frame(sample = "a", resid = I(cbind(fat = 1, water = 2)), q = I(cbind(x = 3)))
  lines <- markdown_table(table, headers = plain_headers)
  expect_equal(lines[c(1, 3)], c("|Sample|Residual (fat)|Residual (water)|Q|", "|a|1|2|3|"))
})

test_that("only very small or large numbers are written as powers of ten", {
  cells <- format_cells(data.frame(x = c(1e5, -0.0001355, 8.887e-5, 5.834e-7)))
  expect_equal(cells$x, c("100000", "-0.0001355", "0.00008887", "5.834e-07"))
})

test_that("a sentence that starts like a list stays a sentence", {
  expect_equal(markdown_paragraph("1. first")[1], "1\\. first")
  expect_equal(markdown_paragraph("(a) first")[1], "(a\\) first")
  expect_equal(markdown_paragraph("- 1.5")[1], "\\- 1.5")
})

test_that("results that are tables knit as tables", {
  skip_if_not_installed("knitr")
  design <- design_factorial(list(mass = c(1000.0001, 1000.0003), time = 1:2))
  expect_match(knitr::knit_print(design), "|1000.0003|", fixed = TRUE)
  expect_match(report_data(design), "|1000.0003|", fixed = TRUE, all = FALSE)
  estimates <- knitr::knit_print(predict_flash_point(rep("C#CCCCC", 201)))
  expect_match(estimates, "safety.*C&#35;CCCCC.*1 more row")
  fit <- fit_surface(yield ~ ph + catalyst, ph_catalyst, model = "quadratic")
  expect_match(knitr::knit_print(anova(fit)), "789.36")
  expect_match(knitr::knit_print(find_optimum(fit, goal_max())), "6.5105.*[|]76.3[|]")
  file <- withr::local_tempfile(lines = c("id,400,402,404", "a,1,2,4", "b,2,3,1"))
  expect_match(knitr::knit_print(read_spectra(file)), "2 spectra of 3 points")
})

test_that("each line of a headline is knitted on a line of its own", {
  expect_equal(
    markdown_headline(c("Title", "1. One", "Two:", "- part")),
    c("**Title**", "", "- 1\\. One", "- Two&#58;", "    - part", "")
  )
  expect_equal(markdown_headline(c("Title", "A line.")), c("**Title**", "", "A line.", ""))
  expect_equal(markdown_headline("Title"), c("**Title**", ""))
})

test_that("a knitted model repeats no table, and its summary shows no rounding as a bias", {
  skip_if_not_installed("knitr")
  fit <- fit_pls(mpg ~ ., mtcars, 2)
  expect_no_match(knitr::knit_print(fit), "|", fixed = TRUE)
  expect_no_match(knitr::knit_print(summary(fit)), "e-1[0-9]")
  expect_no_match(capture.output(summary(fit)), "e-1[0-9]")
  surfaces <- fit_surface(cbind(mpg, qsec) ~ wt + hp, mtcars)
  expect_match(knitr::knit_print(surfaces), "[*][*].*mpg.*[*][*].*qsec")
  expect_match(knitr::knit_print(summary(surfaces)), "mpg.*---.*qsec.*---")
})

test_that("no progress bar is shown while a document is knitted", {
  withr::local_options(cuvette.progress = NULL, cli.progress_show_after = 0)
  bars <- function() {
    runtime("Working")$progress(0.5)
    cli::cli_progress_num()
  }
  before <- cli::cli_progress_num()
  expect_equal(withr::with_options(list(knitr.in.progress = TRUE), bars()), before)
  expect_equal(suppressMessages(bars()), before + 1)
})

test_that("knitted tables have headers in words, and the user's names stay as they are", {
  skip_if_not_installed("knitr")
  cv <- cross_validate(fit_pls(mpg ~ ., mtcars, 2))
  expect_match(knitr::knit_print(cv), "|RMSE|RMSE (SD)|", fixed = TRUE)
  design <- design_factorial(list(x = 1:2, ph = 1:2))
  expect_match(knitr::knit_print(summary(design)), "[|]Factor[|].*[|]x[|]ph[|]")
  expect_no_match(report_text(design), "Predictors|Ph[|]")
  fit <- fit_surface(yield ~ ph + catalyst, ph_catalyst, model = "quadratic")
  expect_match(knitr::knit_print(summary(fit)), "|Eigenvalue|ph|catalyst|", fixed = TRUE)
})

test_that("a report keeps the levels of the user's factors as they are", {
  design <- design_factorial(list(fault = c("none", "some"), detector = c("uv", "ms")))
  expect_length(gregexpr("|none|", report_text(design), fixed = TRUE)[[1]], 4)
  design$signal <- (design$detector == "ms") + 0.01 * (design$fault == "none")
  best <- find_optimum(fit_surface(signal ~ detector, design), goal_max())
  expect_match(report_text(best), "|detector|ms|", fixed = TRUE)
})

test_that("on GitHub a name becomes no emoji, mention or formula", {
  skip_without_pandoc()
  source <- withr::local_tempfile(lines = escape_markdown("a:b:c @me $x$ at 1:2"))
  file <- withr::local_tempfile()
  rmarkdown::pandoc_convert(source, "gfm", "markdown", output = file, options = "--wrap=none")
  expect_no_match(readLines(file), ":b:|@me|[$]x")
  expect_equal(gsub("<[^>]*>|\\\\", "", readLines(file)), "a:b:c @me $x$ at 1:2")
})
