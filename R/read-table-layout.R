# Which way the spectra of a table run. An axis is in order, so the numbers usually decide. Where
# both the first column and the header are in order, all further signs must agree, or the user is
# asked. `down` is the axis if the spectra are in columns, and `across` if they are in rows. Each
# function layouts_*() returns those that remain possible, which settles the matter if there is one.

choose_layout <- function(sheet, down, across) {
  layout <- if (is.null(across)) {
    layouts_without_header(sheet, down)
  } else if (is.na(sheet$numbers[across$row, down$column])) {
    layouts_with_corner(sheet, down, across)
  } else {
    layouts_without_corner(sheet, down, across)
  }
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
layouts_without_header <- function(sheet, down) {
  corner <- cell_text(sheet, max(1, down$rows[1] - 1), seq_len(down$column))
  # "Sample" may also stand before the names in the header.
  if (labels_axis(down$label) || is_spectral(down$values) && any(lists_samples(corner))) {
    return("columns")
  }
  if (any(lists_samples(corner))) {
    return(if (!is_regular(down$values)) "rows")
  }
  # R and pandas number the rows of any table.
  row_numbers <- is_counting(down$values) && all(labels_counter(corner))
  if (!row_numbers && is_ordered_beyond_chance(sheet, down)) "columns"
}

# A few values are often in order by chance, and so is a property that samples were sorted by.
is_ordered_beyond_chance <- function(sheet, down) {
  count <- length(down$values)
  leads <- !anyNA(sheet$numbers[down$rows[1], seq_len(down$column)])
  any(
    is_evenly_spaced(down$values), is_regular(down$values) && count >= 10,
    all(mostly_monotone(down$values), leads, count >= min(sheet$counts[down$rows[1]] - 1, 10))
  )
}

# The header has a label or an empty cell over the first column of numbers.
layouts_with_corner <- function(sheet, down, across) {
  corner <- cell_text(sheet, across$row, seq_len(across$columns[1] - 1))
  if (down$column %in% across$columns || is_map_corner(corner)) {
    return("rows")
  }
  if (!mostly_monotone(down$values)) {
    spoiled <- all(labels_axis(down$label), !is_evenly_spaced(across$values))
    return(c("rows", if (spoiled) "columns"))
  }
  by_numbers <- signs_in_numbers(down$values, across$values)
  if (length(by_numbers) == 2 && by_numbers[1] == by_numbers[2]) {
    return(by_numbers[1])
  }
  signs <- unique(c(by_numbers, signs_in_labels(sheet, down, across, corner)))
  unlabeled <- all(length(signs) > 0, !labels_axis(down$label), !lists_samples(corner))
  union(signs, if (unlabeled) rival_layouts(down, across))
}

# With no label to go by, a series of temperatures can look more like an axis than a few bands do,
# or than steps of 1 nm.
rival_layouts <- function(down, across) {
  in_range <- function(values) min(values, na.rm = TRUE) > 150 && max(values, na.rm = TRUE) < 13000
  by_ones <- function(values, other) is_consecutive(values) && length(values) > length(other)
  bands <- down$label != "" && !is_consecutive(across$values) && across$prefix == ""
  c(
    if (in_range(across$values) && (bands || by_ones(across$values, down$values))) "rows",
    if (in_range(down$values) && by_ones(down$values, across$values)) "columns"
  )
}

# The first row has a number over every column of numbers. It is the axis, or the first point of
# each spectrum.
layouts_without_corner <- function(sheet, down, across) {
  first <- cell_text(sheet, across$row + 0:1, 1)
  if (is.na(sheet$numbers[across$row, 1]) && first[1] != first[2]) {
    return("rows")
  }
  if (!mostly_monotone(down$values)) {
    return(if (is_axis_header(sheet, across)) "rows")
  }
  # Values are seldom evenly spaced, and the first step down from a header is out of all scale.
  regular <- c(
    columns = is_regular(down$values),
    rows = all(is_regular(across$values), is_axis_header(sheet, across))
  )
  single <- sheet$counts[across$row] == 2
  labeled <- labels_axis(down$label) && !regular[["rows"]]
  if (single || labeled) "columns" else names(which(regular))
}

# Stage coordinates stand before each spectrum of a map, under "X" and "Y" or under nothing.
is_map_corner <- function(corner) {
  length(corner) > 1 &&
    (all(corner == "") || (label_is(corner[1], "x") && label_is(corner[2], "y")))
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
  row_numbers <- is_counting(down$values) && down$label == ""
  c(
    if (any(lists_samples(corner), text_before, across$unit %in% c("nm", "cm"))) "rows",
    if (labels_axis(down$label)) c("columns", if (may_label_header(down, across)) "rows"),
    if (are_numbered_names(across) && !row_numbers) "columns"
  )
}

# The numbers in "S1" or "10 ppm" belong to names; those in "A450" may be positions.
are_numbered_names <- function(across) {
  !across$unit %in% c("", "nm", "cm") ||
    (!across$prefix %in% neutral_prefixes && max(across$values) <= 150)
}

# "Wavelength" may also stand before the positions in the header, if they make the better axis.
may_label_header <- function(down, across) {
  all(
    is_evenly_spaced(across$values), min(across$values) > 150, !is_consecutive(across$values),
    length(across$values) > length(down$values), !is_spectral(down$values)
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
  axis_like <- is_evenly_spaced(across$values) ||
    (is_regular(across$values) && max(across$values) > 150)
  if (axis_like || anyNA(sheet$numbers[across$row, across$columns]) ||
    any(titles == "" | lists_samples(titles) | labels_axis(titles))) {
    return(FALSE)
  }
  lies_among(across$values, sheet$numbers[setdiff(core, across$row), across$columns])
}
