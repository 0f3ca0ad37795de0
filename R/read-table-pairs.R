# A table in which each spectrum has a column of positions before it.

is_paired <- function(sheet, rows, axis, columns, header) {
  if (length(columns) < 3 || length(columns) %% 2 == 0) {
    return(FALSE)
  }
  x <- sheet$numbers[rows, axis]
  is_axis <- function(j) {
    again <- sheet$numbers[rows, j]
    named <- vapply(header, function(row) row[j] == row[axis] && labels_axis(row[j]), NA)
    close <- isTRUE(all(abs(again - x) <= 0.02 * diff(range(x, na.rm = TRUE))))
    mostly_monotone(again) && (close || any(named))
  }
  is.null(Find(Negate(is_axis), columns[seq(2, length(columns), 2)]))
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
