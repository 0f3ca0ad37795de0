# What a run of numbers looks like: an axis, a count of samples, or neither.

# Two detectors may overlap, and a fault further on deserves an error of its own.
mostly_monotone <- function(values) {
  steps <- sign(diff(values[!is.na(values)]))
  length(steps) > 0 && abs(sum(steps)) >= 0.85 * length(steps)
}

# In order, with steps that differ by no more than the factor `spread`.
is_regular <- function(values, spread = 3) {
  length(values) > 2 && is_monotone(values) &&
    max(abs(diff(values))) <= spread * min(abs(diff(values)))
}

is_evenly_spaced <- function(values) {
  is_regular(values, 1.05)
}

is_consecutive <- function(values) {
  length(values) > 1 && isTRUE(all(diff(values) == 1)) && values[1] == round(values[1])
}

is_counting <- function(values) {
  is_consecutive(values) && values[1] %in% 0:1
}

# Many positions in the range of wavelengths and wavenumbers, nearly all at regular steps. Sample
# numbers are consecutive or irregular, and times and amounts start at 0.
is_spectral <- function(values) {
  values <- values[!is.na(values)]
  if (length(values) < 20 || max(values) <= 150 || values[1] == 0 || is_consecutive(values)) {
    return(FALSE)
  }
  steps <- diff(values) / stats::median(diff(values))
  fractional <- any(values != round(values))
  isTRUE(mean(if (fractional) steps > 0.4 & steps < 2.5 else steps == 1) >= 0.9)
}

# Whether all `values` are in the range of the `others`, or no further from it than it is wide.
lies_among <- function(values, others) {
  ends <- c(min(others, Inf, na.rm = TRUE), max(others, -Inf, na.rm = TRUE))
  all(values >= ends[1] - diff(ends) & values <= ends[2] + diff(ends))
}

# Which values stand, up to three together, more than ten steps from the ends of a regular axis.
far_from_axis <- function(values) {
  steps <- diff(values) / stats::median(diff(values))
  if (length(values) < 8 || !all(is.finite(steps))) {
    return(integer())
  }
  run <- cumsum(c(1, abs(steps) > 10))
  long <- which(tabulate(run)[run] > 3)
  regular <- length(long) > 0 && mean(abs(steps[long[-1] - 1] - 1) < 0.6) >= 0.9
  if (regular) setdiff(seq_along(values), min(long):max(long)) else integer()
}
