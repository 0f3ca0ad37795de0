# The search for whichever of cost, epsilon and gamma was not given.

# `x` is preprocessed and `y` standardized. Returns the three values and the record of the search.
tune_svr <- function(model, data, x, y, y_scale, call) {
  settings <- model$settings
  search <- settings$search
  sample <- search_sample(data, settings$folds, search$max_rows, call)
  space <- unitless_space(x[sample$rows, , drop = FALSE])
  ranges <- svr_ranges(settings, space)
  units <- c(1, 1, space$unit^2)
  check_search_memory(length(sample$rows), length(sample$splits), search, call)
  found <- svr_search_cpp(
    space$x, on_grid(y[sample$rows]), sample$splits, settings$metric == "mae",
    log(pmax(signif(ranges * units, 10), 1e-300)), search$particles, search$iterations, new_seed(),
    runtime("Tuning SVR")
  )
  if (all(is.na(found$scores))) {
    abort_input("No candidate could be solved; lower {.arg cost}.", "convergence", call)
  }
  # Rounding must neither move a given value nor leave a range.
  values <- pmin(pmax(exp(found$positions) / units, ranges[, 1]), ranges[, 2])
  candidates <- new_table(list(
    cost = values[1, ], epsilon = values[2, ], gamma = values[3, ],
    score = replace(y_scale * found$scores, is.na(found$scores), NA),
    iteration = rep(seq_len(search$iterations), each = search$particles),
    particle = rep(seq_len(search$particles), search$iterations)
  ))
  fit <- c(
    lapply(candidates[svr_settings], `[`, which.min(found$scores)),
    list(search = candidates, search_ranges = ranges, search_rows = length(sample$rows))
  )
  for (name in svr_edges(fit)) {
    warn_edge(name, fit[[name]], "To look further, give a wider range in swarm().")
  }
  fit
}

# The `rows` that the search uses, and their `splits`.
search_sample <- function(data, folds, max_rows, call) {
  n <- nrow(data$x)
  if (n <= max_rows) {
    return(list(rows = seq_len(n), splits = make_splits(folds, data, call)))
  }
  data$groups <- replicate_groups(data)
  rows <- subsample_rows(data$groups, max_rows)
  inform_fit(c(
    "The search uses a random {length(rows)} of the {n} rows; the final model uses all.",
    i = "{.arg max_rows} in {.fn swarm} sets this number."
  ), "subsample")
  part <- lapply(data, take_rows, rows)
  list(rows = rows, splits = in_fold(make_splits(subset_folds(folds, rows, n), part, call)))
}

# Whole groups, unless they are so large that too few would fit to make folds of. Then rows are
# drawn singly, starting with one from each of ten groups.
subsample_rows <- function(group, size) {
  counts <- tabulate(group)
  if (max(counts) <= size / 20) {
    shuffled <- sample.int(length(counts))
    return(which(group %in% shuffled[cumsum(counts[shuffled]) <= size]))
  }
  rows <- sample.int(length(group))
  sort(union(utils::head(rows[!duplicated(group[rows])], 10), rows)[seq_len(size)])
}

# `x` centered and divided by its `unit`, the root mean square distance between samples.
unitless_space <- function(x) {
  columns <- column_moments_cpp(x, runtime())
  unit <- sqrt(2 * sum(columns$sd^2))
  unit <- if (unit > 0) unit else 1
  x <- standardize_cpp(x, columns$mean, rep(1 / unit, ncol(x)), runtime())
  list(x = on_grid(x), unit = unit)
}

# A swarm turns the least difference into another path. Without their last digits, data in other
# units are the same data, and lead to the same choice.
on_grid <- function(x) {
  round(x * 2^26) / 2^26
}

# A row of two limits for each setting; they are equal for one that is given.
svr_ranges <- function(settings, space) {
  ranges <- lapply(stats::setNames(nm = svr_settings), function(name) {
    rep(settings[[name]], 2) %||% settings$search[[name]] %||% default_gamma_range(space)
  })
  `colnames<-`(do.call(rbind, ranges), c("lower", "upper"))
}

default_gamma_range <- function(space) {
  rows <- seq_len(nrow(space$x))
  neighbor <- stats::median(nearest_distances_cpp(space$x, space$x, rows, rows, runtime()))
  c(1e-3, min(max(2 / neighbor^2, 10), 1e4)) / space$unit^2
}

# The distances, a kernel and a factorization for each thread, and two iterations' solutions.
check_search_memory <- function(rows, splits, search, call) {
  threads <- min(thread_count(), search$particles)
  bytes <- 8 * rows^2 * (1 + 3.3 * threads) + 8 * search$particles * splits * rows
  check_memory(bytes, "The search", "Lower `max_rows` in swarm().", call)
}

# The tuned settings that lie within 1% of an end of their range, on the scale of the search.
svr_edges <- function(fit) {
  ranges <- fit[["search_ranges"]]
  if (is.null(ranges)) {
    return(character())
  }
  place <- log(unlist(fit[svr_settings]) / ranges[, 1]) / log(ranges[, 2] / ranges[, 1])
  svr_settings[which(abs(place - 0.5) > 0.49)]
}
