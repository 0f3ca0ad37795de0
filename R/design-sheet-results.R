# The columns of a run sheet that were filled in at the bench.

read_result_columns <- function(sheet, known, censored) {
  at <- setdiff(seq_along(sheet$header), match_header(known, sheet$header))
  at <- at[sheet$header[at] != "" | colSums(sheet$cells[, at, drop = FALSE] != "") > 0]
  names <- repair_names(sheet$header)[at]
  columns <- Map(function(name, j) read_results(sheet$cells[, j], name, sheet, censored), names, at)
  # The marks are a column of their own, so that they go wherever the results go.
  for (name in names) {
    side <- attr(columns[[name]], "side")
    if (is.null(side)) next
    attr(columns[[name]], "side") <- NULL
    marks <- censored_names(name)
    columns[[marks]] <- ifelse(is.na(side), as.character(columns[[marks]] %||% NA), side)
  }
  columns
}

read_results <- function(cells, name, sheet, censored) {
  blank <- is_missing_cell(cells)
  parts <- result_parts(cells, sheet)
  units <- unique(parts$unit[parts$unit != ""])
  numbers <- replace(parts$number, parts$unit != "" & !has_one_unit(parts), NA)
  words <- which(!blank & is.na(numbers))
  if (length(words) > sum(!is.na(numbers))) {
    if (length(units) > 0 && mean(parts$unit[!blank] != "") >= 0.5) {
      warn_fit(c(
        "{.val {name}} is read as text: its cells have the {listing('unit', units)}.",
        i = "To fit it, give all the results in one unit."
      ), "not_number")
    }
    return(replace(unguard_text(cells), blank, NA))
  }
  warn_about_zeros(cells, name)
  if (length(words) > 0) {
    warn_fit(c(
      "{.val {name}} is read as missing on {listing('line', sheet$lines[words])}.",
      i = "Not a number: {.val {utils::head(unique(cells[words]), 5)}}.",
      i = if (any(grepl("^(?i)(n[. ]*d|not det|bdl|<|lo[dq])", cells[words], perl = TRUE))) {
        "A run in which nothing was detected has not failed. Type its limit, as in {.val <0.05}."
      },
      i = if (any(grepl("^-?[0-9]+[.,][0-9]+$", cells[words]))) {
        "Use the same decimal mark in every cell."
      }
    ), "not_number")
  }
  warn_about_shares(numbers, parts$unit, name)
  with_censored(numbers, ifelse(is.na(numbers), "", parts$side), cells, name, sheet, censored)
}

# list(side, number, unit) for cells such as "< 0.5 mg/L". A unit other than % follows a space.
result_parts <- function(cells, sheet) {
  parts <- list(
    side = character(length(cells)), number = cells_to_numbers(cells, sheet),
    unit = character(length(cells))
  )
  pattern <- "^([<>\u2264\u2265]?)=?\\h*(.*?[0-9])\\h*(%|(?<=\\h)\\p{L}\\H*|(?<=\\h)\u00b0\\H*|)$"
  dressed <- which(is.na(parts$number) & grepl(pattern, cells, perl = TRUE))
  part <- function(which) sub(pattern, which, cells[dressed], perl = TRUE)
  parts$side[dressed] <- part("\\1")
  parts$number[dressed] <- cells_to_numbers(part("\\2"), sheet)
  parts$unit[dressed] <- ifelse(is.na(parts$number[dressed]), "", part("\\3"))
  parts
}

# A word after a few of the numbers is a remark or another unit; a percent sign is neither.
has_one_unit <- function(parts) {
  units <- parts$unit[!is.na(parts$number)]
  all(units %in% c("", "%")) || length(unique(units[units != ""])) == 1 && mean(units != "") >= 0.5
}

with_censored <- function(numbers, side, cells, name, sheet, censored) {
  at <- which(side != "")
  if (length(at) == 0) {
    return(numbers)
  }
  below <- side[at] %in% c("<", "\u2264")
  half <- ifelse(below & numbers[at] > 0, 0.5, 1)
  numbers[at] <- numbers[at] * switch(censored, limit = 1, half = half, missing = NA)
  warn_fit(c(
    "{.val {name}} is beyond a limit on {listing('line', sheet$lines[at])}:
     {.val {cells[at[1]]}} is read as {numbers[at[1]]}.",
    i = "The true value is not known. See whether the conclusions hold with another choice of
         {.arg censored}."
  ), "censored")
  marks <- replace(rep(NA_character_, length(side)), at, ifelse(below, "below", "above"))
  structure(numbers, side = marks)
}

warn_about_shares <- function(numbers, units, name) {
  shares <- which(units == "" & numbers > 0 & numbers < 1)
  percent <- numbers[units == "%"]
  if (length(shares) > 0 && length(percent) > 0 && isTRUE(min(percent) > 5)) {
    warn_fit(c(
      "{.val {name}} has both {percent[1]}% and {numbers[shares[1]]}, which is read as
       {numbers[shares[1]]}%.",
      i = "Write all its results in the same way."
    ), "percent")
  }
}

warn_about_zeros <- function(cells, name) {
  codes <- grep("^0[0-9]+$", cells, value = TRUE)
  if (length(codes) > 0) {
    warn_fit(c(
      "{.val {name}} is read as numbers, so {.val {codes[1]}} loses its leading zeros.",
      i = "To keep codes as text, start each with an apostrophe, as in '{codes[1]}."
    ), "leading_zero")
  }
}
