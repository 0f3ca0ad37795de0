# Taking the spectra out of a sheet of delimited text, once its layout is known.

spectra_in_columns <- function(sheet, down, check_commas, call) {
  rows <- rows_along_axis(sheet, down)
  columns <- spectrum_columns(sheet, rows, down$column)
  values <- table_values(sheet, rows, c(down$column, columns), call)
  if (check_commas) {
    check_split_decimals(sheet, rows, values, call)
  }
  x <- values[, 1]
  check_positions(sheet, x, rows, call)
  above <- rev(utils::tail(seq_len(rows[1] - 1), 2))
  headers <- Filter(function(row) {
    filled <- mean(cell_text(sheet, row, columns) != "")
    filled == 1 || (filled > 0.5 && row == above[1] && sheet$widths[row] >= max(columns))
  }, above)
  # The row that names the axis also names the spectra; another may hold their reference values.
  headers <- headers[order(!names_axis(cell_text(sheet, headers, down$column)))]
  # Some instruments repeat the axis before each spectrum, and put its name over that column.
  paired <- is_paired(sheet, values, headers, columns, call)
  kept <- if (paired) seq(1, length(columns), 2) else seq_along(columns)
  labels <- lapply(headers, cell_text, sheet = sheet, columns = columns[kept])
  over_axes <- if (paired) lapply(above, cell_text, sheet = sheet, columns = columns[kept] - 1)
  names <- spectrum_names(c(labels, over_axes))
  x_labels <- cell_text(sheet, c(headers, rows[1]), down$column)
  list(
    x = x, y = t(values[, 1 + kept, drop = FALSE]), peaks = FALSE,
    columns = c(
      if (!is.null(names)) if (length(kept) > 1) list(sample = names) else list(title = names),
      text_units(sheet, rows[1], x_labels, unlist(Filter(is_one_unit, labels)))
    )
  )
}

# The row of labels that best tells the spectra apart. Replicates may share a name, but a row
# of "Abs" names nothing.
spectrum_names <- function(labels) {
  labels <- Filter(function(row) length(row) == 1 || !is_one_unit(row), labels)
  if (length(labels) > 0) labels[[which.max(lengths(lapply(labels, unique)))]]
}

# Among the samples "A" and "B", the first is no absorbance.
is_one_unit <- function(labels) {
  all(labels == labels[1]) && !is.na(find_unit(labels[1], y_units))
}

# All columns but the axis, row numbers, remarks in words, and blank ones without a name.
spectrum_columns <- function(sheet, rows, axis) {
  columns <- seq_len(ncol(sheet$cells))
  kept <- colSums(sheet$is_number[rows, , drop = FALSE]) > 0
  named <- rows[1] > 1 & cell_text(sheet, max(1, rows[1] - 1), columns) != ""
  named <- named & all(named[kept & columns > axis])
  for (j in which(!kept & columns > axis)) {
    cells <- sheet$cells[rows, j]
    empty <- all(named[j], sheet$widths[rows] >= j, is_missing_cell(cells))
    kept[j] <- empty || any(grepl("[0-9]", cells))
  }
  first <- which(kept)[1]
  kept[first] <- first > axis || !isTRUE(is_counting(sheet$numbers[rows, first]))
  setdiff(which(kept), axis)
}

# What stands where a spreadsheet or a program failed to write a number.
is_failed_number <- function(cells) {
  cells %in% missing_cells[-1] | grepl("^(#[A-Z/0]+[!?]|[-+]?[Ii]nf(inity)?)$", cells, perl = TRUE)
}

# The rows just above and below the table that are data with a bad x, and no header or footer.
spoiled_rows <- function(sheet, rows, axis) {
  beside <- intersect(range(rows) + c(-1, 1), which(sheet$counts > 0))
  Filter(function(row) {
    label <- cell_text(sheet, row, axis)
    if (label == "") {
      return(row > rows[1] || (row > 1 && names_axis(cell_text(sheet, row - 1, axis))))
    }
    mangled <- grepl("\\p{Nd}", label, perl = TRUE) && is.na(sheet$numbers[row, axis])
    (mangled || is_failed_number(label)) && !names_axis(label)
  }, beside)
}

# The longest run of numbers, and the rows beside it that carry on along the axis. Numbers in a
# title or footer do not; any that come close mean that a bad line has cut the table in two.
rows_along_axis <- function(sheet, down) {
  x <- sheet$numbers[, down$column]
  step <- max(abs(diff(down$values)), 0, na.rm = TRUE)
  near <- x >= min(down$values, na.rm = TRUE) - 3 * step &
    x <= max(down$values, na.rm = TRUE) + 3 * step
  inside <- x >= min(down$values, na.rm = TRUE) & x <= max(down$values, na.rm = TRUE)
  rows <- down$rows
  # The rows with a number for x on either side, as far as they go on without a break.
  run <- cumsum(is.na(x))
  beside <- which(!is.na(x) & run %in% run[range(rows)])
  # Above, a lone number may be a count of the points. Below, it is a line that was cut short.
  rows <- seq(min(rows, if (any((near & !inside)[beside[beside < rows[1]]])) beside), max(beside))
  rows <- sort(c(rows, spoiled_rows(sheet, rows, down$column)))
  apart <- setdiff(which(sheet$full & !is.na(x)), rows)
  if (length(apart) > 3 || any(near[apart])) seq(min(rows, apart), max(rows, apart)) else rows
}

# "400,5,0,12" may be two numbers with decimal commas.
check_split_decimals <- function(sheet, rows, values, call) {
  if (sheet$sep != "," || !ncol(values) %in% 3:4 || !isTRUE(all(values == round(values)))) {
    return()
  }
  named <- rows[1] > 1 && sheet$widths[rows[1] - 1] == ncol(values)
  padded <- any(grepl("^0[0-9]", sheet$cells[rows, ]))
  if (!named && (padded || all(values[, ncol(values) - 1] == 0))) {
    abort_file(sheet$file, "its commas may separate both cells and decimals.", sheet$lines[rows[1]],
      "Export it with another separator, or give {.code decimal = \".\"} for whole numbers.", call
    )
  }
}

is_paired <- function(sheet, values, headers, columns, call) {
  if (ncol(values) < 4 || ncol(values) %% 2 == 1) {
    return(FALSE)
  }
  again <- seq(3, ncol(values), 2)
  same <- isTRUE(all(values[, again] == values[, 1]))
  labels <- cell_text(sheet, headers, columns[again[1] - 1])
  if (!same && any(names_axis(labels))) {
    abort_file(sheet$file, "its spectra each have an axis of their own, and the axes differ.",
      sheet$lines[headers[1]], "Export a file for each spectrum, and give {.arg axis}.", call
    )
  }
  same
}

spectra_in_rows <- function(sheet, across, call) {
  header <- across$row
  if (length(across$unsure) > 0) {
    abort_ambiguous_mark(sheet$file, across$unsure[1], sheet$lines[header], call)
  }
  check_positions(sheet, across$values, rep(header, length(across$values)), call)
  check_axis_ends(sheet, across, call)
  # write.table(quote = FALSE) has no name for the column of row names.
  shift <- sheet$widths[header + 1] == sheet$widths[header] + 1 && across$columns[1] == 1 &&
    cell_text(sheet, header + 1, sheet$widths[header + 1]) != ""
  columns <- across$columns + shift
  rows <- seq(header + 1, last_spectrum_row(sheet, header, columns))
  others <- setdiff(seq_len(ncol(sheet$cells)), columns)
  labels <- c(if (shift) "", cell_text(sheet, header, seq_len(ncol(sheet$cells))))[others]
  values <- table_values(sheet, rows, columns, call)
  unplaced <- (others > 1 & !grepl("[\\p{L}%]", labels, perl = TRUE)) | is_failed_number(labels) |
    (others > min(columns) & others < max(columns))
  check_unplaced_columns(sheet, rows, others[unplaced], call)
  # Over numbers, "Thickness (nm)" is no unit of the axis.
  corner <- labels[others == 1 & !all(sheet$is_number[rows, 1])]
  corner <- c(corner, grep(sure_axis_words, labels, ignore.case = TRUE, perl = TRUE, value = TRUE))
  list(
    x = across$values, y = values, peaks = FALSE,
    columns = c(
      describing_columns(sheet, rows, others, labels),
      text_units(sheet, header, c(cell_text(sheet, header, columns[1]), corner))
    )
  )
}

# A mistyped label at either end, such as "about 1100" or "11OO", would pass for a property.
check_axis_ends <- function(sheet, across, call) {
  last <- length(across$values)
  ends <- across$values[c(1, last)]
  steps <- ends - across$values[c(2, last - 1)]
  beside <- across$columns[c(1, last)] + c(-1, 1)
  for (end in which(beside %in% seq_len(ncol(sheet$cells)))) {
    label <- cell_text(sheet, across$row, beside[end])
    expected <- ends[end] + steps[end]
    written <- regmatches(label, gregexpr("[0-9]+([.,][0-9]+)?", label))[[1]]
    near <- abs(as.numeric(chartr(",", ".", written)) - expected) <= abs(steps[end]) / 2
    alike <- grepl("^[0-9]", label) && utils::adist(label, axis_names_cpp(expected)) <= 2
    if (any(near, alike)) {
      abort_file(
        sheet$file, "{.val {shorten(label)}} seems to be the position {expected}, mistyped.",
        sheet$lines[across$row], "Write it like the other positions, or rename the column.", call
      )
    }
  }
}

# A footer has no numbers under the axis, or one with a label, such as "Rows: 21", or the totals.
last_spectrum_row <- function(sheet, header, columns) {
  counts <- sheet$counts - rowSums(sheet$is_number[, -columns, drop = FALSE])
  labels <- tolower(sheet$cells[, 1])
  footer <- grepl("^(grand )?(total|sum)s?:?$", labels) |
    (counts == 1 & grepl("total|count|rows|samples|spectra|:$", labels))
  last <- max(header + 1, which(counts > 0 & !footer))
  # A spectrum that is all gaps.
  last + sum(cumprod(sheet$cells[-seq_len(last), max(columns)] %in% missing_cells[-1]))
}

check_unplaced_columns <- function(sheet, rows, columns, call) {
  filled <- which(rowSums(sheet$is_number[rows, columns, drop = FALSE]) > 0)
  if (length(filled) > 0) {
    row <- rows[filled[1]]
    column <- sheet$margin + columns[sheet$is_number[row, columns]][1]
    problem <- paste0("column ", column, " has a number, but the header has no position for it.")
    abort_file(sheet$file, problem, sheet$lines[row], call = call)
  }
}

# The sample is the column that is called so, or else the first with text, or else one without a
# name. The others are numbers if all their cells are, and none has a leading zero.
describing_columns <- function(sheet, rows, columns, labels) {
  text <- lapply(columns, cell_text, sheet = sheet, rows = rows)
  numeric <- vapply(seq_along(columns), function(i) {
    all(sheet$is_number[rows, columns[i]] | is_missing_cell(text[[i]])) &&
      !any(grepl("^0[0-9]", text[[i]]))
  }, NA)
  filled <- vapply(text, function(cells) any(cells != ""), NA)
  named <- labels != "" & grepl(sample_words, labels, ignore.case = TRUE)
  sample <- c(
    which(tolower(labels) == "sample"), which(named), which(!numeric & columns == 1),
    which(!numeric), which(filled & (labels == "" | names_axis(labels)))
  )[1]
  kept <- setdiff(which(labels != "" | (filled & !numeric)), sample)
  values <- lapply(kept, function(i) {
    if (numeric[i]) sheet$numbers[rows, columns[i]] else replace(text[[i]], text[[i]] == "", NA)
  })
  reserved <- c("sample", "file", "spectra")
  names(values) <- make.unique(c(reserved, repair_names(labels)[kept]))[-seq_along(reserved)]
  c(if (!is.na(sample)) list(sample = text[[sample]]), values)
}

# The numbers of the table, after checking that every cell is one or is missing.
table_values <- function(sheet, rows, columns, call) {
  values <- sheet$numbers[rows, columns, drop = FALSE]
  if (all_finite_cpp(values)) {
    return(values)
  }
  gaps <- which(!is.finite(values), arr.ind = TRUE)
  gaps <- cbind(rows[gaps[, 1]], columns[gaps[, 2]])
  bad <- gaps[!is_missing_cell(sheet$cells[gaps]), , drop = FALSE]
  if (nrow(bad) > 0) {
    at <- bad[which.min(bad[, 1]), ]
    abort_file(sheet$file, "{.val {shorten(cell_text(sheet, at[1], at[2]))}} is not a number.",
      sheet$lines[at[1]], "Write a missing value as an empty cell or NA.", call
    )
  }
  last <- max(rows)
  # Empty cells at the very end look the same as a file that stops early.
  cut <- last == nrow(sheet$cells) && cell_text(sheet, last, max(columns)) == "" &&
    (length(rows) == 1 || cell_text(sheet, last - 1, max(columns)) != "")
  short <- c(rows[sheet$widths[rows] < max(columns)], last[cut])
  if (length(short) > 0) {
    abort_file(sheet$file, "the line is shorter than the others, so the file may be cut short.",
      sheet$lines[short[1]], "Write a missing value at the end of a line as NA.", call
    )
  }
  values
}

check_positions <- function(sheet, positions, rows, call) {
  at <- c(which(is.na(positions)), anyDuplicated(positions))[1]
  if (at > 0) {
    problem <- if (is.na(positions[at])) "is missing." else "{positions[at]} comes twice."
    abort_file(sheet$file, paste("the position", problem), sheet$lines[rows[at]], call = call)
  }
}

# The units that the header names, or else the lines above it.
text_units <- function(sheet, top, x_label, y_label = NULL) {
  above <- sheet$cells[utils::tail(seq_len(top - 1), 100), seq_len(2), drop = FALSE]
  labeled <- function(key) above[grepl(key, above[, 1], ignore.case = TRUE), 2]
  x_unit <- find_unit(c(x_label, labeled("^x.?units?")), x_units)
  y_unit <- find_unit(c(y_label, labeled("^y.?units?")), y_units)
  Filter(length, list(x_unit = shared_value(x_unit), y_unit = shared_value(y_unit)))
}
