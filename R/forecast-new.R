# New data for a forecast, placed in time beside the training series.

# The series in `newdata`. Dated rows, and those of the future, are led by the end of the training
# series, with `given` NA.
new_series <- function(model, newdata, call) {
  blueprint <- model$blueprint$series
  future <- is_future_table(model, newdata)
  data <- as_series_table(newdata, term_variables(blueprint$terms)[1], "newdata", call)
  if (future) {
    data[setdiff(term_variables(blueprint$terms), c(names(data), known_variables(blueprint)))] <- NA
  }
  series <- read_series(blueprint, data, NULL, call, "newdata")
  if (!identical(colnames(series$values), blueprint$variables)) {
    abort_input("{.arg newdata} lacks {listing('column', blueprint$variables)}.", "columns", call)
  }
  if (has_linear_path(model)) {
    check_series_transform(model$model[["lambda"]], series, call)
  }
  if (is.null(blueprint[["date"]])) {
    series$tick <- series$tick + undated_start(model, series, stats::tsp(newdata), call)
  }
  if (future || !is.null(blueprint[["date"]])) led_by_training(model, series, future) else series
}

# A table without any value of the series: it has only dates, or inputs that are known ahead.
is_future_table <- function(model, newdata) {
  blueprint <- model$blueprint$series
  if (!is.data.frame(newdata) || !any(c(blueprint[["date"]], known_variables(blueprint)) %in%
    names(newdata))) {
    return(FALSE)
  }
  response <- all.vars(term_expressions(blueprint$terms)[[1]])
  all(is.na(newdata[intersect(response, names(newdata))]))
}

led_by_training <- function(model, series, future) {
  old <- model$series
  start <- series$tick[1]
  reach <- if (future) min(start, last_measured(old, NULL) + 1) else start
  earlier <- which(old$tick >= reach - model$lags - longest_bridge & old$tick < start)
  series$values <- rbind(take_rows(old$values, earlier), series$values)
  series$tick <- c(old$tick[earlier], series$tick)
  series$given <- c(rep(NA, length(earlier)), series$given)
  series
}

# The tick of the first row of a series without dates, which a trend needs: by the times of a ts;
# or where it overlaps the training series; or else right after that.
undated_start <- function(model, series, tsp, call) {
  old <- model$series
  known <- model$blueprint$series[["tsp"]]
  if (!is.null(tsp) && identical(tsp[3], known[3])) {
    return(round((tsp[1] - known[1]) * known[3]))
  }
  last <- last_measured(old, call)
  old_y <- old$values[old$tick <= last, 1]
  new_y <- series$values[, 1]
  size <- min(max(model$lags, overlap_size), length(old_y), length(new_y))
  starts <- c(
    old$tick[find_run(utils::head(new_y, size), old_y)],
    last - size + 2 - find_run(utils::tail(old_y, size), new_y)
  )
  c(starts, last + 1)[1]
}

# Fewer equal values in a row could be chance.
overlap_size <- 5

# Where the values `run` begin in `values`.
find_run <- function(run, values) {
  starts <- seq_len(length(values) - length(run) + 1)
  for (i in seq_along(run)) {
    starts <- starts[values[starts + i - 1] %in% run[i]]
  }
  starts
}
