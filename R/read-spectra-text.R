# Finding the spectra in a sheet of delimited text: where the table is, and which way it runs.

axis_words <- "wave|shift|lambda|freq|mass|m/z|ppm|energy|theta|^(x|wl|wn|axis)$"
sample_words <- "^(samples?[ _.]?)?(ids?|names?|no[.]?|numbers?|code|label)?$"

read_text_spectra <- function(file, options, call) {
  sheet <- read_number_sheet(file, options$sep, options$decimal, options$encoding, call)
  # The rows of the table are those with at least half its usual count of numbers.
  counts <- rowSums(!is.na(sheet$numbers))
  usual <- which.max(tabulate(counts) * seq_len(max(counts, 1)) * (seq_len(max(counts, 1)) > 1))
  sheet$full <- counts >= max(2, usual / 2)
  if (!any(sheet$full)) {
    abort_file(file, "it is not JCAMP-DX, OPUS or SPC, and has no table of numbers.",
      sheet$lines[1],
      call = call
    )
  }
  runs <- rle(sheet$full)
  longest <- which.max(runs$lengths * runs$values)
  core <- sum(runs$lengths[seq_len(longest - 1)]) + seq_len(runs$lengths[longest])
  down <- find_axis_column(sheet, core)
  across <- find_axis_row(sheet, core, usual, forced = identical(options$layout, "rows"))
  layout <- options$layout %||% choose_layout(sheet, down, across, call)
  if (layout == "columns") {
    return(spectra_in_columns(sheet, down, is.null(options$decimal), call))
  }
  if (is.null(across)) {
    abort_file(file, "no header gives the positions on an axis.", sheet$lines[core[1]], call = call)
  }
  spectra_in_rows(sheet, across, call)
}

is_counting <- function(values) {
  values[1] %in% 0:1 && all(diff(values) == 1)
}

is_regular <- function(values) {
  length(values) > 2 && is_monotone(values) && max(abs(diff(values))) <= 3 * min(abs(diff(values)))
}

names_axis <- function(label) {
  grepl(axis_words, label, ignore.case = TRUE, perl = TRUE) || !is.na(find_unit(label, x_units))
}

# list(column, rows, values, label), were the spectra in columns.
find_axis_column <- function(sheet, core) {
  numeric <- which(colMeans(!is.na(sheet$numbers[core, , drop = FALSE])) >= 0.5)
  at <- function(column) {
    rows <- core[cumsum(!is.na(sheet$numbers[core, column])) > 0]
    rows <- rows[rev(cumsum(rev(!is.na(sheet$numbers[rows, column])))) > 0]
    label <- if (rows[1] > 1) cell_text(sheet, rows[1] - 1, column) else ""
    list(column = column, rows = rows, values = sheet$numbers[rows, column], label = label)
  }
  first <- at(c(numeric, which(!is.na(sheet$numbers[core[1], ])))[1])
  # R and pandas put row numbers before the axis.
  if (length(numeric) > 2 && isTRUE(is_counting(first$values)) && !names_axis(first$label)) {
    second <- at(numeric[2])
    if (is_regular(second$values) || names_axis(second$label)) {
      return(second)
    }
  }
  first
}

# list(row, columns, values, prefix, unit), were the spectra in rows; NULL if no header can be.
find_axis_row <- function(sheet, core, usual, forced) {
  first <- which(sheet$full)[1]
  rows <- setdiff(c(first - 1, first, core[1] - 1, core[1]), c(0, nrow(sheet$cells)))
  for (row in rows) {
    axis <- axis_in_row(sheet, row)
    if (all(length(axis$columns) >= max(2, usual / 2), forced | is_monotone(axis$values))) {
      return(axis)
    }
    # Under a header of names come data, even if they happen to be in order.
    if (!forced && is_header(sheet, row)) {
      return(NULL)
    }
  }
  NULL
}

is_header <- function(sheet, row) {
  columns <- which(!is.na(sheet$numbers[row + 1, ]))
  !sheet$full[row] && sheet$full[row + 1] && all(cell_text(sheet, row, columns[-1]) != "")
}

axis_in_row <- function(sheet, row) {
  columns <- which(!is.na(sheet$numbers[row, ]))
  axis <- list(values = sheet$numbers[row, columns], prefix = "", unit = "")
  if (length(columns) < 2) {
    labels <- cell_text(sheet, row, seq_len(ncol(sheet$cells)))
    columns <- which(on_common_axis(labels) & grepl("[0-9]", labels))
    axis <- if (length(columns) > 1) read_axis(labels[columns])
  }
  if (!is.null(axis)) c(axis, list(row = row, columns = columns))
}

choose_layout <- function(sheet, down, across, call) {
  corner <- cell_text(sheet, across$row %||% max(1, down$rows[1] - 1), 1)
  lists_samples <- corner != "" && grepl(sample_words, corner, ignore.case = TRUE)
  headless <- is.null(across) || !is.na(sheet$numbers[across$row, down$column])
  pair <- sum(!is.na(sheet$numbers[down$rows[1], ])) == 2 && down$column == 1
  # Each line is evidence for one layout. The first that holds decides.
  evidence <- c(
    rows = lists_samples && !names_axis(down$label),
    columns = pair && headless,
    rows = !is.null(across) && (length(down$values) < 2 || !is_monotone(down$values)),
    columns = names_axis(down$label),
    columns = is.null(across) && is_monotone(stats::na.omit(down$values)),
    if (!is.null(across)) weigh_two_axes(down$values, across, headless),
    rows = !headless && down$column %in% across$columns
  )
  if (any(evidence)) {
    return(names(which(evidence))[1])
  }
  abort_file(
    sheet$file,
    if (is.null(across)) {
      "neither the header nor the first column is an axis that rises or falls."
    } else {
      "both the first row and the first column could be the axis."
    },
    sheet$lines[across$row %||% down$rows[1]],
    "Give {.code layout = \"rows\"} if each row is a spectrum, or {.code layout = \"columns\"}.",
    call
  )
}

# Both are in order. Samples are counted or have a prefix. Values are seldom evenly spaced, and
# neither are long lists of sample numbers.
weigh_two_axes <- function(down, across, headless) {
  regular <- c(is_regular(down), is_regular(across$values))
  c(
    columns = !across$prefix %in% neutral_prefixes,
    columns = is_counting(across$values) && !isTRUE(is_counting(down)),
    rows = isTRUE(is_counting(down)) && !is_counting(across$values),
    rows = across$unit %in% c("nm", "cm"),
    columns = regular[1] && !regular[2] && (headless || length(down) >= 20),
    rows = regular[2] && !regular[1] && (headless || length(across$values) >= 20)
  )
}
