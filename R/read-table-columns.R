# A table whose axis runs down a column, and whose other columns are spectra or their channels.

# `labels` take the place of the header, if a vendor's format fixes them.
spectra_in_columns <- function(sheet, down, options, labels = NULL) {
  rows <- rows_along_axis(sheet, down)
  axis <- down$column
  columns <- spectrum_columns(sheet, rows, axis)
  sheet <- with_merged_labels(sheet, rows[1] - 2, axis, columns)
  above <- label_rows(sheet, rows[1], c(axis, columns))
  headers <- header_rows(sheet, above, axis, columns)
  header <- if (is.null(labels)) lapply(headers, row_text, sheet = sheet) else list(labels)
  if (is_paired(sheet, rows, axis, columns, header)) {
    return(spectra_in_pairs(sheet, rows, c(axis, columns), headers))
  }
  check_second_table(sheet, rows, axis)
  columns <- without_side_table(sheet, rows, axis, columns, c(headers, rows)[1])
  block <- block_of_columns(sheet, rows, axis, columns, header)
  if (is.null(options$decimal)) {
    check_split_decimals(sheet, rows, block$x, block$y)
  }
  check_positions(sheet, block$x, rows)
  note_unread_cells(sheet, rows, axis, columns, c(headers, rows)[1])
  blocks <- split_channels(block, lapply(header, `[`, columns), sheet, c(headers, rows)[1])
  if (nrow(blocks[[1]]$y) == length(columns)) {
    properties <- property_rows(sheet, above, headers, axis, columns)
    blocks[[1]]$columns <- c(blocks[[1]]$columns, properties)
    blocks[[1]]$origin <- table_origin(sheet, rows, c(axis, columns), above)
  }
  blocks
}

# Under a title or a header, the axis starts again.
check_second_table <- function(sheet, rows, axis) {
  x <- sheet$numbers[rows, axis]
  again <- rows[which(x == x[1])[2]]
  if (!is.na(again) && sheet$counts[again - 1] == 0) {
    abort_sheet(
      sheet, max(rows[rows < again & !is.na(x)]) + 1, "a second table starts here.",
      "Save each table in a file of its own, or put them side by side."
    )
  }
}

# Columns that stop early are another table, such as a calibration, if an empty column sets them
# apart. Otherwise they may as well be shorter spectra.
without_side_table <- function(sheet, rows, axis, columns, header) {
  short <- columns[is.na(sheet$numbers[max(rows), columns])]
  gaps <- colMeans(is.na(sheet$numbers[rows, short, drop = FALSE]))
  begun <- short[gaps < 1]
  short <- short[gaps >= 0.2]
  if (length(short) %in% c(0, length(columns))) {
    return(columns)
  }
  every <- seq_len(ncol(sheet$numbers))
  empty <- Filter(function(j) all(cell_text(sheet, c(header, rows), j) == ""), every[-columns])
  table <- findInterval(every, empty)
  apart <- short[!table[short] %in% table[c(axis, setdiff(columns, short))]]
  named <- function(j) listing("column", cell_text(sheet, header, j))
  if (length(apart) > 0) {
    note_file(sheet$file, "side", paste("the", named(apart), "went unread, as a separate table"))
  }
  doubtful <- setdiff(intersect(short, begun), apart)
  if (length(doubtful) > 0) {
    note_file(sheet$file, "short", paste(
      "the values of the", named(doubtful), "stop before the axis does. If they are a separate",
      "table, put an empty column between it and the spectra"
    ))
  }
  setdiff(columns, apart)
}

# Remarks and footers have gaps. A column or a row without any may be a sample or its property.
note_unread_cells <- function(sheet, rows, axis, columns, header) {
  others <- setdiff(seq_len(ncol(sheet$numbers)), c(axis, columns))
  full <- Filter(function(j) {
    all(is.na(sheet$numbers[rows, j])) && all(cell_text(sheet, rows, j) != "")
  }, others)
  if (length(full) > 0) {
    named <- listing("column", cell_text(sheet, header, full))
    groups <- vapply(full, function(j) length(unique(cell_text(sheet, rows, j))), 1L)
    note_file(sheet$file, "words", paste0(
      "the text in the ", named, " went unread",
      if (any(groups > 1 & groups <= length(rows) / 2)) {
        ". If it tells spectra apart, head it `sample` and give `layout = \"long\"`"
      }
    ))
  }
  below <- if (length(columns) > 1) max(rows) + seq_len(length(sheet$lines) - max(rows))
  note_unread_rows(sheet, Filter(function(row) all(cell_text(sheet, row, columns) != ""), below))
}

block_of_columns <- function(sheet, rows, axis, columns, header) {
  y <- table_values(sheet, rows, columns, transpose = TRUE)
  x <- table_values(sheet, rows, axis)[, 1]
  # Split at its spaces, a header such as "Raman Shift Intensity" fits no column, but has the unit.
  loose <- if (length(header) == 0 && sheet$sep == " " && rows[1] > 1) row_words(sheet, rows[1] - 1)
  labels <- c(vapply(header, `[`, "", axis), cell_text(sheet, rows[1], axis), loose)
  new_spectra_block(x, y, text_units(sheet, rows[1], labels))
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
  rows <- sort(c(rows, spoiled_rows(sheet, rows, down$column, ends + c(-reach, reach))))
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
spoiled_rows <- function(sheet, rows, axis, limits) {
  beside <- intersect(range(rows) + c(-1, 1), which(sheet$counts > 0))
  Filter(function(row) {
    label <- cell_text(sheet, row, axis)
    if (label != "") {
      return(is.na(sheet$numbers[row, axis]) && is_mangled_position(label, limits))
    }
    # Pixels at the edge of a detector are counted, but may have no position.
    pixel <- axis > 1 && !is.na(sheet$numbers[row, 1])
    # A header may have an empty corner, but a lone fraction like those below it is no name.
    value <- ncol(sheet$numbers) == 2 && sheet$numbers[row, -axis] %% 1 != 0 &&
      lies_among(sheet$numbers[row, -axis], sheet$numbers[utils::head(rows, 10), -axis])
    under_header <- any(labels_axis(cell_text(sheet, setdiff(row - 1, 0), axis)))
    !pixel && any(row > rows[1], value, under_header)
  }, beside)
}

# Whether a label is nearly a number, or holds one within the `limits`.
is_mangled_position <- function(label, limits) {
  digits <- nchar(gsub("\\P{Nd}", "", label, perl = TRUE))
  !labels_axis(label) && any(
    digits > 0 && nchar(label) - digits <= 3, is_failed_number(label),
    findInterval(numbers_in_label(label), limits) == 1
  )
}

# All columns but the axis, row numbers, remarks, and blank ones without a name.
spectrum_columns <- function(sheet, rows, axis) {
  columns <- seq_len(ncol(sheet$numbers))
  kept <- columns %in% columns_of_numbers(sheet, rows)
  named <- rows[1] > 1 & row_text(sheet, max(1, rows[1] - 1)) != ""
  named <- named & all(named[kept & columns > axis]) & columns > axis
  kept[!kept] <- vapply(which(!kept), function(j) is_poor_spectrum(sheet, rows, j, named[j]), NA)
  # Before the axis stand counters, and settings that are the same on each line.
  for (j in which(kept & columns < axis)) {
    values <- sheet$numbers[rows, j]
    kept[j] <- !is_consecutive(values) && (length(unique(values)) > 1 || sum(kept) == 2)
  }
  kept[axis] <- FALSE
  if (!any(kept)) {
    abort_sheet(sheet, rows[1], "it has an axis, but no values beside it.", class = "no_spectra")
  }
  which(kept)
}

# Whether a column with few numbers or none is meant as a spectrum all the same. Its cells are then
# missing, or an error points them out, such as numbers with a unit.
is_poor_spectrum <- function(sheet, rows, column, named) {
  cells <- cell_text(sheet, rows, column)
  dressed <- grepl("^[-+<>(]?[0-9][0-9.,]*([dD][-+]?[0-9]+| ?[^0-9]{0,6})$", cells[cells != ""])
  any(
    !is.na(sheet$numbers[rows, column]), is_failed_number(setdiff(cells, missing_cells)),
    all(named, sheet$widths[rows] >= column, is_missing_cell(cells)),
    all(dressed, length(unique(cells)) > 2)
  )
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
