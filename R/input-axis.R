# Column names as positions on a wavelength or wavenumber axis.

axis_pattern <- "^([^0-9]*?)(-?[0-9]+(?:[.,][0-9]+)?(?:e[-+]?[0-9]+)?)[ ._]*(\\D.*)?$"

# Prefixes that R or an export puts before a position, and that say nothing more.
neutral_prefixes <- c(
  "", "x", "w", "wl", "wn", "nm", "cm", "nir", "spc", "spectra", "wavelength", "wavenumber"
)

# list(values, prefix, unit) if the names differ only in a number (900, "900 nm", X900), else NULL.
parse_axis <- function(names) {
  if (is.null(names)) {
    return(NULL)
  }
  # Every step of every fold asks about the same names.
  if (!identical(names, session$axis_names)) {
    session$axis <- read_axis(names)
    session$axis_names <- names
  }
  session$axis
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
  # Names rounded from an even axis would add their rounding to a derivative.
  even <- seq(axis[1], axis[length(axis)], length.out = length(axis))
  if (all(abs(axis - even) <= 0.01 * abs(even[min(2, length(even))] - even[1]))) even else axis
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
    (a$unit == b$unit || "" %in% c(a$unit, b$unit))
}

describe_axis <- function(names) {
  values <- parse_axis(names)$values %||% as.numeric(names)
  paste(length(values), "points from", format(values[1]), "to", format(values[length(values)]))
}
