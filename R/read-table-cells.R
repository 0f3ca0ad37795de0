# What every layout takes from the cells of a table: values, names, other columns and units.

# The numbers in `rows` and `columns`, after checking that every cell is one or is missing.
table_values <- function(sheet, rows, columns, transpose = FALSE) {
  values <- take_cells(sheet$numbers, rows, columns, transpose)
  if (anyNA(values)) {
    check_gaps(sheet, rows, columns)
  }
  values
}

check_gaps <- function(sheet, rows, columns) {
  gaps <- which(is.na(sheet$numbers[rows, columns, drop = FALSE]), arr.ind = TRUE)
  text <- cell_text(sheet, rows[gaps[, 1]], columns[gaps[, 2]])
  bad <- which(!is_missing_cell(text))
  if (length(bad) > 0) {
    first <- bad[which.min(gaps[bad, 1])]
    abort_not_number(sheet, rows[gaps[first, 1]], text[first])
  }
  last <- max(rows)
  # Empty cells at the very end of text look the same as a file that stops early.
  cut <- is.null(sheet$tab) && last == length(sheet$lines) &&
    cell_text(sheet, last, max(columns)) == "" &&
    (length(rows) == 1 || cell_text(sheet, last - 1, max(columns)) != "")
  short <- c(rows[sheet$widths[rows] < max(columns)], last[cut])
  if (length(short) > 0) {
    abort_sheet(
      sheet, short[1], "the line is shorter than the others, so the file may be cut short.",
      "Write a missing value at the end of a line as NA."
    )
  }
}

abort_not_number <- function(sheet, row, text) {
  hint <- if (has_lost_character(text)) {
    encoding_hint
  } else if (grepl("^[-+]?[0-9]+([.,][0-9]+)+$", text)) {
    "The other cells have the decimal mark {.val {sheet$decimal}}; see {.arg decimal}."
  } else {
    "Write a missing value as an empty cell or NA."
  }
  text <- gsub(paste0(zero_character, "+"), "<zero bytes>", text)
  abort_sheet(sheet, row, "{.val {shorten(text)}} is not a number.", hint)
}

# `rows` has the row of each position, or the one of all.
check_positions <- function(sheet, positions, rows) {
  rows <- rep_len(rows, length(positions))
  if (anyNA(positions)) {
    abort_sheet(sheet, rows[which(is.na(positions))[1]], "the position is missing.")
  }
  at <- stray_repeat(positions)
  if (at > 0) {
    abort_sheet(sheet, rows[at], "the position {positions[at]} comes twice.")
  }
}

# Whether the last of the spectra in the rows of `y` is the sum of the others, under that name.
ends_with_total <- function(sheet, name, x, y) {
  if (nrow(y) < 2 || !any(labels_total(name))) {
    return(FALSE)
  }
  sums <- colSums(y[-nrow(y), , drop = FALSE], na.rm = TRUE)
  # A spreadsheet saves the digits that it shows, and its sum may take in the position too.
  fits <- function(total) all(abs(total - sums) <= 0.005 * max(abs(sums)), na.rm = TRUE)
  total <- fits(y[nrow(y), ]) || fits(y[nrow(y), ] - x)
  if (total) {
    note_file(sheet$file, "total", "the totals were left out: they are the sums of the spectra")
  }
  total
}

note_unread_rows <- function(sheet, rows) {
  if (length(rows) > 0) {
    named <- listing("row", cell_text(sheet, rows, 1))
    note_file(sheet$file, "footer", paste("the", named, "under the spectra went unread"))
  }
}

labels_total <- function(labels) {
  label_is(labels, "(grand )?(total|sum|summe)s?")
}

# The columns of a result from the `columns` beside the spectra, which have a cell in each of the
# `rows` and their `labels` in the row `header`.
describing_columns <- function(sheet, rows, columns, labels, header) {
  text <- lapply(columns, function(j) returned_text(sheet, cell_text(sheet, rows, j), rows))
  labels <- sub("^#(?=\\p{L})", "", returned_text(sheet, labels, header), perl = TRUE)
  numeric <- vapply(seq_along(columns), function(i) {
    is_number_column(sheet$numbers[rows, columns[i]], text[[i]])
  }, NA)
  filled <- vapply(text, function(cells) any(cells != ""), NA)
  labels <- with_coordinate_names(labels, numeric & filled)
  sample <- find_sample_column(sheet, text, labels, numeric, filled)
  kept <- setdiff(which(labels != "" | (filled & (!numeric | columns > 1))), sample)
  values <- lapply(kept, function(i) {
    if (numeric[i]) sheet$numbers[rows, columns[i]] else replace(text[[i]], text[[i]] == "", NA)
  })
  names(values) <- unreserved_names(repair_names(labels)[kept])
  c(if (!is.na(sample)) list(sample = text[[sample]]), values)
}

# With a leading zero, or more digits than a double keeps, a number is a code.
is_number_column <- function(numbers, text) {
  codes <- grepl("^0[0-9]|^[0-9]{16,}$", text, perl = TRUE)
  all(!is.na(numbers) | is_missing_cell(text), !codes)
}

# Names for a file's own columns that the table does not use itself.
unreserved_names <- function(names) {
  reserved <- c("sample", "file", "spectra")
  make.unique(c(reserved, names))[-seq_along(reserved)]
}

with_coordinate_names <- function(labels, numeric) {
  lead <- seq_len(min(3, match(FALSE, c(numeric, FALSE)) - 1))
  lead <- lead[cumprod(labels[lead] == "" | label_is(labels[lead], c("x", "y", "z"))) == 1]
  if (is_map_corner(labels[lead])) {
    labels[lead] <- c("map_x", "map_y", "map_z")[lead]
  }
  labels
}

# Which column names the samples, or NA. Equal names are replicates, so text that repeats counts
# only under a label such as "sample": under any other it may as well be a class.
find_sample_column <- function(sheet, text, labels, numeric, filled) {
  sizes <- vapply(text, function(cells) max(tabulate(match(cells, cells)[cells != ""]), 0), 0)
  words <- !numeric & filled & !labels_class(labels)
  row_names <- filled & seq_along(labels) == 1 & (labels == "" | labels_axis(labels))
  # "Number" may count the replicates of each sample, and "NO" may be a gas.
  counting <- sizes == 1 & !vapply(text, function(cells) any(grepl("[.,]", cells)), NA)
  called <- filled & labels_sample(labels) &
    (!numeric | counting | !label_is(labels, c("no", "numbers?")))
  sample <- c(
    which(filled & tolower(labels) == "sample"), which(called & !numeric), which(called),
    which(words & sizes == 1), which(row_names & sizes <= 5),
    which(filled & label_is(labels, c("code", "label")) & sizes == 1)
  )[1]
  repeating <- which(words & sizes > 1)
  if (length(repeating) > 0 && (is.na(sample) || !called[sample] && numeric[sample])) {
    note_file(sheet$file, "names", paste0(
      "the ", listing("column", labels[repeating[1]]), " repeats its text, and is kept as a ",
      "class. If it names replicates, copy it to the column `sample`"
    ))
  }
  sample
}

# The units that labels name, or else the lines above the row `top`.
text_units <- function(sheet, top, x_labels, y_labels = NULL) {
  above <- utils::tail(seq_len(top - 1), 100)
  above <- above[grepl("^[xy]", cell_text(sheet, above, 1), ignore.case = TRUE)]
  titles <- vapply(above, row_words, "", sheet = sheet)
  stated <- function(axis) {
    key <- paste0("(?i)^", axis, ".?(axis)?units?[ :=]*")
    sub(key, "", grep(key, titles, perl = TRUE, value = TRUE), perl = TRUE)
  }
  Filter(length, list(
    x_unit = shared_value(find_unit(c(x_labels, stated("x")), x_units)),
    y_unit = shared_value(find_unit(c(y_labels, stated("y")), y_units))
  ))
}
