# Column names as positions on a wavelength or wavenumber axis.

# A prefix, a number and a unit. A dash after a letter is a hyphen, not a minus.
axis_pattern <- paste0(
  "^([^0-9]*?)", "((?:(?<![A-Za-z])-)?[0-9]+(?:[.,][0-9]+)?(?:e[-+]?[0-9]+)?)", "[ ._]*(\\D.*)?$"
)

# Prefixes that R or an export puts before a position, and that say nothing more.
neutral_prefixes <- c(
  "", "x", "w", "wl", "wn", "nm", "cm", "nir", "spc", "spectra", "wavelength", "wavenumber"
)

axis_units <- c("", "nm", "cm", "um", "m", "ppm", "hz", "ev", "min", "s")

# Prefixes of scores, which are numbered but lie on no axis.
score_prefixes <- c("pc", "lv", "cv", "comp")

unit_spellings <- c(cm = "1/cm", wn = "1/cm", wavenumber = "1/cm", nm = "nm", um = "um")

# list(values, prefix, unit) if the names differ only in a number (900, "900 nm", X900), and no
# number repeats; else NULL.
parse_axis <- function(names) {
  axis <- read_axis(names)
  if (!anyDuplicated(axis$values)) axis
}

read_axis <- function(names) {
  if (!any(grepl("[0-9]", names[1]))) {
    return(NULL)
  }
  axis <- list(values = suppressWarnings(as.numeric(names)), prefix = "", unit = "")
  if (anyNA(axis$values)) {
    axis <- read_labeled_axis(names)
  }
  if (!is.null(axis) && all(lengths(axis[-1]) == 1, is.finite(axis$values))) axis
}

read_labeled_axis <- function(names) {
  found <- regexpr(axis_pattern, names, perl = TRUE)
  if (anyNA(found) || any(found < 0)) {
    return(NULL)
  }
  start <- attr(found, "capture.start")
  end <- start + attr(found, "capture.length") - 1L
  parts <- lapply(1:3, function(i) substring(names, start[, i], end[, i]))
  word <- function(text) unique(gsub("[^a-z]", "", tolower(unique(text))))
  values <- as.numeric(sub(",", ".", parts[[2]], fixed = TRUE))
  # read.csv() writes -23 as X.23, and 23 as X23.
  if (setequal(parts[[1]], c("X", "X."))) {
    values <- ifelse(parts[[1]] == "X.", -values, values)
  }
  list(values = values, prefix = word(parts[[1]]), unit = word(parts[[3]]))
}

# What the door makes of column names: `axis`, with NA for a few columns that lie beside it, and
# its `units`. Numbered names such as V1 or gene12 give positions, but are no spectrum.
# `repaired` are other names for them, if some are blank or repeated.
column_axis <- function(names) {
  # Predictions ask about the same names again and again.
  if (!is.null(names) && !identical(names, package_state$axis_names)) {
    repaired <- repair_names(names)
    package_state$axis <- find_axis(names)
    package_state$axis$repaired <- if (!identical(names, repaired)) repaired
    package_state$axis_names <- names
  }
  if (!is.null(names)) package_state$axis
}

find_axis <- function(names) {
  on_axis <- rep(TRUE, length(names))
  axis <- read_axis(names)
  if (is.null(axis) && length(names) >= 10 && grepl("[0-9]", names[length(names) %/% 2])) {
    on_axis <- on_common_axis(names)
    axis <- if (mean(on_axis) >= 0.8) read_axis(names[on_axis])
  }
  if (is.null(axis)) {
    return(list())
  }
  unit <- unit_spellings[intersect(c(axis$unit, axis$prefix), names(unit_spellings))]
  unit <- c(if (axis$prefix %in% score_prefixes) "component", unit, setdiff(axis$unit, ""))
  numbered <- !axis$prefix %in% neutral_prefixes
  list(
    axis = replace(rep(NA_real_, length(names)), on_axis, axis$values),
    units = list(x = if (length(unit) > 0) unit[[1]], numbered = numbered)
  )
}

# The positions of the columns of a data object: its axis, or else 1, 2, ...
axis_of <- function(data) {
  data$axis %||% as.double(seq_len(ncol(data$x)))
}

is_spectrum <- function(data) {
  !is.null(data$axis) && !isTRUE(data$units$numbered) && is_monotone(data$axis)
}

# For defaults that differ between spectra and tables. Columns are spectra if their names make an
# axis with nearly even steps. Others, such as the masses of a table of peaks or columns without
# names, are spectra only if they are many and each differs little from the next.
looks_like_spectra <- function(data) {
  p <- ncol(data$x)
  named <- !is.null(data$axis) && !isTRUE(data$units$numbered)
  if (p < 30 || anyNA(data$axis)) {
    return(named && !anyNA(data$axis))
  }
  gaps <- if (named) steps_of(sort(data$axis))
  if (named && stats::median(abs(steps_of(gaps))) <= 0.4 * stats::median(gaps)) {
    return(TRUE)
  }
  x <- data$x[even_positions(nrow(data$x), 20), , drop = FALSE]
  steps <- rowMeans((x[, -1, drop = FALSE] - x[, -p, drop = FALSE])^2, na.rm = TRUE)
  spread <- rowMeans((x - rowMeans(x, na.rm = TRUE))^2, na.rm = TRUE)
  isTRUE(stats::median(steps / spread, na.rm = TRUE) < 0.2)
}

# For steps that use the neighbors of a point. A position may repeat where two detectors meet.
ordered_axis <- function(data, repeats = FALSE) {
  axis <- axis_of(data)
  direction <- sign(diff(axis))
  if (!repeats && any(direction == 0)) {
    abort_input(c(
      "The position {axis[which(direction == 0)[1]]} is on the axis twice.",
      i = "Drop one of the two columns, or put {.fn prep_resample} first."
    ), "axis")
  }
  turn <- which(direction == -c(direction[direction != 0], 1)[1])[1]
  if (!is.na(turn)) {
    abort_input(c(
      "The columns must rise or fall along the axis, but turn back at {axis[turn + 1]}.",
      i = "Put the columns in order."
    ), "axis")
  }
  if (any(direction == 0)) axis else unrounded_axis(axis)
}

# After which points the axis jumps, as it does where prep_window() cut a region out: by a step
# five times as long as both of its neighbors.
axis_gaps <- function(axis) {
  steps <- abs(diff(axis))
  which(steps > 5 * pmax(c(Inf, steps[-length(steps)]), c(steps[-1], Inf)))
}

# Names rounded from an even axis would add their rounding to a derivative. An axis counts as
# even if it is within 1% of a step of a straight line or, when it is long and its last digit is
# small beside the step, within the rounding of that digit.
unrounded_axis <- function(axis) {
  index <- seq_along(axis) - (length(axis) + 1) / 2
  step <- sum(index * axis) / max(sum(index^2), 0.5)
  off <- function(line) max(abs(axis - line))
  ends <- seq(axis[1], axis[length(axis)], length.out = length(axis))
  if (off(ends) <= 0.01 * abs(step)) {
    return(ends)
  }
  digit <- Find(function(unit) off(round(axis / unit) * unit) < 1e-6 * unit, 10^(0:-4)) %||% 0
  line <- mean(axis) + step * index
  if (length(axis) >= 50 && digit <= 0.3 * abs(step) && off(line) <= 0.6 * digit) line else axis
}

# Which names follow the commonest pattern with a number in it.
on_common_axis <- function(names) {
  pattern <- ifelse(grepl("[0-9]", names), gsub("[^A-Za-z]", "", names), NA)
  patterns <- unique(pattern[!is.na(pattern)])
  pattern %in% patterns[which.max(tabulate(match(pattern, patterns)))]
}

# For each wanted name, the column at the same position, NA if there is none; NULL if the two
# are not axes of one kind. Positions may differ by rounding: 2% of the smallest step.
match_axis <- function(wanted, given) {
  wanted <- parse_axis(wanted)
  given <- parse_axis(given)
  if (is.null(wanted) || is.null(given) || !same_kind_of_axis(wanted, given)) {
    return(NULL)
  }
  tolerance <- 0.02 * min(diff(sort(wanted$values)), if (length(wanted$values) == 1) 0)
  order <- order(given$values)
  sorted <- given$values[order]
  nearest <- findInterval(wanted$values, (sorted[-1] + sorted[-length(sorted)]) / 2) + 1
  ifelse(abs(sorted[nearest] - wanted$values) <= tolerance, order[nearest], NA)
}

same_kind_of_axis <- function(a, b) {
  (a$prefix == b$prefix || all(c(a$prefix, b$prefix) %in% neutral_prefixes)) &&
    (a$unit == b$unit || any(c(a$unit, b$unit) == "") && all(c(a$unit, b$unit) %in% axis_units))
}

describe_axis <- function(names) {
  values <- if (is.numeric(names)) names else read_axis(names)$values
  paste(length(values), "points from", format(values[1]), "to", format(values[length(values)]))
}

check_axis <- function(axis, call = rlang::caller_env()) {
  if (!is.numeric(axis) || length(axis) == 0 || !all(is.finite(axis)) || !is_monotone(axis)) {
    abort_argument(axis, "numbers that rise or fall", "axis", call)
  }
  as.double(axis)
}

is_monotone <- function(values) {
  !anyNA(values) && (all(diff(values) > 0) || all(diff(values) < 0))
}

# Allows for the rounding of names.
axis_slack <- function(axis) {
  1e-10 * max(abs(axis))
}

covers_axis <- function(from, to) {
  min(to) >= min(from) - axis_slack(from) && max(to) <= max(from) + axis_slack(from)
}
