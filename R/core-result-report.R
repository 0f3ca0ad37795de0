#' Write a report
#'
#' Writes one file that a colleague can read without R: the answer, the data, the settings, the
#' tables of `summary()`, a validation, every plot, the flagged samples, and the seed and versions
#' needed to repeat the work. Names from your data are shown as they are, never read as markup.
#'
#' It needs the rmarkdown package and pandoc, which RStudio includes; a PDF also needs LaTeX. LaTeX
#' stops at letters that it has no font for, such as Greek ones; HTML and Word take any.
#'
#' For a report of your own, start from the template, with
#' `rmarkdown::draft("study.Rmd", "calibration", "cuvette")`. Every model, result and summary
#' prints as formatted text and tables in R Markdown and Quarto.
#'
#' @param object A model, a comparison from [cross_validate()], an optimum, or another result of
#'   this package.
#' @param file String: the path to write, ending in `.html`, `.docx` or `.pdf`.
#' @param title String: the heading.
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
write_report <- function(object, file, title = "Analysis report", validation = TRUE,
                         overwrite = FALSE) {
  if (!inherits(object, c("cuvette_model", "cuvette_result"))) {
    abort_argument(object, "a model or result of cuvette", "object", rlang::current_env())
  }
  object <- open_stored(object)
  rlang::check_installed("rmarkdown", "to write a report.")
  format <- report_format(check_string(file), check_flag(overwrite))
  check_string(title)
  validation <- report_validation(object, validation)
  folder <- withr::local_tempdir()
  source <- file.path(folder, "report.md")
  header <- c("---", paste0("title: \"", escape_markdown(title), "\""), "---", "")
  writeLines(enc2utf8(c(header, report_body(object, validation, folder))), source, useBytes = TRUE)
  # Rendered aside, so that a failure leaves an earlier report whole.
  rendered <- rmarkdown::render(source, format, quiet = TRUE)
  if (!file.copy(rendered, file, overwrite = TRUE)) {
    abort_input("Cannot write {.file {file}}.", "file")
  }
  invisible(file)
}

report_format <- function(file, overwrite, call = rlang::caller_env()) {
  if (file.exists(file) && (!overwrite || dir.exists(file))) {
    abort_input("{.file {file}} exists; set {.code overwrite = TRUE} to replace it.", "file", call)
  }
  if (!dir.exists(dirname(file))) {
    abort_input("The folder {.file {dirname(file)}} does not exist.", "file", call)
  }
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

# A surface has its PRESS, and may have no run to spare.
can_be_validated <- function(object) {
  inherits(object, "cuvette_model") && has_response(object) && !is_stripped(object) &&
    !inherits(object, "cuvette_surface")
}

report_body <- function(object, validation, folder) {
  sections <- report_tables(object, validation)
  if (!is.null(validation)) {
    sections$Validation <- c(sections$Validation, report_plots(validation, folder, "validation"))
  }
  if (!is_stripped(object)) {
    sections$Plots <- report_plots(object, folder, "plot")
  }
  sections <- Filter(length, sections)
  titled <- Map(function(title, lines) c(paste("##", title), "", lines), names(sections), sections)
  c(markdown_headline(headline(object)), unlist(titled, use.names = FALSE))
}

report_tables <- function(object, validation) {
  list(
    Data = report_data(object),
    Settings = markdown_table(report_settings(object)),
    Results = markdown_tables(summary(object)),
    Validation = if (!is.null(validation)) {
      sentences <- paste0(sub("[.]$", "", headline(validation)), ".")
      c(markdown_paragraph(sentences), markdown_tables(summary(validation)))
    },
    Plots = NULL,
    "Flagged samples" = if (!is_stripped(object)) report_flags(object),
    "Seed and versions" = markdown_table(report_provenance(object, validation))
  )
}

# Some results are a matrix or a table, and have no fields.
field <- function(object, name) {
  if (is.list(object) && !is.data.frame(object)) object[[name]]
}

is_stripped <- function(object) {
  inherits(object, "cuvette_model") && !has_data(object)
}

# The responses, and the predictors if they are few enough to read.
report_data <- function(object) {
  if (is.data.frame(object)) {
    return(markdown_rows(object))
  }
  data <- field(object, "data")
  if (!is.matrix(data[["x"]]) || ncol(data$x) == 0) {
    return(NULL)
  }
  axis <- if (is_spectrum(data)) describe_axis(data$axis)
  values <- cbind(if (is.matrix(data$y)) data$y, if (ncol(data$x) <= 40) data$x)
  c(
    markdown_paragraph(c(
      paste0(counted(nrow(data$x), "sample"), ", ", counted(ncol(data$x), "variable"), "."),
      if (!is.null(axis)) paste0("The axis has ", axis, "."),
      if (!is.null(data[["groups"]])) paste0(counted(max(data$groups), "group"), " of replicates."),
      if (anyNA(data$x)) paste0(counted(sum(is.na(data$x)), "cell"), " missing.")
    )),
    if (!is.null(values)) markdown_table(describe_columns(values)),
    if (is.factor(data$y)) {
      markdown_table(new_table(list(class = levels(data$y), samples = tabulate(data$y))))
    }
  )
}

describe_columns <- function(x) {
  measures <- list(lowest = min, mean = mean, highest = max, sd = stats::sd)
  columns <- lapply(measures, function(measure) format_number(apply(x, 2, measure, na.rm = TRUE)))
  new_table(c(list(variable = variable_names(x)), columns))
}

# The arguments of the fitter; a model's other settings are its own bookkeeping.
report_settings <- function(object) {
  if (!inherits(object, "cuvette_model")) {
    return(NULL)
  }
  fitter <- get0(paste0("fit_", model_kind(object)), topenv(), "function")
  settings <- object$settings
  arguments <- if (is.null(fitter)) setdiff(names(settings), "gaps") else names(formals(fitter))
  settings <- c(settings[names(settings) %in% arguments], settings[["arguments"]])
  values <- vapply(settings, describe_setting, "")
  chosen <- chosen_settings(object)
  automatic <- intersect(names(Filter(is.null, settings)), names(chosen))
  values[automatic] <- sprintf("%s (automatic)", vapply(chosen[automatic], describe_setting, ""))
  if (length(values) > 0) new_table(list(setting = names(values), value = values))
}

describe_setting <- function(value) {
  if (length(value) == 0) {
    return(if (is.null(value)) "default" else "none")
  }
  if (rlang::is_bare_list(value)) {
    return(toString(vapply(value, describe_setting, "")))
  }
  toString(if (is.object(value)) format(value) else format_number(value), width = 200)
}

report_plots <- function(object, folder, prefix) {
  plots <- lapply(stats::setNames(nm = names(plot_types(object))), function(type) {
    tryCatch(autoplot(object, type = type), cuvette_error_refit = function(e) NULL)
  })
  types <- names(drop_null(plots))
  files <- paste0(prefix, "-", seq_along(types), ".png")
  for (i in seq_along(types)) {
    plot <- plots[[types[i]]]
    ggplot2::ggsave(file.path(folder, files[i]), plot, width = 6.5, height = 4, dpi = 130)
  }
  # The closing backslash keeps a plot in its place, where a figure would float.
  as.vector(rbind(sprintf("![%s](%s){width=6.5in}\\", escape_markdown(types), files), ""))
}

report_flags <- function(object, most = 100) {
  table <- if (inherits(object, "cuvette_model")) augment(object)
  flags <- intersect(flag_columns, names(table))
  if (length(flags) == 0) {
    return(NULL)
  }
  flagged <- which(rowSums(table[flags], na.rm = TRUE) > 0)
  shown <- table[utils::head(flagged, most), !grepl("_limit$", names(table))]
  names(shown) <- sub("^[.]", "", names(shown))
  c(
    markdown_paragraph(c(
      paste("Flagged:", length(flagged), "of", paste0(counted(nrow(table), "sample"), ".")),
      if (length(flagged) > most) paste("The first", most, "follow; augment() lists all.")
    )),
    if (length(flagged) > 0) markdown_table(shown)
  )
}

report_provenance <- function(object, validation) {
  items <- c(
    seed = field(object, "seed"), "seed of the validation" = validation[["seed"]],
    cuvette = format(utils::packageVersion("cuvette")), R = format(getRversion()),
    platform = R.version$platform, written = format(Sys.time(), "%Y-%m-%d %H:%M %Z")
  )
  new_table(list(item = names(items), value = items))
}
