# From a sheet to spectra: where its table is, and where an axis could be in it.

# A list of blocks. `known` is what a vendor's format says about a table that does not say it
# itself: its `layout`, and the `labels` of its columns.
table_spectra <- function(sheet, options, known = list()) {
  sheet <- with_axis_labels(sheet)
  core <- find_table_core(sheet)
  layout <- options$layout %||% known$layout
  down <- find_axis_column(sheet, core)
  across <- find_axis_row(sheet, core, forced = identical(layout, "rows"))
  long <- if (identical(layout, "long") || (is.null(layout) && !is_axis_header(sheet, across))) {
    find_long_table(sheet, core, down, forced = !is.null(layout))
  }
  if (!is.null(long)) {
    return(spectra_in_long_table(sheet, long))
  }
  # A long table of one spectrum is a table of columns.
  if ((layout %||% choose_layout(sheet, down, across)) != "rows") {
    return(spectra_in_columns(sheet, down, options, known$labels))
  }
  check_header(sheet, across, core, forced = !is.null(layout))
  list(spectra_in_rows(sheet, across))
}

# The sheet with the numbers of positions such as "900 nm" or X900: in the first column, or in one
# of the next where a long table repeats them.
with_axis_labels <- function(sheet) {
  for (j in seq_len(min(3, ncol(sheet$numbers)))) {
    rows <- which(is.na(sheet$numbers[, j]))
    if (length(rows) >= max(3, nrow(sheet$numbers) / 2)) {
      if (j == 1) check_grouped_axis(sheet, rows)
      positions <- positions_in_labels(cell_text(sheet, rows, j))
      if (mean(!is.na(positions)) >= 0.5 && (j == 1 || anyDuplicated(positions, NA))) {
        sheet$numbers <- sheet$numbers[, , drop = FALSE]
        sheet$numbers[rows, j] <- positions
        sheet$counts[rows] <- sheet$counts[rows] + !is.na(positions)
      }
    }
  }
  sheet
}

# Taken for names, the positions "1.100", "1.102" would leave a spectrum to pass for the axis.
check_grouped_axis <- function(sheet, rows) {
  rows <- utils::head(rows[sheet$counts[rows] > 0], 20)
  cells <- cell_text(sheet, rows, 1)
  positions <- cells_to_numbers(cells, list(decimal = sheet$decimal, grouped = TRUE))
  if (sum(!is.na(positions)) >= 5 && is_regular(positions[!is.na(positions)])) {
    first <- which(!is.na(positions))[1]
    abort_ambiguous_mark(sheet, rows[first], cells[first])
  }
}

# NA for each label that is not on a regular axis.
positions_in_labels <- function(labels) {
  distinct <- unique(labels)
  distinct <- distinct[on_common_axis(distinct)]
  axis <- if (length(distinct) > 2) parse_axis(distinct)
  named <- isTRUE(axis$prefix %in% neutral_prefixes) &&
    (axis$unit %in% c("nm", "cm") || (axis$unit == "" && min(axis$values) > 150))
  if (named && is_regular(axis$values)) axis$values[match(labels, distinct)] else NA
}

# The count of numbers in most rows of the table, where wide rows weigh more than short titles.
usual_count <- function(sheet) {
  rows <- tabulate(sheet$counts, max(sheet$counts, 2))
  which.max(rows * c(0, seq_along(rows)[-1]))
}

is_full_row <- function(sheet) {
  sheet$counts >= max(2, usual_count(sheet) / 2)
}

# The longest run of rows that have at least half the usual count of numbers, or else gaps.
find_table_core <- function(sheet) {
  full <- is_full_row(sheet)
  if (!any(full) || length(full) == 1) {
    check_middle_line(sheet)
    abort_sheet(sheet, 1, "it has no table of numbers, and is in no other format that is known.",
      if (is.null(sheet$tab)) "If it is a table, give its {.arg sep} or its {.arg encoding}.",
      class = "no_spectra"
    )
  }
  columns <- which(!is.na(sheet$numbers[match(usual_count(sheet), sheet$counts), ]))
  between <- setdiff(min(which(full)):max(which(full)), which(full | sheet$counts == 0))
  rows <- rep(between, each = length(columns))
  worded <- is.na(numbers_at(sheet, rows, rep_len(columns, length(rows)))) &
    !is_missing_cell(cell_text(sheet, rows, columns))
  runs <- rle(replace(full, setdiff(between, rows[worded]), TRUE))
  longest <- which.max(runs$lengths * runs$values)
  sum(runs$lengths[seq_len(longest - 1)]) + seq_len(runs$lengths[longest])
}

# Beside an axis, values such as "45%" are the reason that no table is found.
check_middle_line <- function(sheet) {
  row <- ceiling(length(sheet$lines) / 2)
  cells <- row_text(sheet, row)
  nearly <- grepl("^[-+]?[0-9][0-9.,]* ?%?$", cells) & is.na(sheet$numbers[row, ])
  if (is.null(sheet$tab) && row > 1 && any(nearly)) abort_not_number(sheet, row, cells[nearly][1])
}

# The columns that are mostly numbers, judged by a sample of the `rows`.
columns_of_numbers <- function(sheet, rows) {
  shown <- sheet$numbers[rows[even_positions(length(rows), 25)], , drop = FALSE]
  which(colMeans(!is.na(shown)) >= 0.5)
}

# list(column, rows, values, label) of a column within the core.
column_in_core <- function(column, sheet, core) {
  filled <- core[!is.na(sheet$numbers[core, column])]
  rows <- min(filled):max(filled)
  above <- cell_text(sheet, setdiff(rows[1] - 1:2, -1:0), column)
  # A row of units or of reference values may stand between the header and the numbers.
  label <- c(above[labels_axis(above)], above, "")[1]
  list(column = column, rows = rows, values = sheet$numbers[rows, column], label = label)
}

# Where the axis is if the spectra are in columns: the first column that varies. Labels move it only
# past row numbers, or to another column that is in order too.
find_axis_column <- function(sheet, core) {
  numeric <- union(columns_of_numbers(sheet, core), which(!is.na(sheet$numbers[core[1], ]))[1])
  found <- lapply(union(utils::head(numeric, 5), max(numeric)), column_in_core, sheet, core)
  varying <- Filter(function(one) length(one$rows) < 3 || length(unique(one$values)) > 1, found)
  found <- if (length(varying) > 0 && length(found) > 2) varying else found
  first <- found[[1]]
  labels <- vapply(found, `[[`, "", "label")
  ordered <- vapply(found, function(one) mostly_monotone(one$values), NA)
  named <- labels_axis(labels) & ordered & seq_along(found) > 1
  if (is_counting(first$values) && length(numeric) > 2) {
    return(past_row_numbers(found, named, ordered))
  }
  doubted <- !labels_axis(labels[1]) && (!ordered[1] || !is.na(find_unit(labels[1], y_units)))
  if (doubted && any(named)) found[[which(named)[1]]] else first
}

# R, pandas and detectors count the rows before they give the axis.
past_row_numbers <- function(found, named, ordered) {
  labels <- vapply(found, `[[`, "", "label")
  if (any(named)) {
    # Of a Raman spectrometer's several axes, the shift is the one that compares samples.
    return(found[[c(which(named & grepl("shift", labels, ignore.case = TRUE)), which(named))[1]]])
  }
  second <- found[[min(2, length(found))]]
  many <- length(second$values) >= 10
  likely <- isTRUE(ordered[2]) &&
    (is_regular(second$values) || many && max(second$values, na.rm = TRUE) > 150)
  even <- many && is_evenly_spaced(second$values) && !labels_axis(labels[1])
  if (even || likely && labels_counter(labels[1])) second else found[[1]]
}

# Where the axis is if the spectra are in rows; NULL if no header can be one.
find_axis_row <- function(sheet, core, forced) {
  full <- is_full_row(sheet)
  first <- which(full)[1]
  for (row in setdiff(c(first - 1, first, core[1] - 1, core[1]), c(0, length(full)))) {
    axis <- positions_in_row(sheet, row)
    worded <- all(!full[row], full[row + 1])
    if (is_above_header(sheet, row, axis, worded, core)) next
    if (spans_table(sheet, axis) && any(forced, mostly_monotone(axis$values))) {
      return(axis)
    }
    # Under a header of names come data, even if they happen to be in order.
    if (all(!forced, worded) && is_header(sheet, row)) {
      return(NULL)
    }
  }
  NULL
}

# A few bands may stand beside more columns of properties, if every column has a label.
spans_table <- function(sheet, axis) {
  count <- length(axis$columns)
  count >= max(2, usual_count(sheet) / 2) || (count >= 3 && all(row_text(sheet, axis$row) != ""))
}

# A few numbers above a row of words are a title, and a row may only name or count the bands whose
# positions are in the next.
is_above_header <- function(sheet, row, axis, worded, core) {
  title <- all(length(axis$columns) <= 4, sheet$counts[row + 1] == 0, row < core[1])
  names_bands <- worded && is.na(sheet$numbers[row + 1, 1]) &&
    (is.null(axis) || is_counting(axis$values))
  title || (names_bands && is_spectral(sheet$numbers[row + 1, ]))
}

# The first row of a long table may be in order by chance, but the next repeats a part of it.
is_axis_header <- function(sheet, across) {
  !is.null(across) && (length(across$columns) > 4 ||
    !any(row_text(sheet, across$row) == row_text(sheet, across$row + 1)))
}

# A row of numbers that starts with an empty cell is a header itself.
is_header <- function(sheet, row) {
  labels <- cell_text(sheet, row, which(!is.na(sheet$numbers[row + 1, ]))[-1])
  all(labels != "", cell_text(sheet, row + 1, 1) != "")
}

# list(values, prefix, unit, row, columns, unsure), or NULL: the cells of a row that are numbers,
# or else labels such as "900 nm". Those that are `unsure` may have either decimal mark.
positions_in_row <- function(sheet, row) {
  values <- sheet$numbers[row, ]
  words <- which(is.na(values))
  labels <- cell_text(sheet, row, words)
  # write.csv2() leaves decimal points in the header. "1.100" alone could be either number.
  mark <- setdiff(c(".", ","), sheet$decimal)
  other <- cells_to_numbers(labels, list(decimal = mark, grouped = FALSE))
  unsure <- labels[!is.na(other)]
  if (!all(grepl(number_pattern(sheet$decimal, TRUE), unsure, perl = TRUE))) {
    values[words] <- other
    unsure <- character()
  }
  columns <- which(!is.na(values))
  axis <- list(values = values[columns], prefix = "", unit = "")
  if (length(columns) < max(2, length(words) / 2)) {
    labeled <- on_common_axis(labels)
    if (sum(labeled) > max(1, length(columns))) {
      columns <- words[labeled]
      axis <- parse_axis(labels[labeled])
    }
  }
  if (!is.null(axis) && length(columns) > 1) {
    c(axis, list(row = row, columns = columns, unsure = unsure))
  }
}
