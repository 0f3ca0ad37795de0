# Which way the spectra of a table run. An axis is in order, so the numbers usually decide. Where
# both the first column and the header are in order, all further signs must agree, or the user is
# asked.

choose_layout <- function(sheet, down, across) {
  layout <- if (is.null(across)) layout_without_header(sheet, down) else layout_of(sheet, down, across)
  if (length(layout) == 1) {
    return(layout)
  }
  abort_sheet(
    sheet, across$row %||% down$rows[1],
    "it is unclear whether the axis is the first row, the first column or neither.",
    "Give {.code layout = \"rows\"} if each row is a spectrum, {.code layout = \"columns\"} if each
     column is, or {.code layout = \"long\"} if each row is one point of one of them.",
    class = "layout"
  )
}

# No row can be the axis. "rows" then leads to the error that the table has none.
layout_without_header <- function(sheet, down) {
  if (labels_axis(down$label)) {
    return("columns")
  }
  corner <- cell_text(sheet, max(1, down$rows[1] - 1), seq_len(down$column))
  # R and pandas number the rows of any table.
  if (is_counting(down$values) && all(labels_counter(corner))) {
    return(NULL)
  }
  if (any(lists_samples(corner))) {
    # "Sample" may also stand before the names in the header.
    return(if (is_spectral(down$values)) "columns" else if (!is_regular(down$values)) "rows")
  }
  # A few values are often in order by chance.
  long <- length(down$values) >= min(sheet$counts[down$rows[1]] - 1, 10)
  first <- all(!is.na(sheet$numbers[down$rows[1], seq_len(down$column)]))
  convincing <- is_evenly_spaced(down$values) || (is_regular(down$values) && length(down$values) >= 10)
  if (convincing || (mostly_monotone(down$values) && long && first)) "columns"
}

# The layouts that the table allows; the choice is open unless there is just one.
layout_of <- function(sheet, down, across) {
  if (!is.na(sheet$numbers[across$row, down$column])) {
    return(layout_without_corner(sheet, down, across))
  }
  corner <- cell_text(sheet, across$row, seq_len(across$columns[1] - 1))
  if (down$column %in% across$columns || is_map_corner(corner)) {
    return("rows")
  }
  if (!mostly_monotone(down$values)) {
    return(c("rows", if (labels_axis(down$label) && !is_evenly_spaced(across$values)) "columns"))
  }
  by_numbers <- signs_in_numbers(down$values, across$values)
  if (length(by_numbers) == 2 && by_numbers[1] == by_numbers[2]) {
    return(by_numbers[1])
  }
  unique(c(by_numbers, signs_in_labels(sheet, down, across, corner)))
}

# The first row is all numbers: the axis over unnamed spectra, or the first point of each.
layout_without_corner <- function(sheet, down, across) {
  first <- cell_text(sheet, across$row + 0:1, 1)
  titled <- is.na(sheet$numbers[across$row, 1]) && first[1] != first[2]
  if (titled || !mostly_monotone(down$values)) {
    return(if (titled || is_axis_header(sheet, across)) "rows")
  }
  if (sheet$counts[across$row] == 2) {
    return("columns")
  }
  # Values are seldom evenly spaced, and the first step down from a header is out of all scale.
  regular <- c(columns = is_regular(down$values), rows = is_regular(across$values))
  if (labels_axis(down$label) && !regular[["rows"]]) "columns" else names(which(regular))
}

# Stage coordinates stand before each spectrum of a map, under "X" and "Y" or under nothing.
is_map_corner <- function(corner) {
  length(corner) > 1 && (all(corner == "") || (label_is(corner[1], "x") && label_is(corner[2], "y")))
}

signs_in_numbers <- function(down, across) {
  # Samples are counted. So are pixels, but then the other side is short and no axis.
  counts_samples <- function(counter, other) {
    is_counting(counter) && !is_counting(other) && (max(other, na.rm = TRUE) > 150 ||
      length(other) > length(counter))
  }
  c(
    if (counts_samples(down, across)) "rows",
    if (counts_samples(across, down)) "columns",
    if (is_spectral(across)) "rows",
    if (is_spectral(down)) "columns"
  )
}

signs_in_labels <- function(sheet, down, across, corner) {
  rows <- down$rows[even_positions(length(down$rows), 25)]
  text_before <- is.na(sheet$numbers[rows, seq_len(down$column - 1)])
  # The numbers in "S1" or "10 ppm" belong to names; those in "A450" may be positions.
  named <- !across$unit %in% c("", "nm", "cm") ||
    (!across$prefix %in% neutral_prefixes && max(across$values) <= 150)
  named <- named && !(is_counting(down$values) && down$label == "")
  # "Wavelength" may also stand before the positions in the header.
  outranked <- is_evenly_spaced(across$values) && min(across$values) > 150 && !is_spectral(down$values) &&
    length(across$values) > length(down$values) && !is_consecutive(across$values)
  c(
    if (any(lists_samples(corner), text_before, across$unit %in% c("nm", "cm"))) "rows",
    if (labels_axis(down$label)) c("columns", if (outranked) "rows"),
    if (named) "columns"
  )
}

# Without a header, the first spectrum must not pass for the axis.
check_header <- function(sheet, across, core, forced) {
  if (!is.null(across)) {
    if (!may_be_spectrum(sheet, across, core) || (forced && mostly_monotone(across$values))) {
      return()
    }
  }
  abort_sheet(
    sheet, across$row %||% core[1], "no header gives the positions on an axis.",
    paste(
      "Add a header of positions above the spectra.",
      if (!forced) "If there is one, or the axis is a column, give the {.arg layout}."
    ),
    class = c("no_spectra", "layout")
  )
}

# Whether the row has no title, and values that are like those below it and unlike an axis.
may_be_spectrum <- function(sheet, across, core) {
  titles <- cell_text(sheet, across$row, seq_len(across$columns[1] - 1))
  axis_like <- is_evenly_spaced(across$values) || (is_regular(across$values) && max(across$values) > 150)
  if (axis_like || anyNA(sheet$numbers[across$row, across$columns]) ||
    any(titles == "" | lists_samples(titles) | labels_axis(titles))) {
    return(FALSE)
  }
  below <- sheet$numbers[setdiff(core, across$row), across$columns]
  ends <- c(min(below, Inf, na.rm = TRUE), max(below, -Inf, na.rm = TRUE))
  all(across$values >= ends[1] - diff(ends) & across$values <= ends[2] + diff(ends))
}

# Two detectors may overlap, and a fault further on deserves an error of its own.
mostly_monotone <- function(values) {
  steps <- sign(diff(values[!is.na(values)]))
  length(steps) > 0 && abs(sum(steps)) >= 0.85 * length(steps)
}

# In order, with steps that differ by no more than the factor `spread`.
is_regular <- function(values, spread = 3) {
  length(values) > 2 && is_monotone(values) &&
    max(abs(diff(values))) <= spread * min(abs(diff(values)))
}

is_evenly_spaced <- function(values) {
  is_regular(values, 1.05)
}

is_consecutive <- function(values) {
  length(values) > 1 && isTRUE(all(diff(values) == 1)) && values[1] == round(values[1])
}

is_counting <- function(values) {
  is_consecutive(values) && values[1] %in% 0:1
}

# Many positions in the range of wavelengths and wavenumbers, nearly all at regular steps. Sample
# numbers are consecutive or irregular, and times and amounts start at 0.
is_spectral <- function(values) {
  values <- values[!is.na(values)]
  if (length(values) < 20 || max(values) <= 150 || values[1] == 0 || is_consecutive(values)) {
    return(FALSE)
  }
  steps <- diff(values) / stats::median(diff(values))
  fractional <- any(values != round(values))
  isTRUE(mean(if (fractional) steps > 0.4 & steps < 2.5 else steps == 1) >= 0.9)
}
