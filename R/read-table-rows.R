# A table whose header is the axis, and whose rows are the spectra.

spectra_in_rows <- function(sheet, across) {
  header <- across$row
  if (length(across$unsure) > 0) {
    abort_ambiguous_mark(sheet, header, across$unsure[1])
  }
  across <- without_numbered_properties(sheet, across)
  check_positions(sheet, across$values, header)
  check_axis_ends(sheet, across)
  # write.table(quote = FALSE) has no name for the column of row names.
  width <- sheet$widths[header + 1]
  shift <- width == sheet$widths[header] + 1 && across$columns[1] == 1 &&
    width <= ncol(sheet$numbers) && cell_text(sheet, header + 1, width) != ""
  columns <- across$columns + shift
  others <- setdiff(seq_len(ncol(sheet$numbers)), columns)
  labels <- c(if (shift) "", cell_text(sheet, header, others))[seq_along(others)]
  rows <- spectrum_rows(sheet, across, columns, others)
  if (columns[1] > 1) check_second_header(sheet, rows, header, columns)
  values <- table_values(sheet, rows, columns)
  if (ends_with_total(sheet, cell_text(sheet, max(rows), others), across$values, values)) {
    rows <- rows[-length(rows)]
    values <- values[seq_along(rows), , drop = FALSE]
  }
  unknown <- !others %in% (across$properties + shift)
  check_unplaced_columns(sheet, rows, others[unknown], labels[unknown], columns)
  # Over numbers, "Thickness (nm)" is no unit of the axis.
  corner <- labels[labels_axis(labels) | (others == 1 & anyNA(sheet$numbers[rows, 1]))]
  # A remark in the corner may state both units, as in "axis: nm / data: absorbance".
  remark <- grep(":", corner, value = TRUE)
  new_spectra_block(across$values, values, c(
    describing_columns(sheet, rows, others, labels, header),
    text_units(sheet, header, c(cell_text(sheet, header, across$columns[1]), corner), remark)
  ))
}

# A header such as 2023, far from the end of a regular axis, names a property. Over values like
# those of the spectra it may also be a lone band, and stays.
without_numbered_properties <- function(sheet, across) {
  far <- far_from_axis(across$values)
  if (length(far) == 0) {
    return(across)
  }
  below <- sheet$numbers[-seq_len(across$row), across$columns, drop = FALSE]
  like <- vapply(far, function(j) !isFALSE(lies_among(below[, j], below[, -far])), NA)
  note_file(sheet$file, "far", warn = TRUE, paste0(
    "the ", listing("header", cell_text(sheet, across$row, across$columns[far])),
    ", far from the other positions, ", if (all(like)) "stayed on" else "had to be taken off",
    " the axis. Start the name of a property with a letter"
  ))
  if (all(like)) {
    return(across)
  }
  across$properties <- across$columns[far]
  replace(across, c("values", "columns"), list(across$values[-far], across$columns[-far]))
}

# The rows under the header, less a footer, a row of units, and copies of the header.
spectrum_rows <- function(sheet, across, columns, others) {
  header <- across$row
  counts <- sheet$counts - rowSums(!is.na(sheet$numbers[, others, drop = FALSE]))
  rows <- seq(header + 1, length(counts))
  # A footer has no numbers under the axis, or one with a label, such as "Rows: 21".
  lone <- rows[counts[rows] == 1]
  labels <- tolower(cell_text(sheet, lone, 1))
  footers <- lone[grepl("\\b(total|sum|summe|count|rows|samples|spectra)\\b|:$", labels)]
  last <- max(header + 1, setdiff(rows[counts[rows] > 0], footers))
  # A spectrum may be all gaps, or have a word such as "ERR" for every value.
  ends <- lapply(range(columns), cell_text, sheet = sheet, rows = rows[rows > last])
  failed <- is_failed_number(ends[[2]]) | (ends[[2]] != "" & ends[[2]] == ends[[1]])
  last <- last + sum(cumprod(failed))
  described <- sheet$counts[rows] > counts[rows] & sheet$widths[rows] >= max(columns)
  note_unread_rows(sheet, rows[rows > last & described])
  rows <- rows[rows <= last]
  alike <- rows[counts[rows] == 0 | sheet$numbers[rows, columns[1]] %in% across$values[1]]
  idle <- Filter(function(row) {
    cells <- row_text(sheet, row)
    units <- row == header + 1 && counts[row] == 0 && is_unit_row(cells[columns], cells[others])
    copy <- identical(cells, row_text(sheet, header)) && any(cells[others] != "")
    units || copy || is_comment(cells)
  }, alike)
  if (length(idle) < length(rows)) setdiff(rows, idle) else rows
}

# Beside the name of a sample, a word that is no known unit stands for values that failed.
is_unit_row <- function(cells, beside) {
  unnamed <- length(beside) == 0 || is_unit_corner(beside[1])
  all(cells == cells[1], cells != "", !is_failed_number(cells[1])) &&
    (unnamed || labels_values(cells[1]) || labels_axis(cells[1]))
}

# Tables that were pasted one under another may have different axes.
check_second_header <- function(sheet, rows, header, columns) {
  corner <- cell_text(sheet, header, 1)
  for (row in rows[cell_text(sheet, rows, 1) == corner]) {
    values <- sheet$numbers[row, columns]
    if (is_regular(values) && (corner != "" || is_spectral(values))) {
      abort_sheet(
        sheet, row, "a second header has other positions than the first.",
        "Save each table in a file of its own."
      )
    }
  }
}

is_comment <- function(cells) {
  (cells[1] == "#" || startsWith(cells[1], "# ")) && !any(grepl("^[-+0-9]", cells[-1]))
}

# A mistyped label at either end, such as "about 1100" or "11OO", would pass for a property.
check_axis_ends <- function(sheet, across) {
  last <- length(across$values)
  ends <- across$values[c(1, last)]
  steps <- ends - across$values[c(2, last - 1)]
  beside <- across$columns[c(1, last)] + c(-1, 1)
  for (end in which(beside %in% seq_len(ncol(sheet$numbers)))) {
    label <- cell_text(sheet, across$row, beside[end])
    if (!grepl("[0-9]", label)) next
    expected <- ends[end] + steps[end]
    near <- abs(numbers_in_label(label) - expected) <= abs(steps[end]) / 2
    alike <- grepl("^[0-9]", label) && utils::adist(label, axis_names_cpp(expected)) <= 2
    if (any(near, alike)) {
      abort_sheet(
        sheet, across$row, "{.val {shorten(label)}} seems to be the position {expected}, mistyped.",
        "Write it like the other positions, or rename the column."
      )
    }
  }
}

# Numbers among or after the spectra, under no label, mean that the header lost a position.
check_unplaced_columns <- function(sheet, rows, others, labels, columns) {
  leading <- others == 1 | (others <= 3 & others < min(columns) & cumprod(labels == "") == 1)
  unplaced <- others[(!leading & !grepl("[\\p{L}%#]", labels, perl = TRUE)) |
    is_failed_number(labels) | (others > min(columns) & others < max(columns))]
  filled <- which(!is.na(sheet$numbers[rows, unplaced, drop = FALSE]), arr.ind = TRUE)
  if (nrow(filled) > 0) {
    first <- filled[which.min(filled[, 1]), ]
    abort_sheet(
      sheet, rows[first[1]],
      "column {sheet$margin + unplaced[first[2]]} has a number, but the header has no position for
       it."
    )
  }
}
