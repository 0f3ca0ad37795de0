#' @rdname write_runs
#' @export
read_runs <- function(file, sep = NULL, decimal = NULL, encoding = "UTF-8") {
  call <- rlang::current_env()
  check_string(file)
  check_text_options(sep, decimal, encoding, call)
  with_file_call(call = call, {
    source <- open_file(file)
    sheet <- if (is_workbook(source)) {
      run_worksheet(source, decimal)
    } else {
      read_delimited(file, sep, decimal, encoding)
    }
    sheet_as_design(sheet, call)
  })
}

# The worksheet that has the plan and results, or else the first with the plan, or else the first.
run_worksheet <- function(source, decimal) {
  book <- open_workbook(source)
  sheets <- lapply(book$tabs, function(tab) {
    tryCatch(worksheet(book, tab, decimal), cuvette_error_no_spectra = function(error) NULL)
  })
  planned <- vapply(sheets, function(sheet) plan_column %in% tolower(sheet$cells), NA)
  sheets <- if (any(planned)) sheets[planned] else list(worksheet(book, book$tabs[1], decimal))
  sheets <- lapply(sheets, with_text_cells)
  filled <- if (length(sheets) > 1) Filter(has_results, sheets)
  if (length(filled) > 1) {
    abort_file(book$file, "the {listing('sheet', vapply(filled, `[[`, '', 'tab'))} all hold runs
                           with results.",
      hint = "Gather the runs on one sheet, or save the one to read as a file of its own."
    )
  }
  c(filled, sheets)[[1]]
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

sheet_as_design <- function(sheet, call) {
  sheet <- below_header(sheet, call)
  plans <- sheet_column(sheet, plan_column, call)
  own <- plans != ""
  plan <- decode_plans(plans[own], sheet$lines[own], sheet$file, call)
  factors <- plan$factors
  planned <- plan$planned[match(seq_along(own), which(own)), , drop = FALSE]
  rows <- which(is_run(sheet, own, factors, call))
  sheet$cells <- sheet$cells[rows, , drop = FALSE]
  sheet$lines <- sheet$lines[rows]
  sheet$cells[] <- returned_text(sheet, sheet$cells, seq_along(rows))
  columns <- c(
    read_order_columns(sheet, call),
    read_factor_columns(sheet, factors, planned[rows, , drop = FALSE], call)
  )
  columns <- c(columns, read_result_columns(sheet, c(names(columns), plan_column)))
  new_design(lapply(columns, `[`, order(columns$run)), factors, plan$kind)
}

# The sheet without its titles, and with its `header`. A header that is repeated is left out too.
below_header <- function(sheet, call) {
  headers <- which(rowSums(tolower(sheet$cells) == plan_column) > 0)
  rows <- setdiff(which(seq_along(sheet$lines) > headers[1]), headers)
  if (!any(startsWith(sheet$cells[rows, ], "cuvette-runs-"))) {
    abort_file(sheet$file, "it has no column {.field {plan_column}} with the plan of each run.",
      hint = "Read a table that {.fn write_runs} did not write with {.fn read.csv}, and describe it
              with {.fn as_design}.", call = call
    )
  }
  sheet$header <- unguard_text(returned_text(sheet, sheet$cells[headers[1], ], headers[1]))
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
  block <- sheet_column(sheet, "block", call, required = FALSE)
  if (!is.null(block)) {
    check_sheet_cells(block == "", block, "block", "a block", sheet, call)
    numbers <- cells_to_numbers(block, sheet)
    block <- if (anyNA(numbers)) unguard_text(block) else numbers
    columns$block <- factor(block, unique(block[order(columns$run)]))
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
    return(cells_to_numbers(cells, sheet))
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
  kept <- stats::setNames(settings_columns(planned, factors), planned_names(factors))[missed]
  c(settings_columns(actual, factors), kept)
}

read_result_columns <- function(sheet, known) {
  at <- setdiff(seq_along(sheet$header), match_header(known, sheet$header))
  at <- at[sheet$header[at] != "" | colSums(sheet$cells[, at, drop = FALSE] != "") > 0]
  names <- repair_names(sheet$header)[at]
  Map(function(name, j) read_results(sheet$cells[, j], name, sheet), names, at)
}

read_results <- function(cells, name, sheet) {
  blank <- is_missing_cell(cells)
  numbers <- cells_to_numbers(cells, sheet)
  words <- which(!blank & is.na(numbers))
  if (length(words) > sum(!is.na(numbers))) {
    warn_about_units(cells[!blank], name)
    return(replace(unguard_text(cells), blank, NA))
  }
  warn_about_zeros(cells, name)
  if (length(words) > 0) {
    warn_fit(c(
      "{.val {name}} is read as missing on {listing('line', sheet$lines[words])}.",
      i = "Not a number: {.val {utils::head(unique(cells[words]), 5)}}."
    ), "not_number")
  }
  numbers
}

# These two only warn, because a stored sheet must keep giving the same columns.
warn_about_units <- function(cells, name) {
  dressed <- grepl("^[-+]?[0-9][0-9.,]*\\h*(%|(?<=\\h)[^0-9\\h]+)$", cells, perl = TRUE)
  if (mean(dressed) >= 0.5) {
    warn_fit(c(
      "{.val {name}} is read as text: cells such as {.val {cells[dressed][1]}} have a unit.",
      i = "To fit it, leave only the numbers in the cells."
    ), "not_number")
  }
}

warn_about_zeros <- function(cells, name) {
  codes <- grep("^0[0-9]+$", cells, value = TRUE)
  if (length(codes) > 0) {
    warn_fit(c(
      "{.val {name}} is read as numbers, so {.val {codes[1]}} loses its leading zeros.",
      i = "To keep codes as text, start each with an apostrophe, as in '{codes[1]}."
    ), "leading_zero")
  }
}
