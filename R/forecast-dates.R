# The dates of a series, and the clock that counts them in whole steps.

# The name of the column, FALSE if the user wants none, or NULL if there is none. `used` are the
# variables of a formula.
find_date_column <- function(data, date, used, call) {
  if (isFALSE(date)) {
    return(date)
  }
  if (!is.null(date)) {
    return(check_string(date, call = call))
  }
  found <- names(data)[vapply(data, looks_like_dates, NA)]
  if (length(found) == 0 && length(data) > 1) {
    found <- named_like_time(data[setdiff(names(data), used)])
  }
  if (length(found) > 1) {
    abort_input(
      "The dates could be in {listing('column', found)}; name one as {.arg date}.", "dates", call
    )
  }
  if (length(found) == 1) found
}

# A year that repeats, or a month that starts over, is only a part of the date.
named_like_time <- function(data) {
  name <- tolower(names(data))
  found <- name %in% c("date", "day", "time", "datetime", "timestamp")
  if (!any(found)) {
    found <- name %in% c("year", "month", "week", "hour")
    found[found] <- vapply(which(found), function(j) {
      x <- data[[j]]
      is.numeric(x) && !anyDuplicated(x) && (name[j] == "year" || !is.unsorted(x, na.rm = TRUE))
    }, NA)
  }
  names(data)[found]
}

year_month <- "^((19|20)\\d{2})[-/](0?[1-9]|1[0-2])$"
packed_date <- "^((19|20)\\d{2})(0[1-9]|1[0-2])([0-3]\\d)$"

looks_like_dates <- function(x) {
  if (is.character(x) || is.factor(x)) {
    pattern <- paste0("^[0-9]{1,4}[-/.][0-9A-Za-z]{1,3}[-/.][0-9]{1,4}|", year_month)
    return(any(grepl(pattern, utils::head(x, 100))))
  }
  inherits(x, c("Date", "POSIXt"))
}

# Date, POSIXct or numbers; without a `date` column, the row numbers.
series_times <- function(data, date, n, arg, call) {
  if (is.null(date)) {
    return(seq_len(n))
  }
  time <- evaluate_terms(list(labels = date), data, arg = arg, call = call)[[1]]
  if (are_written_dates(time)) {
    time <- parse_dates(trimws(time), date, call)
  }
  if (inherits(time, "POSIXt")) {
    return(as.POSIXct(time))
  }
  if (!(is.numeric(time) || inherits(time, "Date")) || any(is.infinite(time))) {
    abort_argument(time, "dates, date-times or finite numbers", date, call)
  }
  # A Date can hide a time of day, which would keep two rows of one day from counting as a repeat.
  if (inherits(time, "Date")) .Date(floor(unclass(time))) else time
}

# Text, or numbers like 20240131. The first value spares other numbers the conversion to text.
are_written_dates <- function(time) {
  if (!is.numeric(time)) {
    return(is.character(time) || is.factor(time))
  }
  known <- time[!is.na(time)]
  length(known) > 0 && grepl(packed_date, known[1]) && all(grepl(packed_date, known))
}

# Only year-first text is read: 01/02/2024 is two different days on two sides of the Atlantic.
parse_dates <- function(text, column, call) {
  text[text %in% ""] <- NA
  text <- sub(year_month, "\\1-\\3-01", sub(packed_date, "\\1-\\3-\\4", text))
  pattern <- "^(\\d{4})[-/](\\d{1,2})[-/](\\d{1,2})([ T](\\d{1,2}:\\d{2})(:\\d{2})?Z?)?$"
  full <- paste0(sub(" $", " 0:00", sub(pattern, "\\1-\\2-\\3 \\5\\6", text)), ":00")
  time <- as.POSIXct(full, tz = "UTC", format = "%Y-%m-%d %H:%M:%S")
  bad <- which(!is.na(text) & (is.na(time) | !grepl(pattern, text)))
  if (length(bad) > 0) {
    abort_input(c(
      "{.var {column}} is not a date like 2024-01-31 in {listing('row', bad)}, such as
       {.val {text[bad[1]]}}.",
      i = "Convert it with {.fn as.Date}."
    ), "dates", call)
  }
  if (any(grepl(":", text, fixed = TRUE))) time else as.Date(time)
}

report_dates <- function(time, column, call) {
  repeated <- time[duplicated(time, incomparables = NA)]
  if (length(repeated) > 0) {
    abort_input(c(
      "{.var {column}} repeats {format(repeated[1])}, in
       {listing('row', which(time == repeated[1]))}.",
      i = "A series has one row for each time: average such rows, or keep one."
    ), "dates", call)
  }
  if (anyNA(time)) {
    inform_fit("Not using {listing('row', which(is.na(time)))}: the date is missing.", "dates")
  }
  if (is.unsorted(time, na.rm = TRUE)) {
    inform_fit("The rows were put in order of {.var {column}}.", "dates")
  }
}

# `unit` is what is counted, `step` how many of them make a tick, and `origin` is tick 0. Days
# and months are those of the calendar, whose lengths vary.
find_clock <- function(time) {
  unit <- "number"
  day <- NA
  if (!is.numeric(time)) {
    parts <- as.POSIXlt(time)
    daily <- length(unique(3600 * parts$hour + 60 * parts$min + parts$sec)) == 1
    day <- common_day_of_month(as.Date(parts))
    unit <- if (!daily) "second" else if (is.na(day)) "day" else "month"
  }
  steps <- diff(count_units(time, unit))
  step <- if (length(steps) > 0) min(steps) else 1
  list(unit = unit, step = step, origin = time[1], day_of_month = day)
}

# 31 stands for the last day of each month, and NA for dates that are not monthly.
common_day_of_month <- function(days) {
  day <- unique(as.POSIXlt(days)$mday)
  if (all(as.POSIXlt(days + 1)$mday == 1)) 31 else if (length(day) == 1) day else NA
}

count_units <- function(time, unit) {
  if (unit %in% c("number", "second")) {
    return(as.double(time))
  }
  parts <- as.POSIXlt(time)
  if (unit == "month") 12 * parts$year + parts$mon else as.double(as.Date(parts))
}

# `rows` name the times in an error.
as_ticks <- function(time, clock, rows, call) {
  mismatch <- is.numeric(time) != (clock$unit == "number") ||
    (clock$unit == "second" && inherits(time, "Date"))
  if (mismatch) {
    abort_input("The dates are not of the kind that the model was fitted to.", "dates", call)
  }
  exact <- (count_units(time, clock$unit) - count_units(clock$origin, clock$unit)) / clock$step
  ticks <- round(exact)
  off <- which(abs(exact - ticks) > 0.01 | duplicated(ticks))
  if (length(off) > 0) {
    abort_input(c(
      "The dates are not evenly spaced: the step is {describe_step(clock)}, but
       {format(time[off[1]])} in row {rows[off[1]]} falls between two.",
      i = "Round the dates to a common step, or set {.code date = FALSE} to ignore them."
    ), "dates", call)
  }
  ticks
}

as_times <- function(ticks, clock) {
  elapsed <- ticks * clock$step
  if (clock$unit %in% c("number", "second")) {
    return(clock$origin + elapsed)
  }
  day <- as.Date(as.POSIXlt(clock$origin))
  if (clock$unit == "day") {
    return(day + elapsed)
  }
  month_start <- function(months) as.Date(ISOdate(1900 + months %/% 12, months %% 12 + 1, 1))
  months <- count_units(day, "month") + elapsed
  pmin(month_start(months) + clock$day_of_month, month_start(months + 1)) - 1
}

describe_step <- function(clock) {
  if (clock$unit == "number") format_number(clock$step) else counted(clock$step, clock$unit)
}
