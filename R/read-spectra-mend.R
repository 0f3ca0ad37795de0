# Mending what instruments leave in spectra: an axis that repeats or steps back, and numbers that
# stand for no value. Each mend is reported.

mend_block <- function(block, file) {
  if (!isTRUE(block$clean)) {
    block$y <- without_markers(block$y, file)
  }
  # is.unsorted() makes no copies, which count in a folder of thousands of files.
  rising <- if (block$x[1] > block$x[length(block$x)]) -block$x else block$x
  if (block$peaks || !is.unsorted(rising, strictly = TRUE)) {
    return(block)
  }
  block <- merge_repeats(block, file)
  kept <- points_in_order(block$x, file, block$joins)
  block$x <- block$x[kept]
  block$y <- block$y[, kept, drop = FALSE]
  block
}

# No instrument measures -1.23e34. It may measure -999, but not beside values that are all small.
without_markers <- function(y, file) {
  at <- find_markers_cpp(y)
  if (length(at) == 0) {
    return(y)
  }
  small <- all(abs(y[-at]) < 200, na.rm = TRUE)
  at <- at[small | abs(y[at]) > 1e4]
  if (length(at) > 0) {
    note_file(file, "marker", paste(
      format_number(y[at[1]]), "was taken for the marker of a missing value,",
      counted(length(at), "time")
    ))
  }
  replace(y, at, NA)
}

# Rounding, or the stitching of scans, can give neighboring points one position.
merge_repeats <- function(block, file) {
  point <- cumsum(c(TRUE, diff(block$x) != 0))
  if (max(point) < length(point)) {
    note_file(file, "repeats", paste(
      "the values were averaged at the repeated",
      listing("position", unique(block$x[duplicated(point)]))
    ))
    counts <- rowsum(t(1 * !is.na(block$y)), point)
    block$y <- nan_as_na(unname(t(rowsum(t(block$y), point, na.rm = TRUE) / counts)))
    block$x <- block$x[!duplicated(point)]
  }
  block
}

# The index of each point to keep, so that the axis rises or falls throughout.
points_in_order <- function(x, file, joins = NULL) {
  if (length(x) == 1 || is_monotone(x)) {
    return(seq_along(x))
  }
  rising <- x * axis_direction(x)
  starts <- overlap_starts(rising)
  if (!is.null(starts)) {
    return(join_detectors(x, starts, file, joins))
  }
  twice <- anyDuplicated(x)
  if (twice > 0) {
    abort_file(file[1], "the position {x[twice]} comes twice.", paste("point", twice))
  }
  note_file(file, "order", warn = TRUE, paste(
    "the axis turns back after", paste0(format_number(x[which(diff(rising) < 0)[1]], 7), ","),
    "so its points were put in order"
  ))
  order(rising)
}

axis_direction <- function(x) {
  if (sum(sign(diff(x))) < 0) -1 else 1
}

# Where each further detector starts on an axis that mostly rises; NULL if it steps back for
# another reason. A detector starts within the one before, goes on at its own pace, and ends later.
overlap_starts <- function(x) {
  starts <- which(diff(x) <= 0) + 1
  parts <- split(x, findInterval(seq_along(x), starts))
  steady <- vapply(parts, function(part) {
    steps <- diff(part)
    length(steps) > 0 && max(steps[c(1, length(steps))]) <= 1.8 * stats::median(steps)
  }, NA)
  onward <- diff(x[c(1, starts)]) > 0 & diff(x[c(starts - 1, length(x))]) > 0
  if (all(steady, onward)) starts
}

# Passes from one detector to the next in the middle of their overlap, unless the format has
# `joins` of its own there.
join_detectors <- function(x, starts, file, joins) {
  cuts <- (x[starts - 1] + x[starts]) / 2
  if (length(joins) == length(cuts) && all(abs(joins - cuts) <= abs(x[starts - 1] - x[starts]))) {
    cuts <- joins
  }
  note_file(file, "overlap", paste(
    "the axis steps back where detectors overlap; they were joined at",
    toString(format_number(cuts, 6))
  ))
  direction <- axis_direction(x)
  which(findInterval(direction * x, cummax(direction * cuts)) == findInterval(seq_along(x), starts))
}

# The first point whose position came before, and not because of rounding or an overlap; or 0.
stray_repeat <- function(x) {
  if (!anyDuplicated(x)) {
    return(0)
  }
  kept <- which(c(TRUE, diff(x) != 0))
  if (length(kept) < 0.6 * length(x)) {
    return(anyDuplicated(x))
  }
  at <- anyDuplicated(x[kept])
  if (at > 0 && is.null(overlap_starts(x[kept] * axis_direction(x)))) kept[at] else 0
}
