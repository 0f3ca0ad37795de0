# The dates of a series: finding their column, and reading them.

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

date_parts <- c("year", "month", "week", "hour")

# In a Turkish locale, tolower() gives the I of TIME no dot.
plain_name <- function(name) {
  tolower(chartr("I", "i", name))
}

# A year that repeats, or a month that starts over, is only a part of the date.
named_like_time <- function(data) {
  name <- plain_name(names(data))
  found <- name %in% c("date", "day", "time", "datetime", "timestamp")
  if (!any(found)) {
    found <- vapply(data, function(x) are_packed_dates(x) && !anyDuplicated(x), NA)
  }
  if (!any(found)) {
    found <- name %in% date_parts
    found[found] <- vapply(which(found), function(j) {
      x <- data[[j]]
      is.numeric(x) && !anyDuplicated(x) && (name[j] == "year" || !is.unsorted(x, na.rm = TRUE))
    }, NA)
  }
  names(data)[found]
}

year_month <- "^((19|20)\\d{2})[-/](0?[1-9]|1[0-2])$"
packed_date <- "^((19|20)\\d{2})(0[1-9]|1[0-2])([0-3]\\d)?$"
# The groups are the year, month, day, hour and minute (5), second (6) and offset from UTC (7).
written_time <- paste0(
  "^(\\d{4})[-/](\\d{1,2})[-/](\\d{1,2})",
  "([ T](\\d{1,2}:\\d{2})(:\\d{2}(?:\\.\\d+)?)? ?(Z|UTC|[-+]\\d{2}(?::?[0-5]\\d)?)?)?$"
)

looks_like_dates <- function(x) {
  if (is.character(x) || is.factor(x)) {
    pattern <- paste0("^[0-9]{1,4}[-/.][0-9A-Za-z]{1,3}[-/.][0-9]{1,4}|", year_month)
    return(any(grepl(pattern, utils::head(x, 100))))
  }
  inherits(x, c("Date", "POSIXt"))
}

# Date, POSIXct or numbers; without a column of dates, the row numbers.
series_times <- function(data, blueprint, n, arg, call) {
  date <- blueprint[["date"]]
  if (is.null(date)) {
    return(seq_len(n))
  }
  time <- evaluate_terms(list(labels = date), data, arg = arg, call = call)[[1]]
  # A model that counts plain numbers goes on doing so, whatever new ones look like.
  packed <- !identical(blueprint$clock$unit, "number") && are_packed_dates(time)
  if (packed || is.character(time) || is.factor(time)) {
    time <- parse_dates(trimws(time), attr(blueprint$clock$origin, "tzone")[1], date, call)
  }
  if (is.null(blueprint[["clock"]])) {
    check_not_year_weeks(time, date, call)
  }
  checked_times(time, date, call)
}

# As plain numbers, they would have a gap at each new year, and run on to week 54. A count that
# happens to look like them passes through the numbers between.
check_not_year_weeks <- function(time, date, call) {
  known <- if (is.numeric(time)) time[!is.na(time)]
  year_week <- "^(19|20)\\d{2}(0[1-9]|[1-4]\\d|5[0-3])$"
  if (length(known) > 0 && grepl(year_week, known[1]) && all(grepl(year_week, known))) {
    abort_input(c(
      "{.var {date}} looks like years and weeks, such as {known[1]}.",
      i = "Give the date of a day in each week, or number the weeks from 1."
    ), "dates", call)
  }
}

checked_times <- function(time, date, call) {
  if (inherits(time, "POSIXt")) {
    return(as.POSIXct(time))
  }
  if (!(is.numeric(time) || inherits(time, "Date")) || any(is.infinite(time))) {
    abort_argument(time, "dates, date-times or finite numbers", date, call)
  }
  # A Date can hide a time of day, which would keep two rows of one day from counting as a repeat.
  if (inherits(time, "Date")) .Date(floor(unclass(time))) else time
}

# Numbers like 20240131 or 202401. The first value spares others the conversion to text.
are_packed_dates <- function(time) {
  known <- if (is.numeric(time) && is.null(dim(time))) time[!is.na(time)]
  length(known) > 0 && grepl(packed_date, known[1]) && all(grepl(packed_date, known))
}

# Only year-first text is read: 01/02/2024 is two different days on two sides of the Atlantic. A
# time without an offset is in the `zone` of the model, if there is one.
parse_dates <- function(text, zone, column, call) {
  text[text %in% ""] <- NA
  text <- sub(year_month, "\\1-\\3-01", sub("-$", "", sub(packed_date, "\\1-\\3-\\4", text)))
  part <- function(groups) sub(written_time, groups, text, perl = TRUE)
  full <- paste0(sub(" $", " 0:00", part("\\1-\\2-\\3 \\5\\6")), ":00")
  read <- function(zone) as.POSIXct(full, tz = zone, format = "%Y-%m-%d %H:%M:%OS")
  time <- read("UTC")
  bad <- which(!is.na(text) & (is.na(time) | !grepl(written_time, text, perl = TRUE)))
  if (length(bad) > 0) {
    abort_input(c(
      "{.var {column}} is not a date like 2024-01-31 in {listing('row', bad)}, such as
       {.val {text[bad[1]]}}.",
      i = "Convert it with its format, as in {.code as.Date(x, format = \"%d.%m.%Y\")}."
    ), "dates", call)
  }
  if (!any(grepl(":", text, fixed = TRUE))) {
    return(as.Date(time))
  }
  offsets <- part("\\7")
  if (all(offsets %in% c("", NA))) {
    return(read(zone %||% "UTC"))
  }
  at_offsets(time, offsets, column, call)
}

# `time` holds local times as if they were UTC. The result is shown at the latest row's offset.
at_offsets <- function(time, offsets, column, call) {
  if (any(offsets %in% "")) {
    abort_input(
      "{.var {column}} has offsets from UTC, but none in {listing('row', which(offsets == ''))}.",
      "dates", call
    )
  }
  digits <- substr(paste0(gsub("\\D", "", offsets), "0000"), 1, 4)
  packed <- suppressWarnings(as.integer(digits)) * ifelse(startsWith(offsets, "-"), -1L, 1L)
  minutes <- sign(packed) * (60 * (abs(packed) %/% 100) + abs(packed) %% 100)
  time <- time - 60 * minutes
  last <- packed[which.max(time)]
  # In the name of a POSIX time zone, the sign is that of the way back to UTC.
  zone <- sprintf(
    "<%+05d>%s%d:%02d", last, if (last > 0) "-" else "+", abs(last) %/% 100, abs(last) %% 100
  )
  .POSIXct(as.double(time), if (last == 0) "UTC" else zone)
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
