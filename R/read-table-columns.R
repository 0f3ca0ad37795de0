# A table whose axis runs down a column, and whose other columns are spectra or their channels.

# `labels` take the place of the header, if a vendor's format fixes them.
spectra_in_columns <- function(sheet, down, options, labels = NULL) {
  rows <- rows_along_axis(sheet, down)
  columns <- spectrum_columns(sheet, rows, down)
  headers <- header_rows(sheet, rows[1], c(down$column, columns))
  header <- if (is.null(labels)) lapply(headers, row_text, sheet = sheet) else list(labels)
  if (is_paired(sheet, rows, down$column, columns, header)) {
    return(spectra_in_pairs(sheet, rows, c(down$column, columns), headers))
  }
  y <- table_values(sheet, rows, columns, transpose = TRUE)
  x <- table_values(sheet, rows, down$column)[, 1]
  if (is.null(options$decimal)) {
    check_split_decimals(sheet, rows, x, y)
  }
  check_positions(sheet, x, rows)
  # Split at its spaces, a header such as "Raman Shift Intensity" fits no column, but has the unit.
  loose <- if (length(header) == 0 && sheet$sep == " " && rows[1] > 1) row_text(sheet, rows[1] - 1)
  x_labels <- c(vapply(header, `[`, "", down$column), cell_text(sheet, rows[1], down$column))
  block <- new_spectra_block(x, y, text_units(sheet, rows[1], c(x_labels, paste(loose, collapse = " "))))
  header <- lapply(header, `[`, columns)
  blocks <- split_channels(block, header, sheet, rows[1] - 1)
  plain <- length(blocks) == 1 && nrow(blocks[[1]]$y) == length(columns)
  if (plain && down$column == 1 && identical(columns, seq_along(columns) + 1L)) {
    blocks[[1]]$origin <- table_origin(sheet, rows, headers)
  }
  blocks
}

# The longest run of numbers, and the rows beside it that carry on along the axis. Numbers in a
# title or footer do not; any that come close mean that a bad line has cut the table in two.
rows_along_axis <- function(sheet, down) {
  x <- sheet$numbers[, down$column]
  ends <- range(down$values, na.rm = TRUE)
  reach <- 3 * max(abs(diff(down$values)), 0, na.rm = TRUE)
  near <- x >= ends[1] - reach & x <= ends[2] + reach
  beyond <- near & (x < ends[1] | x > ends[2])
  # The rows with a number for x on either side, as far as they go on without a break.
  run <- cumsum(is.na(x))
  beside <- which(!is.na(x) & run %in% run[range(down$rows)])
  # Above, a lone number may be a count of the points. Below, it is a line that was cut short.
  rows <- seq(min(down$rows, if (any(beyond[beside[beside < down$rows[1]]])) beside), max(beside))
  rows <- sort(c(rows, spoiled_rows(sheet, rows, down$column)))
  apart <- setdiff(which(is_full_row(sheet) & !is.na(x)), rows)
  if (length(apart) > 3 || any(near[apart])) {
    rows <- seq(min(rows, apart), max(rows, apart))
  }
  without_idle_rows(sheet, rows)
}

# Less comments, and copies of the header such as pages or joined files leave.
without_idle_rows <- function(sheet, rows) {
  header <- lapply(setdiff(rows[1] - 1:2, -1:0), row_text, sheet = sheet)
  setdiff(rows, Filter(function(row) {
    cells <- row_text(sheet, row)
    is_comment(cells) || any(vapply(header, identical, NA, cells))
  }, rows[sheet$counts[rows] == 0]))
}

# The rows just above and below the table that are data with a bad x, and no header or footer.
spoiled_rows <- function(sheet, rows, axis) {
  beside <- intersect(range(rows) + c(-1, 1), which(sheet$counts > 0))
  Filter(function(row) {
    label <- cell_text(sheet, row, axis)
    if (label == "") {
      # Pixels at the edge of a detector are counted, but may have no position.
      pixel <- axis > 1 && !is.na(sheet$numbers[row, 1])
      return(!pixel && (row > rows[1] || (row > 1 && labels_axis(cell_text(sheet, row - 1, axis)))))
    }
    digits <- nchar(gsub("\\P{Nd}", "", label, perl = TRUE))
    mangled <- digits > 0 && nchar(label) - digits <= 3 && is.na(sheet$numbers[row, axis])
    (mangled || is_failed_number(label)) && !labels_axis(label)
  }, beside)
}

# All columns but the axis, row numbers, remarks, and blank ones without a name.
spectrum_columns <- function(sheet, rows, down) {
  columns <- seq_len(ncol(sheet$numbers))
  kept <- columns %in% columns_of_numbers(sheet, rows)
  named <- rows[1] > 1 & row_text(sheet, max(1, rows[1] - 1)) != ""
  named <- named & all(named[kept & columns > down$column])
  for (j in which(!kept)) {
    cells <- cell_text(sheet, rows, j)
    empty <- all(named[j], j > down$column, sheet$widths[rows] >= j, is_missing_cell(cells))
    # Numbers with a unit or another decimal mark are for an error to point out.
    dressed <- all(grepl("^[-+<>]?[0-9][0-9.,]* ?\\S{0,3}$", cells[cells != ""])) &&
      length(unique(cells)) > 2
    kept[j] <- empty || dressed || any(!is.na(sheet$numbers[rows, j]), startsWith(cells, "#DIV"))
  }
  for (j in which(kept & columns < down$column)) {
    values <- sheet$numbers[rows, j]
    kept[j] <- !is_consecutive(values) && (length(unique(values)) > 1 || sum(kept) == 2)
  }
  kept[down$column] <- FALSE
  if (!any(kept)) {
    abort_sheet(sheet, rows[1], "it has an axis, but no values beside it.", class = "no_spectra")
  }
  which(kept)
}

# The one or two rows above `top` that have a label for each of the `columns`. The row that names
# the axis comes first; the other may hold units or reference values.
header_rows <- function(sheet, top, columns) {
  # Rows of pixels without a position may stand between.
  while (columns[1] > 1 && top > 1 && !is.na(sheet$numbers[top - 1, 1])) top <- top - 1
  above <- setdiff(top - 1:2, -1:0)
  headers <- Filter(function(row) {
    filled <- mean(cell_text(sheet, row, columns[-1]) != "")
    fits <- sheet$sep != " " || sheet$widths[row] == sheet$widths[top]
    fits && (filled == 1 || (filled >= 0.5 && row == top - 1 && sheet$widths[row] >= max(columns)))
  }, above)
  headers[order(!labels_axis(cell_text(sheet, headers, columns[1])))]
}

# "400,5,0,12" may be two numbers with decimal commas.
check_split_decimals <- function(sheet, rows, x, y) {
  if (sheet$sep != "," || !nrow(y) %in% 2:3 || !isTRUE(all(x == round(x), y == round(y)))) {
    return()
  }
  named <- rows[1] > 1 && sheet$widths[rows[1] - 1] == nrow(y) + 1
  padded <- any(grepl("^0[0-9]", sheet$cells[rows[rows <= nrow(sheet$cells)], ]))
  if (!named && (padded || all(y[nrow(y) - 1, ] == 0))) {
    abort_sheet(
      sheet, rows[1], "its commas may separate both cells and decimals.",
      "Export it with another separator, or give {.code decimal = \".\"} for whole numbers."
    )
  }
}

# Some instruments repeat the axis before each spectrum.
is_paired <- function(sheet, rows, axis, columns, header) {
  if (length(columns) < 3 || length(columns) %% 2 == 0) {
    return(FALSE)
  }
  x <- sheet$numbers[rows, axis]
  all(vapply(columns[seq(2, length(columns), 2)], function(j) {
    again <- sheet$numbers[rows, j]
    named <- vapply(header, function(labels) labels[j] == labels[axis] && labels_axis(labels[j]), NA)
    close <- isTRUE(all(abs(again - x) <= 0.02 * diff(range(x, na.rm = TRUE))))
    mostly_monotone(again) && (close || any(named))
  }, NA))
}

# A block for each pair of `columns`. Their axes may differ, and so may their lengths.
spectra_in_pairs <- function(sheet, rows, columns, headers) {
  axes <- columns[c(TRUE, FALSE)]
  values <- columns[c(FALSE, TRUE)]
  goes_on <- rowSums(!is.na(sheet$numbers[, axes, drop = FALSE])) > 0 & sheet$counts > 1
  rows <- c(rows, max(rows) + seq_len(sum(cumprod(goes_on[-seq_len(max(rows))]))))
  labels <- lapply(headers, cell_text, sheet = sheet, columns = values)
  # A spectrum's name may stand over its axis.
  over_axes <- lapply(setdiff(rows[1] - 1:2, -1:0), cell_text, sheet = sheet, columns = axes)
  names <- spectrum_names(c(labels, Filter(function(row) !all(labels_axis(row)), over_axes)))
  lapply(seq_along(axes), function(i) {
    filled <- !is.na(sheet$numbers[rows, axes[i]]) | !is.na(sheet$numbers[rows, values[i]])
    own <- rows[seq_len(max(which(filled)))]
    pair <- table_values(sheet, own, c(axes[i], values[i]))
    check_positions(sheet, pair[, 1], own)
    units <- text_units(sheet, rows[1], cell_text(sheet, headers, axes[i]), shared_labels(labels))
    name <- if (!is.null(names)) list(sample = returned_text(sheet, names[i], rows[1] - 1))
    new_spectra_block(pair[, 1], t(pair[, 2]), c(name, units))
  })
}

# The row of labels that best tells several spectra apart. Replicates may share a name, but a row
# of "Abs" or "CCD cts" names nothing.
spectrum_names <- function(header) {
  header <- Filter(function(row) any(row != row[1]) || !labels_values(row[1]), header)
  if (length(header) > 0) header[[which.max(lengths(lapply(header, unique)))]]
}

# The labels that all columns have. Among the samples "A" and "B", the first is no absorbance.
shared_labels <- function(header) {
  unlist(lapply(header, function(row) if (all(row == row[1])) row[1]))
}
