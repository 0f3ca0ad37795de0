# Run sheets as Excel workbooks.
#
# The worksheet "Runs" is for the bench. The worksheet "Plan" is all text, which no program rounds:
# the format and a note; a row for each record of the plan; the names of the columns of text; and
# for each run its numbers and its planned settings.

write_run_workbook <- function(columns, design, file, call) {
  if (is.null(columns[["run"]])) {
    columns <- c(list(run = seq_len(nrow(design))), columns)
  }
  book <- openxlsx::createWorkbook(creator = "")
  add_runs_worksheet(book, columns, design)
  add_plan_worksheet(book, columns, design)
  save_workbook(book, file, call)
}

add_runs_worksheet <- function(book, columns, design) {
  results <- !names(columns) %in% c(order_columns, as_utf8(names(design_factors(design))))
  widths <- unlist(Map(function(column, name, result) {
    text <- if (is.numeric(column)) sprintf("%.7g", column) else column
    longest <- max(nchar(c(name, text), "width", allowNA = TRUE), 4 + 8 * result, na.rm = TRUE)
    min(40, longest + 3)
  }, columns, names(columns), results))
  openxlsx::addWorksheet(book, "Runs",
    orientation = if (sum(widths) > 90) "landscape" else "portrait",
    header = c(NA, "&[File]", NA), footer = c(NA, "&[Page] / &[Pages]", NA)
  )
  write_columns(book, 1, columns)
  style <- function(rows, at, ...) {
    if (length(rows) > 0 && any(at)) {
      openxlsx::addStyle(book, 1, openxlsx::createStyle(...), rows, which(at), TRUE, stack = TRUE)
    }
  }
  rows <- seq_len(nrow(design)) + 1
  all <- rep(TRUE, length(columns))
  style(c(1, rows), all, halign = "center", border = "TopBottomLeftRight", borderColour = "#BFBFBF")
  style(1, all, textDecoration = "bold", fgFill = "#DDEBF7")
  style(rows, results, fgFill = "#FFFBE6")
  style(rows, vapply(columns, is.character, NA), numFmt = "TEXT")
  # A line shows where the hard-to-change factors are reset, or a block starts.
  group <- paste(columns[["block"]], columns[["whole_plot"]])
  style(which(group[-1] != group[-length(group)]) + 2, all, border = "top", borderStyle = "medium")
  openxlsx::setColWidths(book, 1, seq_along(columns), widths)
  openxlsx::freezePane(book, 1, firstRow = TRUE)
  openxlsx::pageSetup(book, 1, fitToWidth = TRUE, printTitleRows = 1)
}

add_plan_worksheet <- function(book, columns, design) {
  planned <- planned_settings(design, design_factors(design))
  runs <- cbind(columns$run, "run", columns[["std_order"]] %||% columns$run,
    matrix(exact_text(planned), nrow(planned))
  )
  records <- c(
    list(c(paste0("cuvette-runs-", sheet_version), "read_runs() needs this worksheet as it is.")),
    plan_records(design),
    list(c("Columns of text", "columns", names(Filter(is.character, columns))))
  )
  width <- max(lengths(records), ncol(runs))
  cells <- rbind(
    t(vapply(records, `[`, character(width), seq_len(width))),
    cbind(runs, matrix(NA, nrow(runs), width - ncol(runs)))
  )
  openxlsx::addWorksheet(book, "Plan")
  openxlsx::writeData(book, 2, cells, colNames = FALSE)
  openxlsx::setColWidths(book, 2, 1, 30)
  openxlsx::protectWorksheet(book, 2)
}

# The plan of a workbook with its `tab`, its `text` columns, and the `numbers` and `planned`
# settings of its runs; or NULL.
workbook_plan <- function(book) {
  read <- function(tab, rows) {
    as.matrix(in_workbook(book, readxl::read_excel(book$path, tab,
      col_names = FALSE, col_types = "text", trim_ws = FALSE, n_max = rows, progress = FALSE,
      .name_repair = "minimal"
    )))
  }
  tab <- Find(function(tab) grepl("^cuvette-runs-[0-9]{1,6}$", read(tab, 1)[1]), rev(book$tabs))
  if (is.null(tab)) {
    return(NULL)
  }
  cells <- unname(read(tab, Inf))
  check_sheet_version(as.integer(sub(".*-", "", cells[1])), book$file, NULL)
  tryCatch(c(cells_as_plan(cells[-1, , drop = FALSE]), tab = tab), condition = function(problem) {
    abort_file(book$file, "its worksheet {.val {tab}} is damaged.",
      hint = "Copy that worksheet from the original workbook."
    )
  })
}

cells_as_plan <- function(cells) {
  cells <- cells[rowSums(!is.na(cells)) > 0, , drop = FALSE]
  runs <- cells[, 2] %in% "run"
  records <- lapply(which(!runs), function(i) cells[i, !is.na(cells[i, ])])
  text <- records[[length(records)]]
  stopifnot(text[2] == "columns")
  plan <- records_as_plan(records[-length(records)])
  planned <- cells[runs, 3 + seq_along(plan$factors), drop = FALSE]
  planned <- matrix(as.numeric(replace(planned, planned == "NA", NA)), sum(runs))
  numbers <- list(run = cells[runs, 1], std_order = cells[runs, 3])
  c(plan, list(text = text[-(1:2)], numbers = numbers, planned = planned))
}

# Rows are known by their standard order if they can be, since runs that were made in another order
# may have been numbered again.
plan_by_number <- function(sheet, call) {
  plan <- sheet$plan
  plan$at <- rep(NA_integer_, nrow(sheet$cells))
  for (name in c("run", "std_order")) {
    cells <- sheet_column(sheet, name, call, required = FALSE)
    if (!is.null(cells) && !anyDuplicated(plan$numbers[[name]])) {
      known <- suppressWarnings(as.numeric(plan$numbers[[name]]))
      plan$at <- match(cells_to_numbers(cells, sheet), known, incomparables = NA)
    }
  }
  plan
}

# A workbook needs no apostrophes to keep text as it is. With them, all sheets are read alike.
with_guarded_text <- function(sheet) {
  text <- col(sheet$cells) %in% match_header(sheet$plan$text, sheet$header)
  sheet$cells[text] <- guard_text(sheet$cells[text])
  sheet
}

# A spreadsheet stores a typed 81% as 0.81, and only the format of the cell tells.
with_percentages <- function(sheets, book) {
  if (!endsWith(book$path, ".xlsx")) {
    return(sheets)
  }
  styled <- in_workbook(book, openxlsx::loadWorkbook(book$path))$styleObjects
  styled <- Filter(function(one) is_percent_format(one$style$numFmt), styled)
  lapply(sheets, function(sheet) {
    for (one in Filter(function(one) one$sheet == sheet$tab, styled)) {
      columns <- match(one$cols - sheet$margin, seq_len(ncol(sheet$cells)))
      at <- cbind(match(one$rows, sheet$lines), columns)
      at <- at[!is.na(rowSums(at)) & is.na(sheet$cells[at]), , drop = FALSE]
      sheet$cells[at] <- chartr(".", sheet$decimal, sprintf("%.15g%%", 100 * sheet$numbers[at]))
    }
    sheet
  })
}

# The built-in formats 9 and 10, or a percent sign that is not quoted or escaped.
is_percent_format <- function(format) {
  code <- gsub("(\"|&quot;).*?(\"|&quot;)|\\\\.", "", format$formatCode %||% "")
  isTRUE(format$numFmtId %in% 9:10) || grepl("%", code, fixed = TRUE)
}
