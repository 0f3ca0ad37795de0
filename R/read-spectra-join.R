# From the blocks of all files to one table on one axis.

known_columns <- c(
  "sample", "file", "x_unit", "y_unit", "title", "date", "instrument", "resolution", "block",
  "channel", "sheet", "z", "w", "map_x", "map_y", "map_z"
)

join_blocks <- function(blocks, axis, call) {
  columns <- join_columns(blocks)
  check_units(columns, call)
  note_shared_names(columns)
  if (identical(axis, "shared")) {
    axis <- shared_axis(blocks, call)
  }
  width <- length(axis %||% blocks[[1]]$x)
  copies <- if (length(blocks) == 1 && is.null(axis)) 1 else 2
  check_memory(8 * copies * width * length(columns$sample), "The table of spectra", call = call)
  values <- if (is.null(axis)) on_first_axis(blocks, call) else lapply(blocks, on_axis, axis, call)
  spectra <- if (length(values) == 1) values[[1]] else do.call(rbind, values)
  names <- axis_names_cpp(axis %||% blocks[[1]]$x)
  # A cube has its names already, and R would copy it to set them again.
  if (!identical(colnames(spectra), names)) {
    dimnames(spectra) <- list(NULL, names)
  }
  table <- new_table(c(columns, list(spectra = spectra)))
  class(table) <- c("cuvette_spectra", class(table))
  table
}

join_columns <- function(blocks) {
  given <- lapply(blocks, function(block) c(block$columns, list(file = block$file)))
  counts <- vapply(blocks, function(block) nrow(block$y), 1L)
  names <- unique(c(known_columns[1:4], unlist(lapply(given, names))))
  names <- names[order(match(names, known_columns))]
  columns <- lapply(stats::setNames(names, names), function(name) {
    unlist(Map(function(own, count) rep_len(own[[name]] %||% NA, count), given, counts),
      use.names = FALSE
    )
  })
  columns$x_unit <- standard_unit(columns$x_unit, x_units)
  columns$y_unit <- standard_unit(columns$y_unit, y_units)
  columns
}

# "Scan 1" of two files, or "1.spc" of two folders, may well be different samples.
note_shared_names <- function(columns) {
  if (all(columns$file == columns$file[1])) {
    return()
  }
  first <- match(columns$sample, columns$sample)
  shared <- unique(columns$sample[columns$file != columns$file[first]])
  if (length(shared) > 0) {
    inform_fit(c(
      "Several files have the {listing('name', shared)}; models take those spectra for replicates.",
      i = "If they are different samples, rename them in the column `sample`, by their `file`."
    ), "replicates")
  }
}

# The one value of a column that is not missing, or NULL.
shared_value <- function(values) {
  values <- unique(as.character(values[!is.na(values)]))
  if (length(values) == 1) values
}

# The values of each block in the order of the first.
on_first_axis <- function(blocks, call) {
  axis <- blocks[[1]]$x
  tolerance <- if (length(axis) > 1) 0.02 * min(abs(diff(axis))) else 0
  same <- function(x) length(x) == length(axis) && all(abs(x - axis) <= tolerance)
  values <- lapply(blocks, function(block) {
    if (same(block$x)) {
      block$y
    } else if (same(rev(block$x))) {
      block$y[, rev(seq_along(axis)), drop = FALSE]
    }
  })
  odd <- blocks[vapply(values, is.null, NA)]
  if (length(odd) > 0) {
    others <- setdiff(unlist(lapply(odd, `[[`, "file")), odd[[1]]$file[1])
    abort_input(c(
      "The spectra are on different axes.",
      x = "{name_beside(blocks[[1]], odd[[1]])} has {describe_axis(axis_names_cpp(axis))}.",
      x = "{name_beside(odd[[1]], blocks[[1]])} has {describe_axis(axis_names_cpp(odd[[1]]$x))}.",
      x = if (length(others) > 0) "Also unlike the first: {listing('file', others)}.",
      i = "Resample them with {.arg axis}: give positions, or {.code axis = \"shared\"}."
    ), "axis", call)
  }
  values
}

# A block by its file, and by its sample too if the `other` is from the same file.
name_beside <- function(block, other) {
  file <- quote_path(block$file[1])
  own <- block$file[1] != other$file[1]
  if (own) file else paste(quote_path(block$columns$sample[1]), "in", file)
}

describe_ends <- function(axis) {
  paste(format_number(axis[c(1, length(axis))], 7), collapse = " to ")
}

# Peak tables have no range: between their peaks and beyond them, they are zero.
shared_axis <- function(blocks, call) {
  curves <- Filter(function(block) !block$peaks, blocks)
  if (length(curves) == 0) {
    return(sort(unique(unlist(lapply(blocks, `[[`, "x")))))
  }
  low <- vapply(curves, function(block) min(block$x), 0)
  high <- vapply(curves, function(block) max(block$x), 0)
  axis <- curves[[1]]$x
  axis <- axis[axis >= max(low) - axis_slack(axis) / 2 & axis <= min(high) + axis_slack(axis) / 2]
  if (length(axis) == 0) {
    curves <- curves[c(which.max(low), which.min(high))]
    abort_input(
      "The spectra share no part of the axis: {name_beside(curves[[1]], curves[[2]])} starts at
       {max(low)}, and {name_beside(curves[[2]], curves[[1]])} ends at {min(high)}.",
      "axis", call
    )
  }
  axis
}

on_axis <- function(block, axis, call) {
  if (block$peaks) {
    return(peaks_on_axis(block, axis))
  }
  if (!covers_axis(block$x, axis)) {
    abort_input(c(
      "{.arg axis} runs from {describe_ends(axis)}, but {.val {block$file[1]}} only from
       {describe_ends(block$x)}.",
      i = "Spectra are never extrapolated."
    ), "axis", call)
  }
  terms <- interpolation_terms(block$x, axis)
  if (length(terms$gap) > 0) {
    note_file(unique(block$file), "gap", warn = TRUE, paste0(
      "the axis has a gap from ", describe_ends(terms$gap), ", in which the values are missing"
    ))
  }
  combine_columns_cpp(block$y, terms, runtime())
}

peaks_on_axis <- function(block, axis) {
  sorted <- sort(axis)
  half <- if (length(axis) > 1) diff(sorted) / 2 else 0
  edges <- c(sorted[1] - half[1], sorted + c(half, half[length(half)])[seq_along(axis)])
  nearest <- c(NA, order(axis), NA)[findInterval(block$x, edges, rightmost.closed = TRUE) + 1]
  matrix(tapply(block$y[1, ], factor(nearest, seq_along(axis)), sum, default = 0), 1)
}
