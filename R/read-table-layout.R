# Finding the spectra in a sheet of delimited text: where the table is, and which way it runs.

axis_words <- "wave|shift|lambda|freq|mass|m/z|ppm|energy|theta|^(x|wl|wn|axis)$"
# "Biomass", "Energy" and "Lead (ppm)" may also be properties of samples. These cannot.
sure_axis_words <- paste0(
  "^\\W*(wave|lambda|raman|chemical.?shift|m/z|(2|two).?theta|",
  "(x|wl|wn|axis|[nu]?m|1/cm|cm\\W*1?)\\W*$)"
)
sample_words <- "^(samples?[ _.]?)?(ids?|names?|no[.]?|numbers?|code|label)?$"

read_text_spectra <- function(bytes, file, options, call) {
  records <- read_records(file, options$sep, options$encoding, call, bytes)
  sheet <- read_number_sheet(with_corner(records), options$decimal, call)
  sheet$numbers <- with_axis_labels(sheet)
  sheet$is_number <- !is.na(sheet$numbers)
  # The rows of the table are those with at least half its usual count of numbers.
  counts <- sheet$counts <- rowSums(sheet$is_number)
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
  check_header(sheet, across, core, forced = !is.null(options$layout), call)
  spectra_in_rows(sheet, across, call)
}

# write.table() leaves out the cell above the row names, which would shift the header.
with_corner <- function(records) {
  text <- records$text[c(1, 2, length(records$text))]
  if (!isTRUE(all(startsWith(text, "\"")))) {
    return(records)
  }
  bare <- gsub("\"[^\"]*\"", "", text, perl = TRUE)
  separators <- count_byte_cpp(bare, records$sep)
  if (all(separators[-1] == separators[1] + 1) && grepl("[0-9]", bare[2])) {
    records$text[1] <- paste0("\"\"", records$sep, text[1])
    records$widths[1] <- records$widths[1] + 1L
  }
  records
}

# The numbers, with those of a first column of positions such as "900 nm" or X900.
with_axis_labels <- function(sheet) {
  rows <- which(is.na(sheet$numbers[, 1]))
  rows <- rows[grepl("[0-9]", sheet$cells[rows, 1], perl = TRUE)]
  if (length(rows) >= 10) {
    rows <- rows[on_common_axis(sheet$cells[rows, 1])]
    axis <- read_axis(sheet$cells[rows, 1])
    named <- isTRUE(axis$prefix %in% neutral_prefixes) &&
      (axis$unit %in% c("nm", "cm") || (axis$unit == "" && min(axis$values) > 150))
    if (named && is_regular(axis$values)) {
      sheet$numbers[rows, 1] <- axis$values
    }
  }
  sheet$numbers
}

# Without a header, the first spectrum must not pass for the axis.
check_header <- function(sheet, across, core, forced, call) {
  if (!is.null(across)) {
    if (!may_be_spectrum(sheet, across, core) || (forced && mostly_monotone(across$values))) {
      return()
    }
  }
  abort_file(
    sheet$file, "no header gives the positions on an axis.", sheet$lines[across$row %||% core[1]],
    paste(
      "Add a header of positions above the spectra.",
      if (!forced) "If there is one, but uneven or out of order, give {.code layout = \"rows\"}."
    ), call
  )
}

# Whether the row has no title, and values that are like those below it and unlike an axis.
may_be_spectrum <- function(sheet, across, core) {
  titles <- cell_text(sheet, across$row, seq_len(across$columns[1] - 1))
  titled <- any(grepl(sample_words, titles, ignore.case = TRUE) | names_axis(titles))
  if (titled || !all(sheet$is_number[across$row, across$columns]) || is_axis_like(across$values)) {
    return(FALSE)
  }
  below <- sheet$numbers[setdiff(core, across$row), across$columns]
  ends <- c(min(below, Inf, na.rm = TRUE), max(below, -Inf, na.rm = TRUE))
  all(across$values >= ends[1] - diff(ends) & across$values <= ends[2] + diff(ends))
}

# Even, or else regular and beyond the reach of absorbances and percentages.
is_axis_like <- function(values) {
  steps <- abs(diff(values))
  is_monotone(values) && length(steps) > 0 &&
    (max(steps) <= 1.05 * min(steps) || (is_regular(values) && max(values) > 150))
}

is_counting <- function(values) {
  values[1] %in% 0:1 && all(diff(values) == 1)
}

# Two detectors may overlap, and a fault further on deserves an error of its own.
mostly_monotone <- function(values) {
  steps <- sign(diff(values[!is.na(values)]))
  abs(sum(steps)) >= 0.85 * length(steps)
}

is_regular <- function(values) {
  length(values) > 2 && is_monotone(values) && max(abs(diff(values))) <= 3 * min(abs(diff(values)))
}

names_axis <- function(label) {
  grepl(axis_words, label, ignore.case = TRUE, perl = TRUE) | !is.na(find_unit(label, x_units))
}

# list(column, rows, values, label), were the spectra in columns.
find_axis_column <- function(sheet, core) {
  numeric <- which(colMeans(sheet$is_number[core, , drop = FALSE]) >= 0.5)
  at <- function(column) {
    rows <- core[cumsum(sheet$is_number[core, column]) > 0]
    rows <- rows[rev(cumsum(rev(sheet$is_number[rows, column]))) > 0]
    label <- if (rows[1] > 1) cell_text(sheet, rows[1] - 1, column) else ""
    list(column = column, rows = rows, values = sheet$numbers[rows, column], label = label)
  }
  first <- at(c(numeric, which(sheet$is_number[core[1], ]))[1])
  if (names_axis(first$label) || length(numeric) < 2) {
    return(first)
  }
  labeled <- numeric[names_axis(cell_text(sheet, max(1, first$rows[1] - 1), numeric))]
  if (length(labeled) == 1) {
    return(at(labeled))
  }
  # R and pandas put row numbers before the axis.
  numbered <- length(numeric) > 2 && isTRUE(is_counting(first$values))
  if (numbered && is_regular(at(numeric[2])$values)) at(numeric[2]) else first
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
  columns <- which(sheet$is_number[row + 1, ])
  !sheet$full[row] && sheet$full[row + 1] && all(cell_text(sheet, row, columns[-1]) != "")
}

axis_in_row <- function(sheet, row) {
  values <- sheet$numbers[row, ]
  labels <- replace(character(length(values)), is.na(values), sheet$cells[row, is.na(values)])
  # write.csv2() leaves decimal points in the header. "1.100" alone could be either number.
  mark <- setdiff(c(".", ","), sheet$decimal)
  other <- cells_to_numbers(labels, list(decimal = mark, grouped = FALSE))
  if (!all(grepl(number_pattern(sheet$decimal, TRUE), labels[!is.na(other)], perl = TRUE))) {
    values <- ifelse(is.na(values), other, values)
  }
  columns <- which(!is.na(values))
  axis <- list(values = values[columns], prefix = "", unit = "")
  if (length(columns) < 2) {
    columns <- which(on_common_axis(labels) & grepl("[0-9]", labels))
    axis <- if (length(columns) > 1) read_axis(labels[columns])
  }
  if (!is.null(axis)) {
    c(axis, list(row = row, columns = columns, unsure = labels[!is.na(other) & is.na(values)]))
  }
}

choose_layout <- function(sheet, down, across, call) {
  evidence <- layout_evidence(sheet, down, across)
  if (any(evidence)) {
    return(names(which(evidence))[1])
  }
  abort_file(
    sheet$file, "it is unclear whether the axis is the first row, the first column or neither.",
    sheet$lines[across$row %||% down$rows[1]],
    "Give {.code layout = \"rows\"} if each row is a spectrum, or {.code layout = \"columns\"}.",
    call
  )
}

# Each element is evidence for the layout that is its name. The first that holds decides.
layout_evidence <- function(sheet, down, across) {
  corner <- cell_text(
    sheet, across$row %||% max(1, down$rows[1] - 1), seq_len(max(1, across$columns[1] - 1))
  )
  words <- paste0(sample_words, "|^(lot|batch)")
  lists_samples <- any(corner != "" & grepl(words, corner, ignore.case = TRUE, perl = TRUE))
  labeled <- labels_axis(down, across)
  ordered <- mostly_monotone(down$values)
  width <- sheet$counts[down$rows[1]]
  if (is.null(across)) {
    # A few values are often in order by chance.
    long <- down$column == 1 & length(down$values) >= min(width - 1, 10)
    return(c(
      rows = lists_samples & !labeled,
      columns = labeled | (ordered & long) |
        (is_regular(down$values) && (length(down$values) >= 10 || is_axis_like(down$values)))
    ))
  }
  headless <- sheet$is_number[across$row, down$column]
  if (all(headless, width == 2, down$column == 1)) {
    return(c(columns = ordered | labeled))
  }
  c(
    rows = (lists_samples & !labeled) | length(down$values) < 2 | !ordered,
    columns = labeled,
    # A doubtful label over a long, ordered column leaves the question open.
    if (!names_axis(down$label) || length(across$values) > length(down$values)) {
      weigh_two_axes(down$values, across, headless)
    },
    rows = !headless & down$column %in% across$columns
  )
}

# A label that may name a property of the samples gives way to a better axis in the header.
labels_axis <- function(down, across) {
  rival <- !is.null(across) && is_axis_like(across$values) && !is_counting(across$values) &&
    (length(across$values) > length(down$values) || !is_regular(down$values))
  if (!rival) {
    return(names_axis(down$label))
  }
  grepl(sure_axis_words, down$label, ignore.case = TRUE, perl = TRUE)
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
