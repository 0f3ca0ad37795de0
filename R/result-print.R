# Printing. Every result, a "cuvette_model" or a "cuvette_result", has a headline() and a
# summary() made by new_summary(); the console and reports are both written from those two.

# Plain text: a title that leads with the answer, then a sentence an element.
headline <- function(x) {
  UseMethod("headline")
}

# Lines shared by the headlines of models.
describe_training <- function(model) {
  steps <- c(vapply(model$settings$prep, format, ""), if (model$settings$scale) "autoscaling")
  c(
    paste0(
      "Fitted to ", counted(model$samples, "sample"), " and ",
      counted(model$blueprint$width, "variable"), "."
    ),
    if (length(steps) > 0) paste0("Preprocessing: ", paste(steps, collapse = ", then "), ".")
  )
}

describe_response <- function(model) {
  if (has_classes(model)) {
    return(counted(length(model$blueprint$classes), "class", "classes"))
  }
  toString(model$blueprint$responses, width = 60)
}

describe_training_error <- function(model) {
  if (is.null(model[["data"]])) {
    return("The training data were removed.")
  }
  errors <- training_errors(model)
  figures <- if (has_classes(model)) {
    paste("Training accuracy", format_percent(errors$accuracy))
  } else {
    paste("Training RMSE", toString(format_number(errors$rmse), width = 60))
  }
  paste0(figures, "; cross_validate() gives the figure for new samples.")
}

counted <- function(n, one, many = paste0(one, "s")) {
  paste(format(n, big.mark = ","), if (n == 1) one else many)
}

format_number <- function(x, digits = 4) {
  vapply(x, format, "", digits = digits, USE.NAMES = FALSE)
}

format_percent <- function(share) {
  sprintf("%.1f%%", 100 * share)
}

# A data frame from a named list, without the checks, renaming and cost of data.frame().
new_table <- function(columns, row_names = NULL) {
  columns <- lapply(columns, function(column) if (is.matrix(column)) column else unname(column))
  if (is.null(row_names) || anyNA(row_names) || anyDuplicated(row_names)) {
    row_names <- .set_row_names(NROW(columns[[1]]))
  }
  structure(columns, row.names = row_names, class = "data.frame")
}

# The tables are fields of the summary. Give each as `name = captioned("Caption", table)`; NULL is
# left out. `object` supplies the headline, and the class "cuvette_<kind>_summary".
new_summary <- function(object, ...) {
  parts <- Filter(Negate(is.null), list(...))
  structure(
    lapply(parts, `[[`, "table"),
    captions = vapply(parts, `[[`, "", "caption"),
    headline = headline(object),
    class = c(paste0(class(object)[1], "_summary"), "cuvette_summary")
  )
}

captioned <- function(caption, table) {
  if (NROW(table) > 0) list(caption = caption, table = table)
}

write_text <- function(lines) {
  writeLines(strwrap(lines, width = getOption("width"), exdent = 2))
}

#' @export
print.cuvette_model <- function(x, ...) {
  check_model(x)
  write_text(headline(x))
  invisible(x)
}

#' @export
print.cuvette_result <- function(x, ...) {
  write_text(headline(x))
  table <- headline_table(x)
  if (!is.null(table)) {
    print_table(table)
  }
  invisible(x)
}

# A small table that print() shows under the headline.
headline_table <- function(x) {
  UseMethod("headline_table")
}

#' @export
headline_table.default <- function(x) {
  NULL
}

#' @export
print.cuvette_summary <- function(x, digits = 4, ...) {
  write_text(attr(x, "headline"))
  for (i in seq_along(x)) {
    write_text(c("", attr(x, "captions")[[i]]))
    print_table(x[[i]], digits)
  }
  invisible(x)
}

print_table <- function(table, digits = 4) {
  if (!is.data.frame(table)) {
    return(print(table, digits = digits))
  }
  print(format_cells(table, digits), row.names = FALSE)
}

# Text for each cell. What does not apply is blank.
format_cells <- function(table, digits = 4) {
  table <- do.call(data.frame, c(table, check.names = FALSE))
  table[] <- lapply(table, function(column) {
    text <- if (is.double(column)) format_column(column, digits) else as.character(column)
    ifelse(is.na(column), "", text)
  })
  table
}

# Numbers share their decimals, unless one tiny value would turn them all into powers of ten.
format_column <- function(x, digits) {
  text <- format(x, digits = digits)
  if (any(grepl("e", text, fixed = TRUE))) format_number(x, digits) else text
}
