#' @rdname write_runs
#' @export
read_runs <- function(file, sep = NULL, decimal = NULL, encoding = "UTF-8", censored = "limit") {
  call <- rlang::current_env()
  check_string(file)
  check_text_options(sep, decimal, encoding, call)
  censored <- check_choice(censored, c("limit", "half", "missing"))
  with_file_call(call = call, {
    sheet_as_design(run_sheet(file, sep, decimal, encoding), call, censored)
  })
}

run_sheet <- function(file, sep = NULL, decimal = NULL, encoding = "UTF-8") {
  source <- open_file(file)
  if (is_workbook(source)) {
    run_worksheet(source, decimal)
  } else {
    read_delimited(file, sep, decimal, encoding)
  }
}

# Of the worksheets that look most like the runs, the one with results, or else the first. It has
# the names of all `tabs`, and the `plan` if the workbook keeps that apart.
run_worksheet <- function(source, decimal) {
  book <- open_workbook(source)
  plan <- workbook_plan(book)
  tabs <- setdiff(book$tabs, plan$tab)
  sheets <- drop_null(lapply(tabs, function(tab) {
    tryCatch(worksheet(book, tab, decimal), cuvette_error_no_spectra = function(error) NULL)
  }))
  if (length(sheets) == 0) {
    abort_file(book$file, "it has no worksheet with runs.")
  }
  sheets <- lapply(sheets, function(sheet) c(sheet, list(plan = plan, tabs = book$tabs)))
  likeness <- vapply(sheets, function(sheet) max(header_likeness(sheet)), 1)
  sheets <- sheets[if (max(likeness) > 0) likeness == max(likeness) else 1]
  sheets <- lapply(with_percentages(sheets, book), with_text_cells)
  filled <- if (length(sheets) > 1) Filter(has_results, sheets)
  if (length(filled) > 1) {
    abort_file(book$file, "the {listing('sheet', vapply(filled, `[[`, '', 'tab'))} all hold runs
                           with results.",
      hint = "Gather the runs on one sheet, or save the one to read as a file of its own."
    )
  }
  c(filled, sheets)[[1]]
}

# For each row, how many it has of the names that mark a header.
header_likeness <- function(sheet) {
  plan <- sheet[["plan"]]
  names <- if (is.null(plan)) plan_column else c(order_columns, names(plan$factors))
  found <- match(tolower(sheet$cells), tolower(trimws(names)))
  dim(found) <- dim(sheet$cells)
  rowSums(!is.na(found) & !duplicated(found + length(names) * row(found), MARGIN = 0))
}

# A sheet that cannot be read may hold results too, and must not give way to an empty plan.
has_results <- function(sheet) {
  tryCatch(cuvette_error_file = function(error) TRUE, {
    design <- suppressMessages(suppressWarnings(sheet_as_design(sheet, NULL)))
    !all(is.na(unlist(as.list(design)[result_columns(design)])))
  })
}

with_text_cells <- function(sheet) {
  numbers <- is.na(sheet$cells)
  sheet$cells[numbers] <- chartr(".", sheet$decimal, sprintf("%.15g", sheet$numbers[numbers]))
  sheet
}

sheet_as_design <- function(sheet, call, censored = "limit") {
  sheet <- below_header(sheet, call)
  plan <- if (is.null(sheet[["plan"]])) plan_in_rows(sheet, call) else plan_by_number(sheet, call)
  if (!is.null(sheet[["plan"]])) {
    sheet <- with_guarded_text(sheet)
  }
  factors <- plan$factors
  rows <- which(is_run(sheet, !is.na(plan$at), factors, call))
  if (length(rows) == 0) {
    abort_file(sheet$file, "it has no runs.", call = call)
  }
  sheet$cells <- sheet$cells[rows, , drop = FALSE]
  sheet$lines <- sheet$lines[rows]
  sheet$cells[] <- returned_text(sheet, sheet$cells, seq_along(rows))
  columns <- c(
    read_order_columns(sheet, call),
    read_factor_columns(sheet, factors, plan$planned[plan$at[rows], , drop = FALSE], call)
  )
  columns <- c(columns, read_result_columns(sheet, c(names(columns), plan_column), censored))
  check_runs_returned(columns, plan, sum(!is.na(plan$at)), sheet, call)
  new_design(lapply(columns, `[`, order(columns$run)), factors, plan$kind,
    constraints = plan[["constraints"]], mixture = plan[["mixture"]],
    hard_to_change = plan[["hard_to_change"]], terms = plan[["terms"]]
  )
}

# The plan, with the row of the `planned` settings that each row of the sheet is `at`.
plan_in_rows <- function(sheet, call) {
  cells <- sheet_column(sheet, plan_column, call)
  own <- cells != ""
  plan <- decode_plans(cells[own], sheet$lines[own], sheet$file, call)
  c(plan, list(at = match(seq_along(own), which(own))))
}

# `count` rows belong to the plan. Where the plan does not list its runs, only gaps show.
check_runs_returned <- function(columns, plan, count, sheet, call) {
  if (!is.null(plan[["hard_to_change"]]) && is.null(columns[["whole_plot"]])) {
    sheet_column(sheet, "whole_plot", call)
  }
  planned <- plan[["runs"]] %||% seq_len(min(max(columns$run, 0), max_runs))
  lost <- setdiff(planned, columns$run)
  if (length(lost) > 0 && count < length(planned)) {
    warn_fit(c(
      "The sheet has no row for {listing('run', lost)}.",
      i = "If a run failed, keep its row and leave its results empty."
    ), "missing_run")
  }
}

# The sheet without its titles, and with its `header`. A header that is repeated is left out too.
below_header <- function(sheet, call) {
  likeness <- header_likeness(sheet)
  headers <- which(likeness == max(1, likeness))
  rows <- setdiff(which(seq_along(sheet$lines) > headers[1]), headers)
  if (!is.null(sheet[["plan"]]) && length(headers) == 0) {
    abort_file(sheet$file, "no worksheet has a header with the names of the factors.", call = call)
  }
  if (is.null(sheet[["plan"]]) && !any(startsWith(sheet$cells[rows, ], "cuvette-runs-"))) {
    abort_file(sheet$file, "it has no column {.field {plan_column}} with the plan of each run, and
                            no worksheet {.val Plan}.",
      hint = "Keep a run sheet in the form in which {.fn write_runs} wrote it. Read any other table
              with {.fn read.csv}, and describe it with {.fn as_design}.", call = call
    )
  }
  sheet$header <- returned_text(sheet, sheet$cells[headers[1], ], headers[1])
  if (is.null(sheet[["plan"]])) {
    sheet$header <- unguard_text(sheet$header)
  }
  sheet$cells <- sheet$cells[rows, , drop = FALSE]
  sheet$lines <- sheet$lines[rows]
  sheet
}

# Where `names` are in a header: as they are, or else with the changes that programs make to names.
match_header <- function(names, header) {
  loose <- function(x) tolower(make.names(trimws(x)))
  exact <- match(names, header)
  rest <- replace(header, exact[!is.na(exact)], NA)
  guessed <- pmax(
    match(loose(names), loose(rest)), match(loose(guard_text(names)), loose(rest)),
    na.rm = TRUE
  )
  ifelse(is.na(exact), guessed, exact)
}

sheet_column <- function(sheet, name, call, required = TRUE) {
  at <- match_header(name, sheet$header)
  if (is.na(at) && required) {
    abort_file(sheet$file, "it lacks the column {.val {name}}.", call = call)
  }
  if (sum(sheet$header == sheet$header[at], na.rm = TRUE) > 1) {
    abort_file(sheet$file, "it has the column {.val {name}} more than once.", call = call)
  }
  if (!is.na(at)) sheet$cells[, at]
}

# Besides the rows with their `own` plan, a row is a run if it sets a factor and has no label but a
# number. Others are notes or totals, though one that sets every factor may be meant as a run.
is_run <- function(sheet, own, factors, call) {
  set <- Reduce(`+`, Map(function(factor, name) {
    !is.na(read_settings(sheet_column(sheet, name, call), factor, sheet))
  }, factors, names(factors)))
  label <- sheet_column(sheet, "run", call, required = FALSE) %||% ""
  run <- own | set > 0 & (label == "" | !is.na(cells_to_numbers(label, sheet)))
  doubtful <- !run & set == length(factors)
  check_sheet_cells(doubtful & grepl("[0-9]", label), label, "run", "a whole number", sheet, call)
  if (any(doubtful)) {
    warn_fit(c(
      "Left out as no run: {listing('line', sheet$lines[doubtful])}, with
       {.val {label[doubtful][1]}} under {.field run}.",
      i = "To add a run, give it a number or leave that cell empty."
    ), "not_run")
  }
  run
}

read_order_columns <- function(sheet, call) {
  columns <- lapply(c(run = "run", std_order = "std_order"), function(name) {
    cells <- sheet_column(sheet, name, call, required = FALSE) %||% character(nrow(sheet$cells))
    numbers <- cells_to_numbers(cells, sheet)
    whole <- !is.na(numbers) & numbers == round(numbers) & abs(numbers) < 1e9
    check_sheet_cells(cells != "" & !whole, cells, name, "a whole number", sheet, call)
    numbers[!whole] <- max(numbers[whole], 0) + seq_len(sum(!whole))
    as.integer(numbers)
  })
  for (name in c("block", "whole_plot")) {
    group <- sheet_column(sheet, name, call, required = FALSE)
    if (is.null(group)) next
    check_sheet_cells(group == "", group, name, paste("a", chartr("_", " ", name)), sheet, call)
    numbers <- cells_to_numbers(group, sheet)
    group <- if (anyNA(numbers)) unguard_text(group) else numbers
    columns[[name]] <- factor(group, unique(group[order(columns$run)]))
  }
  columns
}

check_sheet_cells <- function(bad, cells, name, expected, sheet, call) {
  first <- which(bad)[1]
  if (!is.na(first)) {
    abort_file(sheet$file, "{.val {name}} must be {expected}, not {.val {cells[first]}}.",
      sheet$lines[first],
      call = call
    )
  }
}

read_settings <- function(cells, factor, sheet) {
  if (is.numeric(factor$levels)) {
    return(cells_to_numbers(sub("(?<=[0-9])\\h*%$", "", cells, perl = TRUE), sheet))
  }
  levels <- trimws(factor$levels)
  numbers <- match(cells, trimws(guard_text(factor$levels)))
  # As typed by hand, if that leaves no doubt.
  for (spell in list(identity, tolower)) {
    if (!anyDuplicated(spell(levels))) {
      numbers <- ifelse(is.na(numbers), match(spell(unguard_text(cells)), spell(levels)), numbers)
    }
  }
  numbers
}

read_factor_columns <- function(sheet, factors, planned, call) {
  actual <- planned
  for (j in seq_along(factors)) {
    cells <- sheet_column(sheet, names(factors)[j], call)
    actual[, j] <- read_settings(cells, factors[[j]], sheet)
    levels <- factors[[j]]$levels
    expected <- if (is.numeric(levels)) "a number" else paste("one of", toString(levels))
    check_sheet_cells(is.na(actual[, j]), cells, names(factors)[j], expected, sheet, call)
  }
  planned[is.na(planned)] <- actual[is.na(planned)]
  # A spreadsheet saves only the digits that it shows, and that is no missed set-point.
  rounded <- abs(actual - planned) <= rep(1e-5 * factor_scales(factors)$half, each = nrow(actual))
  actual[rounded] <- planned[rounded]
  missed <- colSums(!rounded) > 0
  if (any(missed)) {
    inform_fit(c(
      "The settings of {listing('factor', names(factors)[missed])} differ from the plan on
       {listing('line', sheet$lines[rowSums(!rounded) > 0])}.",
      i = "The actual values will be fitted; the planned ones are in
           {.field {planned_names(factors)[missed]}}."
    ), "set_point")
  }
  warn_far_from_plan(actual, planned, factors, sheet)
  kept <- stats::setNames(settings_columns(planned, factors), planned_names(factors))[missed]
  c(settings_columns(actual, factors), kept)
}

# A slip of the finger, or a column that was sorted alone, is more likely than such a miss.
warn_far_from_plan <- function(actual, planned, factors, sheet) {
  far <- abs(code_settings(actual, factors) - code_settings(planned, factors)) > 0.5
  far[, is_categorical(factors)] <- FALSE
  if (any(far)) {
    row <- which(rowSums(far) > 0)[1]
    name <- names(factors)[far[row, ]][1]
    values <- c(actual[row, names(factors) == name], planned[row, names(factors) == name])
    warn_fit(c(
      "A setting is far from the plan on {listing('line', sheet$lines[rowSums(far) > 0])}.",
      x = paste("On line {sheet$lines[row]}, {.val {name}} is", values[1], "in place of",
        paste0(values[2], ".")
      ),
      i = "Look for a typing error, or a column that was sorted alone."
    ), "far_from_plan")
  }
}
