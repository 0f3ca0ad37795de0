# A long table, which has a row for each point of each spectrum: its sample or its place on a map,
# its position, and its value.

# list(rows, header, labels, axis, spectrum), or NULL if the table is not long. `spectrum` numbers
# the spectrum of each row.
find_long_table <- function(sheet, core, down, forced) {
  one_axis <- mostly_monotone(down$values) && !comes_again(down$values)
  possible <- ncol(sheet$numbers) %in% 3:30 && (!one_axis || is_counting(down$values))
  long <- if (forced || possible) group_long_rows(sheet, core, forced)
  long <- long %||% if (one_axis) group_by_sample(sheet, core, down, forced)
  if (all(is.null(long), forced, !one_axis)) {
    abort_sheet(sheet, core[1], "no columns give a sample, a position and a value in each row.")
  }
  long
}

# Samples with ranges of their own repeat no position, so only their names tell them apart.
group_by_sample <- function(sheet, core, down, forced) {
  labels <- long_labels(sheet, down$rows[1] - 1, sheet$widths[core[1]])
  column <- setdiff(which(labels_sample(labels)), down$column)[1]
  if (is.na(column) || length(labels) < 3 || !(forced || labels_axis(down$label))) {
    return(NULL)
  }
  long <- long_table_rows(sheet, core)
  names <- cell_text(sheet, long$rows, column)
  spectrum <- match(names, unique(names))
  # Numbers under "Sample" may be the readings of a channel, which go up and down.
  naming <- !is.unsorted(spectrum) || all(is.na(sheet$numbers[long$rows, column]))
  if (all(naming, names != "", max(spectrum) > 1, tabulate(spectrum) > 1)) {
    c(long, list(axis = down$column, spectrum = spectrum))
  }
}

group_long_rows <- function(sheet, core, forced) {
  long <- long_table_rows(sheet, core)
  numeric <- columns_of_numbers(sheet, core)
  # Labels such as X900 are positions, whatever their column is called.
  worded <- grepl("^[[:alpha:]]|[[:alpha:]]$|cm", cell_text(sheet, core[1], numeric))
  long$labels[numeric[worded & !is.na(sheet$numbers[core[1], numeric])]] <- "position"
  cells <- lapply(seq_along(long$labels), function(j) {
    as_numbers <- j %in% numeric && !labels_sample(long$labels[j])
    if (as_numbers) sheet$numbers[long$rows, j] else cell_text(sheet, long$rows, j)
  })
  for (axis in long_axis_columns(cells, long$labels, numeric, forced)) {
    spectrum <- number_spectra(cells, long$labels, numeric, axis)
    if (is_long_table(cells[[axis]], spectrum, forced || labels_axis(long$labels[axis]))) {
      return(c(long, list(axis = axis, spectrum = spectrum)))
    }
  }
  NULL
}

# list(rows, header, labels). The rows reach past bad lines, which are then refused.
long_table_rows <- function(sheet, core) {
  width <- sheet$widths[core[1]]
  alike <- which(sheet$widths == width & sheet$counts > 0)
  samples <- unique(cell_text(sheet, core, 1))
  same_sample <- which(cell_text(sheet, seq_along(sheet$lines), 1) %in% samples)
  ends <- range(core, intersect(alike, which(is_full_row(sheet))), setdiff(same_sample, 1))
  # Numbers above a header are titles.
  headers <- which(sheet$counts == 0 & sheet$widths == width & seq_along(sheet$lines) < core[1])
  header <- max(ends[1] - 1, headers[headers > ends[1]])
  names <- cell_text(sheet, ends[2] - 0:1, 1)
  total <- labels_total(names[1]) && names[1] != names[2]
  rows <- without_idle_rows(sheet, (header + 1):(ends[2] - total))
  list(rows = rows, header = header, labels = long_labels(sheet, header, width))
}

# A row of units may stand under the names.
long_labels <- function(sheet, header, width) {
  rows <- Filter(function(row) sheet$widths[row] == width, setdiff(header - 0:1, -1:0))
  if (!header %in% rows) {
    return(character(ncol(sheet$numbers)))
  }
  labels <- row_text(sheet, header)
  if (length(rows) == 2 && grepl("^$|^[(\\[]", labels[1]) && sheet$counts[rows[2]] == 0) {
    units <- sub("^([^(\\[].*)", "(\\1)", labels, perl = TRUE)
    labels <- trimws(paste(row_text(sheet, rows[2]), units))
  }
  labels
}

# Whether the values go over their range more than once, or stay in place. As ranks, one wild value
# cannot hide that.
comes_again <- function(values) {
  values <- values[!is.na(values)]
  if (length(values) < 4 || is_monotone(values)) {
    return(FALSE)
  }
  ranks <- match(values, sort(unique(values)))
  steps <- diff(ranks)
  max(ranks) > 1 && (sum(abs(steps)) > 1.8 * (max(ranks) - 1) || mean(steps == 0) > 0.4)
}

# The columns that may be the axis, with the likeliest first. Unless one is called so, samples come
# before their positions.
long_axis_columns <- function(cells, labels, numeric, forced) {
  numeric <- numeric[!lists_samples(labels[numeric])]
  columns <- Filter(function(j) comes_again(cells[[j]]), numeric)
  if (length(numeric) > 3 && is_map_corner(labels[1:2])) {
    columns <- setdiff(columns, 1:2)
  }
  if (any(labels_axis(labels[columns]))) {
    return(columns[labels_axis(labels[columns])][1])
  }
  columns <- rev(setdiff(columns, max(numeric, 0)))
  distinct <- lapply(cells[columns], unique)
  spectral <- vapply(distinct, is_spectral, NA)
  rivals <- if (any(spectral)) spectral else !vapply(distinct, is_counting, NA)
  # Two columns of numbers that repeat can each be the axis.
  sure <- sum(rivals) == 1 || isTRUE(rivals[1] && which.max(lengths(distinct)) == 1)
  if (forced) columns[order(!rivals)] else if (sure) columns[rivals][1]
}

# Rows belong to one spectrum if they agree in the columns that tell spectra apart: as few as leave
# each position once in each spectrum, starting with the samples' names.
number_spectra <- function(cells, labels, numeric, axis) {
  codes <- lapply(cells, function(column) match(column, unique(column)))
  repeating <- which(vapply(codes, max, 0) <= length(codes[[1]]) / 2)
  measured <- setdiff(numeric, which(lists_samples(labels)))
  values <- c(max(measured, 0), measured[!is.na(channel_role(labels[measured]))])
  keys <- setdiff(repeating, c(axis, values))
  spectrum <- rep(1, length(codes[[1]]))
  for (j in keys[order(!labels_sample(labels[keys]), keys %in% numeric)]) {
    both <- spectrum * (length(spectrum) + 1) + codes[[j]]
    spectrum <- match(both, unique(both))
    # Rounding repeats a few positions, but always on neighboring lines.
    points <- spectrum * (length(spectrum) + 1) + codes[[axis]]
    if (!anyDuplicated(rle(points)$values) && mean(duplicated(points)) < 0.1) {
      return(spectrum)
    }
  }
  NULL
}

# Unless the axis is `named`, the spectra must share it: any table has columns that repeat.
is_long_table <- function(positions, spectrum, named) {
  !is.null(spectrum) && max(spectrum) > 1 &&
    (named || length(positions) >= 0.9 * max(spectrum) * length(unique(positions)))
}

spectra_in_long_table <- function(sheet, long) {
  rows <- long$rows
  first <- rows[match(long$spectrum, long$spectrum)]
  values <- long_value_columns(sheet, long, first)
  # The columns that stay the same within each spectrum describe it.
  others <- setdiff(seq_along(long$labels), c(long$axis, values))
  steady <- Filter(function(j) is_steady_column(sheet, j, rows, first), others)
  labels <- long$labels
  only_text <- length(steady) == 1 && anyNA(sheet$numbers[first, steady])
  if (only_text && !labels_class(labels[steady])) {
    labels[steady] <- "sample"
  }
  described <- c(
    describing_columns(sheet, unique(first), steady, labels[steady], long$header),
    text_units(sheet, rows[1], c(labels[long$axis], cell_text(sheet, rows[1], long$axis)))
  )
  unlist(lapply(long_channels(sheet, long, values), function(channel) {
    blocks <- long_blocks(sheet, long, channel$column, described)
    lapply(blocks, function(block) {
      block$channel <- channel$channel
      block$columns$y_unit <- shared_value(find_unit(labels[channel$column], y_units))
      block
    })
  }), recursive = FALSE)
}

is_steady_column <- function(sheet, column, rows, first) {
  numbers <- sheet$numbers[rows, column]
  worded <- is.na(numbers)
  identical(numbers, sheet$numbers[first, column]) &&
    identical(cell_text(sheet, rows[worded], column), cell_text(sheet, first[worded], column))
}

# The columns of numbers that vary within a spectrum, less row numbers; or else the last.
long_value_columns <- function(sheet, long, first) {
  numeric <- setdiff(columns_of_numbers(sheet, long$rows), long$axis)
  if (length(numeric) == 0) {
    abort_sheet(sheet, long$rows[1], "it has samples and positions, but no values.")
  }
  values <- Filter(function(j) {
    row_numbers <- j < long$axis && is_consecutive(sheet$numbers[long$rows, j])
    !row_numbers && !is_steady_column(sheet, j, long$rows, first)
  }, numeric)
  if (length(values) > 0) values else max(numeric)
}

# list(column, channel) for each column of values, with the one to return first.
long_channels <- function(sheet, long, values) {
  if (length(values) == 1) {
    return(list(list(column = values)))
  }
  labels <- long$labels[values]
  labels[labels == ""] <- paste0("V", values[labels == ""])
  y <- t(sheet$numbers[long$rows, values])
  roles <- find_channels(labels, y)$roles %||% rep("spectra", length(values))
  likeliest <- order(!labels_values(labels), values < long$axis)[1]
  main <- if (all(roles == "spectra")) likeliest else main_channel(roles, y)
  note_other_channels(sheet$file, labels[-main])
  lapply(union(main, seq_along(values)), function(i) {
    list(column = values[i], channel = new_channel(roles[i], labels[i]))
  })
}

# One block if all spectra have the same positions, and else one for each.
long_blocks <- function(sheet, long, column, described) {
  points <- table_values(sheet, long$rows, c(long$axis, column))
  groups <- lapply(split(seq_along(long$rows), long$spectrum), function(i) {
    if (anyNA(points[i, 1])) check_positions(sheet, points[i, 1], long$rows[i])
    if (mostly_monotone(points[i, 1])) i else i[order(points[i, 1])]
  })
  x <- points[groups[[1]], 1]
  all <- unlist(groups, use.names = FALSE)
  if (all(lengths(groups) == length(x)) && all(points[all, 1] == x)) {
    y <- matrix(points[all, 2], length(groups), byrow = TRUE)
    return(list(new_spectra_block(x, y, described)))
  }
  lapply(seq_along(groups), function(g) {
    own <- lapply(described, function(values) values[min(g, length(values))])
    new_spectra_block(points[groups[[g]], 1], t(points[groups[[g]], 2]), own)
  })
}
