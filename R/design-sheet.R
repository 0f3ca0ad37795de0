#' Take a design to the bench and back
#'
#' `write_runs()` writes a run sheet: a CSV file with a row for each run and an empty column for
#' each response. Fill it in, in any spreadsheet program, and `read_runs()` restores the design with
#' its results. The file alone is enough.
#'
#' At the bench:
#' * If a set-point was missed, type the actual value over it. That value is fitted, and the planned
#'   one is kept in a column such as `temperature_planned`.
#' * If a run failed, leave its response empty or write a word such as `failed`.
#' * You may sort the rows, add a title, blank rows, runs or columns, and save with semicolons and
#'   decimal commas, or as an Excel workbook. An added run needs a whole number, or nothing, under
#'   `run`. Of several worksheets with the plan, the one with results is read.
#' * Leave the last column, `cuvette_plan`, as it is. It holds the format version, the factors and
#'   the planned settings.
#'
#' Text that a spreadsheet would take for a formula, number or date, such as `+`, `007` or `1-2`, is
#' written after an apostrophe, which is removed on reading.
#'
#' @param design A [design][as_design].
#' @param file String: the path of the CSV file.
#' @param responses Names of the columns to leave empty for results. The default is one, `response`,
#'   unless the design has such columns already.
#' @param overwrite Logical: replace a file that holds anything but an unfilled run sheet?
#' @param decimal String: the decimal mark, `"."` or `","`. Written with commas, a sheet has
#'   semicolons between its cells. On reading, the default is to find out.
#' @param sep String: the character between cells. The default is to find out.
#' @param encoding String: the file's encoding, such as `"windows-1252"`.
#' @returns `write_runs()` returns `file`, invisibly. `read_runs()` returns the design in run order.
#'   Added columns are numeric if at least half of their entries are numbers. A warning says if
#'   entries such as `80%` make a column text, or if `007` is read as 7.
#' @examples
#' design <- design_factorial(list(ph = c(4, 8), solvent = c("water", "ethanol")))
#' file <- tempfile(fileext = ".csv")
#' write_runs(design, file, responses = c("yield", "purity"))
#' read_runs(file)
#' @export
write_runs <- function(design, file, responses = NULL, overwrite = FALSE, decimal = ".") {
  call <- rlang::current_env()
  factors <- design_factors(design)
  file <- path.expand(check_string(file))
  decimal <- check_choice(decimal, c(".", ","))
  check_sheet_target(file, check_flag(overwrite), call)
  plans <- encode_plans(planned_settings(design, factors), attr(design, "plan"))
  columns <- as.list(design)[setdiff(names(design), planned_names(factors))]
  columns[new_responses(responses, design, call)] <- list(rep(NA_real_, nrow(design)))
  cells <- Map(function(column, name) {
    if (!is.atomic(column) || !is.null(dim(column))) {
      abort_argument(column, "one column of numbers or text", name, call)
    }
    if (name == "block" && all(grepl("^[1-9][0-9]{0,8}$", column))) {
      column <- as.integer(as.character(column))
    }
    if (is.numeric(column)) column else guard_text(as.character(column))
  }, columns, names(columns))
  cells <- stats::setNames(c(cells, list(plans)), c(guard_text(names(cells)), plan_column))
  # Spreadsheets take a file for UTF-8 only if it starts with a byte order mark.
  text <- c(names(cells), unlist(Filter(is.character, cells)))
  data.table::fwrite(cells, file,
    sep = if (decimal == ",") ";" else ",", dec = decimal, quote = TRUE, nThread = 1,
    bom = any(grepl("[^ -~]", text, useBytes = TRUE)), compress = "none", scipen = 5
  )
  invisible(file)
}

new_responses <- function(responses, design, call) {
  present <- result_columns(design)
  responses <- responses %||% if (length(present) == 0) "response" else character()
  taken <- c(setdiff(names(design), present), planned_names(design_factors(design)), plan_column)
  if (!is.character(responses) || anyNA(responses) || any(responses %in% c("", taken))) {
    abort_argument(responses, "names that no factor or other column has", "responses", call)
  }
  setdiff(responses, present)
}

check_sheet_target <- function(file, overwrite, call) {
  if (dir.exists(file) || !dir.exists(dirname(file))) {
    abort_input("{.val {file}} is not a file in a folder that exists.", "file", call)
  }
  if (overwrite || !file.exists(file) || file.size(file) == 0) {
    return(invisible())
  }
  if (!tryCatch(is_unfilled_sheet(file), condition = function(problem) FALSE)) {
    abort_input(c(
      "{.val {file}} exists, and is not an unfilled run sheet.",
      i = "Choose another name, or set {.code overwrite = TRUE} to lose what it holds."
    ), "overwrite", call)
  }
}

# Any entry counts, even a title or a note below the table.
is_unfilled_sheet <- function(file) {
  sheet <- read_delimited(file)
  design <- sheet_as_design(sheet, NULL)
  results <- sheet$cells[-1, match_header(result_columns(design), unguard_text(sheet$cells[1, ]))]
  all(dim(sheet$cells) == dim(design) + 1, results == "", sheet$cells[-1, ncol(sheet$cells)] != "")
}

# Text stays bare only if no spreadsheet would read it as a formula, number, date or truth value.
guard_text <- function(text) {
  text <- enc2utf8(text)
  month <- "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[-/ .]*[0-9]"
  converted <- paste0("^(?i)(\\P{L}|", month, "|(true|false|na|nan|n/a|inf)$)")
  guarded <- which(grepl(converted, text, perl = TRUE))
  text[guarded] <- paste0("'", text[guarded])
  text
}

unguard_text <- function(cells) {
  sub("^'", "", cells)
}
