# From what users pass to a series, and from a series to its windows.
#
# A series has, for each dated row in time order: `values` (the response, then the covariates),
# `time`, `tick` (its time in steps), `row` (its place among all `length` rows in time order) and
# `given` (its row in the input). `clock` turns times into ticks and back.

# The table to read, and the blueprint by which it and new data are read.
series_source <- function(given, date, known, call) {
  formula <- given$formula
  data <- if (is.null(formula)) given$x else given$table
  tabular <- is.data.frame(data)
  tsp <- stats::tsp(data)
  data <- if (is.null(data)) list() else as_series_table(data, "y", "x", call)
  known <- known_terms(known, data, call)
  used <- c(all.vars(formula), term_variables(known))
  date <- find_date_column(data, date, used, call)
  if (tabular && is.null(date)) {
    inform_fit("There is no column of dates, so the rows are taken as consecutive.", "dates")
  }
  dated <- names(data)[vapply(data, looks_like_dates, NA)]
  labels <- if (tabular && length(data) > 1) setdiff(name_column(data), used)
  skip <- c(if (is.character(date)) date, dated, labels)
  terms <- if (!is.null(formula)) lagged_terms(formula, data, skip, call)
  terms <- with_known_terms(terms %||% table_terms(data, skip, call), known, skip, call)
  list(
    data = data, env = if (!is.null(formula)) environment(formula),
    arg = if (is.null(formula)) "x" else "data",
    blueprint = list(
      terms = terms, date = if (is.character(date)) date, tsp = tsp, known = known$labels
    )
  )
}

known_terms <- function(known, data, call) {
  if (inherits(known, "formula") && length(known) == 2) {
    return(formula_parts(known, data, NULL, call)$predictors)
  }
  if (!is.null(known) && (!is.character(known) || anyNA(known))) {
    abort_argument(known, "names of columns, or a formula such as ~ wind", "known", call)
  }
  list(labels = unique(known))
}

# What is known ahead is a covariate too.
with_known_terms <- function(terms, known, skip, call) {
  wrong <- intersect(known$labels, c(terms$labels[1], skip))
  if (length(wrong) > 0) {
    abort_input("{.arg known} cannot be the series or its dates: {.var {wrong}}.", "known", call)
  }
  terms$labels <- union(terms$labels, known$labels)
  for (part in c("calls", "products")) {
    terms[[part]][names(known[[part]])] <- known[[part]]
  }
  terms
}

only_terms <- function(terms, labels) {
  terms$products <- terms$products[names(terms$products) %in% labels]
  terms$labels <- labels
  terms$calls <- terms$calls[names(terms$calls) %in% operand_labels(terms)]
  terms
}

known_variables <- function(blueprint) {
  term_variables(only_terms(blueprint$terms, blueprint[["known"]]))
}

# Which columns of the values are known ahead.
columns_known_ahead <- function(model) {
  model$settings[["layout"]]$known
}

as_series_table <- function(x, name, arg, call) {
  if (is.data.frame(x)) {
    return(x)
  }
  if (!is.numeric(x) || length(dim(x)) > 2) {
    abort_argument(x, "a numeric series or a data frame", arg, call)
  }
  if (NCOL(x) > 1) as.data.frame(x) else new_table(stats::setNames(list(as.vector(x)), name))
}

table_terms <- function(data, skip, call) {
  labels <- setdiff(names(data), skip)
  if (length(labels) > 1 && plain_name(labels[1]) %in% c(date_parts, "quarter")) {
    abort_input(c(
      "{.var {labels[1]}} would be forecast, but looks like a part of the date.",
      i = "Join the parts in one column, as with {.code ISOdate(year, month, 1)}, and name the
           series in a formula such as {.code y ~ 1}."
    ), "dates", call)
  }
  if (length(labels) > 1) {
    inform_fit(
      "Forecasting {.val {labels[1]}}, with {listing('covariate', labels[-1])}.", "response"
    )
  }
  list(labels = labels)
}

lagged_terms <- function(formula, data, skip, call) {
  if (length(formula) != 3) {
    abort_input("The formula needs the series on its left, as in {.code y ~ 1}.", "formula", call)
  }
  response <- single_term(formula[[2]])
  covariates <- if (!identical(formula[[3]], 1)) formula_parts(formula, data, skip, call)$predictors
  list(
    labels = union(response$labels, setdiff(covariates$labels, skip)),
    calls = c(response$calls, covariates$calls), products = covariates$products
  )
}

# One such value can decide a fit by least squares. Loggers write a row of nines for "no value".
warn_of_wild_values <- function(series) {
  for (name in colnames(series$values)) {
    values <- series$values[, name]
    bulk <- stats::quantile(values, c(0.05, 0.95), na.rm = TRUE, names = FALSE)
    beyond <- pmax(bulk[1] - values, values - bulk[2]) / diff(bulk)
    limit <- ifelse(abs(values) %in% c(99, 99.9, 999, 999.9, 9999, 99999), 3, 30)
    rows <- which(is.finite(beyond) & beyond > limit)
    if (length(rows) > 0) {
      warn_fit(c(
        "{.var {name}} is far from its other values in {listing('row', sort(series$given[rows]))},
         such as {format_number(values[rows[1]])}.",
        i = "If that is a code for a missing value, replace it with {.code NA}."
      ), "outlier")
    }
  }
}

read_series <- function(blueprint, data, env, call, arg) {
  columns <- evaluate_terms(blueprint$terms, data, env, arg, call)
  if (length(columns) > 0 && NCOL(columns[[1]]) > 1) {
    abort_input("A forecast is of one series; fit each by itself.", "response", call)
  }
  if (is.null(blueprint[["clock"]])) {
    blueprint$terms <- freeze_terms(blueprint$terms, columns, data, env %||% emptyenv(), call)
    blueprint$terms$levels <- if (!is.null(env) || !is.null(blueprint[["known"]])) {
      operand_levels(columns[-1], call)
    }
  }
  values <- bind_columns(term_values(blueprint$terms, columns, call), arg, call)
  colnames(values)[1] <- names(columns)[1]
  check_cells(values, gaps = TRUE, arg, call)
  time <- series_times(data, blueprint, nrow(values), arg, call)
  given <- order(time, na.last = NA)
  if (length(given) == 0) {
    abort_input("{.arg {arg}} has no rows with a date or a value.", "size", call)
  }
  report_dates(time, blueprint[["date"]], call)
  if (is.null(blueprint[["clock"]])) {
    blueprint$clock <- find_clock(time[given])
    blueprint$variables <- colnames(values)
    blueprint$known_columns <- find_known_columns(blueprint, columns, call)
  }
  tick <- as_ticks(time[given], blueprint$clock, given, call)
  given <- given[!is.na(tick)]
  if (length(given) == 0) {
    abort_input("{.arg {arg}} has no row on a working day of the series.", "size", call)
  }
  list(
    values = take_rows(values, given), time = time[given], tick = tick[!is.na(tick)],
    row = sort(given), given = given, length = length(time), blueprint = blueprint
  )
}

# A factor or a product has several columns.
find_known_columns <- function(blueprint, columns, call) {
  terms <- blueprint$terms
  if (!is.null(blueprint[["known"]])) {
    others <- only_terms(terms, setdiff(terms$labels, blueprint$known))
    values <- term_values(others, columns[operand_labels(others)], call)
    setdiff(which(!blueprint$variables %in% colnames(bind_columns(values, "data", call))), 1L)
  }
}

check_series_transform <- function(transform, series, call) {
  y <- in_given_rows(series, series$values[, 1, drop = FALSE])
  check_transform(transform, replace(y, is.na(y), 1), call)
}

# For the rows at `ticks`: all variables one step before, then two steps before, and so on.
lagged_values <- function(series, lags, ticks = series$tick) {
  values <- series$values
  x <- do.call(cbind, lapply(seq_len(lags), function(lag) {
    take_rows(values, match(ticks - lag, series$tick))
  }))
  dimnames(x) <- list(NULL, paste0(colnames(values), "_lag", rep(1:lags, each = ncol(values))))
  x
}

known_values <- function(series, columns, ticks) {
  values <- series$values[match(ticks, series$tick), columns, drop = FALSE]
  with_dimnames(values, NULL, sprintf("%s_lag0", colnames(values)))
}

# The inputs of the model inside: the window, what is known of the step itself, and for a linear
# path the time.
joined_inputs <- function(model, window, known, ticks) {
  cbind(window, known, if (isTRUE(model$settings[["linear_path"]])) cbind(time = ticks))
}

window_inputs <- function(model, series, ticks, lags = model$lags) {
  known <- known_values(series, columns_known_ahead(model), ticks)
  joined_inputs(model, lagged_values(series, lags, ticks), known, ticks)
}

# Which rows of the training series the model inside was fitted to.
fitted_windows <- function(model) {
  usable_history(model$series, columns_known_ahead(model)) >= model$lags
}

# For each row, how many complete steps lie right before it; 0 if it lacks the value to predict or
# one in the columns `known`.
usable_history <- function(series, known) {
  n <- length(series$tick)
  linked <- c(FALSE, diff(series$tick) == 1 & stats::complete.cases(series$values)[-n])
  history <- seq_len(n) - cummax(ifelse(linked, 0L, seq_len(n)))
  ifelse(stats::complete.cases(series$values[, c(1, known), drop = FALSE]), history, 0L)
}

fewest_windows <- 8

# The longest window that the fit will use.
window_width <- function(series, settings, call) {
  history <- usable_history(series, settings$layout$known)
  width <- settings$lags %||% settings$max_lags
  counts <- rev(cumsum(rev(tabulate(pmin(history, width), width))))
  shortest <- settings$lags %||% 1
  if (counts[shortest] < fewest_windows) {
    abort_input(c(
      "A forecast needs {fewest_windows} whole windows, but the series has {counts[shortest]} of
       length {shortest}.",
      i = "It has {counted(series$length, 'row')}, with a step of
           {describe_step(series$blueprint$clock)}."
    ), "size", call)
  }
  if (!is.null(settings$lags)) {
    return(width)
  }
  longest <- sum(counts >= max(fewest_windows, counts[1] / 2))
  if (longest < width) {
    inform_fit("Trying windows of up to {longest} step{?s}: too few longer ones are whole.", "gaps")
  }
  longest
}

# Training data: windows of `width` steps, of which at least the shortest in use is complete.
training_windows <- function(series, width, settings, call) {
  kept <- which(usable_history(series, settings$layout$known) >= settings$lags %||% 1L)
  check_memory(32 * length(kept) * width * ncol(series$values), "Making the windows", call = call)
  y <- series$values[kept, 1, drop = FALSE]
  list(
    x = window_inputs(list(settings = settings), series, series$tick[kept], width),
    y = as_numeric_response(y, colnames(y), call), row = series$row[kept], grouping = "off"
  )
}

whole_windows <- function(data) {
  data_rows(data, which(stats::complete.cases(data$x)))
}

report_lost_windows <- function(series, lags, windows) {
  possible <- last_measured(series, NULL) - series$tick[1] + 1 - lags
  if (windows < possible) {
    inform_fit(
      "Gaps remove {format(possible - windows, big.mark = ',')} of {counted(possible, 'window')};
       the first gap is at {format(first_gap(series))}.", "gaps"
    )
  }
}

first_gap <- function(series) {
  ticks <- series$tick
  starts <- c(ticks[which(diff(ticks) > 1)] + 1, ticks[!stats::complete.cases(series$values)])
  as_times(min(starts), series$blueprint$clock)
}
