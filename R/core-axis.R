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

# list(values, prefix, unit) if the names differ only in a number (900, "900 nm", X900), else NULL.
parse_axis <- function(names) {
  if (is.null(names)) {
    return(NULL)
  }
  # Every step of every fold asks about the same names.
  if (!identical(names, package_state$axis_names)) {
    package_state$axis <- read_axis(names)
    package_state$axis_names <- names
  }
  package_state$axis
}

read_axis <- function(names) {
  axis <- list(values = suppressWarnings(as.numeric(names)), prefix = "", unit = "")
  if (anyNA(axis$values)) {
    if (!all(grepl(axis_pattern, names, perl = TRUE))) {
      return(NULL)
    }
    part <- function(i) sub(axis_pattern, paste0("\\", i), names, perl = TRUE)
    word <- function(i) unique(gsub("[^a-z]", "", tolower(unique(part(i)))))
    axis <- list(values = as.numeric(chartr(",", ".", part(2))), prefix = word(1), unit = word(3))
  }
  if (all(lengths(axis[-1]) == 1, is.finite(axis$values), !anyDuplicated(axis$values))) axis
}

# The axis of a matrix of spectra: from its column names, or else 1, 2, ...
axis_of <- function(x) {
  parse_axis(colnames(x))$values %||% as.double(seq_len(ncol(x)))
}

# For steps that use the neighbors of a point.
ordered_axis <- function(x, call) {
  axis <- axis_of(x)
  direction <- sign(diff(axis))
  turn <- which(direction != direction[1])[1]
  if (!is.na(turn)) {
    abort_input(c(
      "The columns must rise or fall along the axis, but turn back at {axis[turn + 1]}.",
      i = "Put the columns in order."
    ), "axis", call)
  }
  unrounded_axis(axis)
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

# The few names, such as "id", that keep the many others from being an axis.
off_axis <- function(names) {
  if (length(names) < 10 || !is.null(parse_axis(names))) {
    return(character())
  }
  on_axis <- on_common_axis(names)
  if (mean(on_axis) >= 0.8) names[!on_axis] else character()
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
  values <- parse_axis(names)$values %||% as.numeric(names)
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
