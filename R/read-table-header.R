# The rows of labels above spectra in columns: their names, their units and their properties.

# The rows above `top`, nearest first, that have a label for each of the `columns`, of which the
# first is the axis.
label_rows <- function(sheet, top, columns) {
  # Rows of pixels without a position may stand between.
  while (columns[1] > 1 && top > 1 && !is.na(sheet$numbers[top - 1, 1])) top <- top - 1
  # Over one spectrum, every title of the form "key,value" would pass.
  above <- utils::head(rev(seq_len(top - 1)), if (length(columns) > 2) 50 else 2)
  labeled <- vapply(above, labels_all_columns, NA, sheet = sheet, top = top, columns = columns)
  above[labeled & (seq_along(above) <= 2 | cumprod(labeled) == 1)]
}

# The row next to the numbers may leave some of them without a name.
labels_all_columns <- function(row, sheet, top, columns) {
  cells <- cell_text(sheet, row, columns)
  # Split at its spaces, a title may have as many words as the table has columns.
  if (sheet$sep == " " && any(sheet$widths[row] != sheet$widths[top], endsWith(cells, ":"))) {
    return(FALSE)
  }
  filled <- mean(cells[-1] != "")
  filled == 1 || all(filled >= 0.5, row == top - 1, sheet$widths[row] >= max(columns))
}

# Those of the `rows` that may name the spectra or their unit. Where one is marked as such by its
# label over the `axis`, rows with another label hold properties, such as reference values.
header_rows <- function(sheet, rows, axis, columns) {
  corners <- cell_text(sheet, rows, axis)
  marked <- labels_axis(corners) | labels_sample(corners)
  labels <- lapply(rows[marked], cell_text, sheet = sheet, columns = columns)
  naming <- !is.null(spectrum_names(labels))
  kept <- marked | (seq_along(rows) <= 2 & !labels_class(corners) &
    (!naming | length(columns) == 1 | is_unit_corner(corners)))
  rows[kept][order(!labels_axis(corners[kept]))]
}

# A cell that was merged over the replicates of a sample has its text only in the first of them.
with_merged_labels <- function(sheet, row, axis, columns) {
  if (!row %in% seq_len(nrow(sheet$cells))) {
    return(sheet)
  }
  cells <- cell_text(sheet, row, columns)
  corner <- cell_text(sheet, row, axis)
  group <- cumsum(cells != "")
  merged <- group[1] == 1 && max(group) > 1 && all(tabulate(group) > 1)
  if (merged && (corner == "" || lists_samples(corner))) {
    sheet$cells[row, columns] <- cells[cells != ""][group]
    sheet$numbers <- sheet$numbers[, , drop = FALSE]
    sheet$numbers[row, columns] <- sheet$numbers[row, columns[cells != ""]][group]
  }
  sheet
}

# A column of the result for each of the `rows`, under its label. Of the `headers` among them, those
# are left out that give the names, or the same word to all.
property_rows <- function(sheet, rows, headers, axis, columns) {
  header <- lapply(headers, cell_text, sheet = sheet, columns = columns)
  names <- spectrum_names(header)
  spare <- headers[vapply(header, function(row) any(row != row[1]) && any(row != names), NA)]
  labeled <- rows[cell_text(sheet, rows, axis) != "" & length(columns) > 1]
  rows <- sort(c(setdiff(labeled, headers), spare))
  values <- lapply(rows, function(row) {
    numbers <- sheet$numbers[row, columns]
    text <- returned_text(sheet, cell_text(sheet, row, columns), row)
    if (is_number_column(numbers, text)) numbers else text
  })
  labels <- returned_text(sheet, cell_text(sheet, rows, axis), rows)
  labels[labels == "" | rows %in% headers & labels_axis(labels)] <- "label"
  stats::setNames(values, unreserved_names(labels))
}

# The row of labels that best tells several spectra apart. Replicates may share a name, but a row
# of "Abs" or "CCD cts" names nothing.
spectrum_names <- function(header) {
  header <- Filter(function(row) any(row != row[1]) || !labels_values(row[1]), header)
  # "1, 2, 3, 1, 2, 3" counts the replicates of samples that another row names.
  counts <- vapply(header, function(row) sum(row == "1") > 1 && all(row %in% 1:99), NA)
  if (length(header) > 0) header[[which.max(lengths(lapply(header, unique)) * !counts)]]
}

# The labels that all columns have. Among the samples "A" and "B", the first is no absorbance.
shared_labels <- function(header) {
  unlist(lapply(header, function(row) if (all(row == row[1])) row[1]))
}
