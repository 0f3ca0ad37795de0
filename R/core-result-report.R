#' Write a report
#'
#' Writes one file that a colleague or an auditor can read without R. Names from your data are shown
#' as they are, never read as markup.
#'
#' The report of a predictive model opens with the verdict and its errors under their usual names:
#' RMSEC for the calibration samples, RMSECV for cross-validation and RMSEP for a test set. Then
#' come the contents, the data and their units, the spectra, the preprocessing, the model, its
#' cross-validation, the test set, the residuals and flags, the [excluded samples][exclude_samples],
#' a table of up to 1,000 samples, the versions and the [model_checksum()]. Give the result of
#' [validate_model()] to have the test set in it. Other results have the sections that apply to
#' them, and several surfaces have those of each response in turn.
#'
#' It needs the rmarkdown package and pandoc, which RStudio includes; a PDF also needs LaTeX. LaTeX
#' stops at letters that it has no font for, such as Greek ones; HTML and Word take any.
#'
#' For a report of your own, start from the template, with
#' `rmarkdown::draft("study.Rmd", "calibration", "cuvette")`. Every model, result and summary
#' prints as formatted text and tables in R Markdown and Quarto.
#'
#' @param object A model, its test from [validate_model()], a comparison from [cross_validate()], an
#'   optimum, or another result of this package.
#' @param file String: the path to write, ending in `.html`, `.docx` or `.pdf`.
#' @param title String: the heading. The default says what kind of report it is.
#' @param validation For a predictive model: `TRUE` runs [cross_validate()], which
#'   takes about ten fits; `FALSE` leaves it out; a result of [cross_validate()] is shown as it is,
#'   and must include this model.
#' @param overwrite Logical: replace `file` if it exists?
#' @returns `file`, invisibly.
#' @examplesIf requireNamespace("rmarkdown", quietly = TRUE) && rmarkdown::pandoc_available()
#' fit <- fit_pls(mpg ~ ., mtcars, scale = TRUE)
#' \donttest{
#' file <- write_report(fit, tempfile(fileext = ".html"))
#' }
#' @export
write_report <- function(object, file, title = NULL, validation = TRUE, overwrite = FALSE) {
  if (!inherits(object, c("cuvette_model", "cuvette_surfaces", "cuvette_result"))) {
    abort_argument(object, "a model or result of cuvette", "object", rlang::current_env())
  }
  object <- open_stored(object)
  rlang::check_installed("rmarkdown", "to write a report.")
  format <- report_format(check_string(file), check_flag(overwrite))
  test <- if (inherits(object, "cuvette_test_set")) object
  object <- if (is.null(test)) object else open_model(test$model)
  title <- title %||% if (is.null(test)) "Analysis report" else "Validation report"
  check_string(title)
  validation <- report_validation(object, validation)
  folder <- withr::local_tempdir()
  source <- file.path(folder, "report.md")
  header <- c("---", paste0("title: \"", escape_markdown(title), "\""), "---", "")
  body <- report_body(object, validation, test, function(plot) save_figure(plot, folder))
  writeLines(enc2utf8(c(header, body)), source, useBytes = TRUE)
  # Rendered aside, so that a failure leaves an earlier report whole.
  rendered <- rmarkdown::render(source, format, quiet = TRUE)
  if (!file.copy(rendered, file, overwrite = TRUE)) {
    abort_input("Cannot write {.file {file}}.", "file")
  }
  invisible(file)
}

report_format <- function(file, overwrite, call = rlang::caller_env()) {
  check_new_file(file, overwrite, call)
  switch(tolower(tools::file_ext(file)),
    html = rmarkdown::html_document(
      theme = NULL, highlight = NULL, mathjax = NULL,
      css = system.file("report.css", package = "cuvette")
    ),
    docx = rmarkdown::word_document(),
    pdf = rmarkdown::pdf_document(),
    abort_argument(file, "a path that ends in .html, .docx or .pdf", "file", call)
  )
}

report_validation <- function(object, validation, call = rlang::caller_env()) {
  if (inherits(validation, "cuvette_validation")) {
    validation <- open_stored(validation)
    if (inherits(object, "cuvette_model") && !is_validation_of(validation, object)) {
      abort_input(c(
        "{.arg validation} is not of this model.",
        i = "Give the result of {.fn cross_validate} for it, or {.code validation = TRUE}."
      ), "argument", call)
    }
    return(validation)
  }
  if (check_flag(validation, call = call) && can_be_validated(object)) {
    cross_validate(list(object), seed = object$seed)
  }
}

# Without its data, a model can be known only by its response and its size.
is_validation_of <- function(validation, model) {
  names <- validation$responses %||% levels(validation$predictions$observed)
  alike <- identical(names, model$outcome$names)
  mark <- model_mark(model)
  if (is.null(mark) || is.null(validation[["marks"]])) {
    return(alike && (is_of_series(model) || validation$samples == model$samples))
  }
  alike && any(vapply(validation$marks, function(other) isTRUE(all.equal(other, mark)), NA))
}

# A surface has its PRESS, and may have no run to spare. A line is judged by its amounts.
can_be_validated <- function(object) {
  inherits(object, "cuvette_model") && has_response(object) && !is_stripped(object) &&
    !has_trait(object, "exact")
}

# Some results are a matrix or a table, and have no fields.
field <- function(object, name) {
  if (is.list(object) && !is.data.frame(object)) object[[name]]
}

is_stripped <- function(object) {
  inherits(object, "cuvette_model") && !has_data(object)
}
