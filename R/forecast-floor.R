# Series that cannot be negative. `settings$floor` says whether forecasts are held at zero, and
# `settings$nonnegative` what the user said.

# Being positive is no proof: so are summer temperatures. An amount shows itself by crowding
# against zero, or by a long upper tail.
series_floor <- function(series, nonnegative, call) {
  y <- series$values[, 1]
  below <- sort(series$given[which(y < 0)])
  y <- y[!is.na(y)]
  # After a correction for the blank, some readings of an amount fall below zero.
  if (isTRUE(nonnegative) && length(below) > length(y) / 3) {
    abort_input(
      "{.arg nonnegative} is TRUE, but over a third of the series is below 0:
       {listing('row', below)}.", "range", call
    )
  }
  if (isTRUE(nonnegative) && length(below) > 0) {
    inform_fit("The series is below 0 in {listing('row', below)}; forecasts will not be.", "floor")
  }
  skewness <- mean((y - mean(y))^3) / stats::sd(y)^3
  crowded <- length(y) * stats::pnorm(0, mean(y), stats::sd(y)) >= 3
  nonnegative %||% (min(y) >= 0 && (crowded || isTRUE(skewness > 0.5)))
}

with_floor <- function(model, values) {
  if (isTRUE(model$settings[["floor"]])) pmax(values, 0) else values
}

# Where the guess decides a forecast, the user is told.
report_guessed_floor <- function(model, fit) {
  settings <- model$settings
  if (!isTRUE(settings[["positive"]]) || !is.null(settings[["nonnegative"]]) || all(fit > 0)) {
    return()
  }
  inform_fit(if (settings$floor) {
    "The forecast is held at 0. If the series can be negative, fit it with
     {.code nonnegative = FALSE}."
  } else {
    "The forecast falls below 0. If the series cannot, fit it with {.code nonnegative = TRUE}."
  }, "floor")
}
