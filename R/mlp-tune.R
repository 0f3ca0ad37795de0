# Choosing the size and decay of a network, by a race of candidates along the folds.

# The values that can be tried, from the simplest model to the most flexible, and those tried first.
mlp_axes <- list(
  hidden = list(values = list(1L, 3L, 8L, 20L, 50L, 120L), first = 1:4),
  decay = list(values = 10^(2:-6), first = 2:7)
)

# Returns list(hidden, decay, search). A candidate is a position on each axis.
tune_mlp <- function(model, data, call) {
  model$data <- data
  model <- in_fold(with_fixed_steps_done(model, call))
  axes <- mlp_axes
  if (!is.null(model$settings$hidden)) {
    axes$hidden <- list(values = list(model$settings$hidden), first = 1L)
  }
  if (!is.null(model$settings$decay)) {
    axes$decay <- list(values = model$settings$decay, first = 1L)
  }
  splits <- make_splits(model$settings$folds, data, call)
  field <- candidate_grid(axes$hidden$first, axes$decay$first)
  tried <- best <- NULL
  repeat {
    loss <- race_networks(model, splits, as_plans(field, axes), call)
    # A start that got stuck says nothing against a candidate that has done better before.
    earlier <- match(paste(field[, 1], field[, 2]), paste(tried[, 1], tried[, 2]))
    loss <- pmin(loss, c(tried[, "loss"], NA)[earlier], na.rm = TRUE)
    best <- race_winner(field, loss, best)
    tried <- rbind(cbind(field, loss), tried)
    field <- candidates_beyond(best, tried, axes)
    if (is.null(field)) {
      break
    }
  }
  chosen <- lapply(as_plans(t(best), axes), `[[`, 1)
  c(chosen, list(search = mlp_search_table(tried, axes, data$y)))
}

# The simplest of those that nearly tie. Random starts alone move a loss by a few percent, so a
# more flexible model must gain more than that to oust the `holder`, who won the last race.
race_winner <- function(field, loss, holder) {
  if (!is.null(holder)) {
    bolder <- field[, "hidden"] > holder[["hidden"]] | field[, "decay"] > holder[["decay"]]
    loss <- loss * ifelse(bolder, 1.1, 1)
  }
  field[which(loss <= 1.005 * min(loss, na.rm = TRUE))[1], ]
}

# Simplest first.
candidate_grid <- function(hidden, decay) {
  cbind(hidden = rep(hidden, each = length(decay)), decay = rep(decay, length(hidden)))
}

as_plans <- function(field, axes) {
  list(hidden = axes$hidden$values[field[, "hidden"]], decay = axes$decay$values[field[, "decay"]])
}

# The best candidate and its neighbors past the values tried; NULL if it has none there.
candidates_beyond <- function(best, tried, axes) {
  around <- lapply(names(axes), function(name) {
    near <- intersect(best[[name]] + c(-1, 1), seq_along(axes[[name]]$values))
    sort(c(best[[name]], setdiff(near, tried[, name])))
  })
  if (any(lengths(around) > 1)) candidate_grid(around[[1]], around[[2]])
}

# The mean test loss of each plan, NA for those dropped on the way. The more samples have been
# tested, the surer the ranking, and the fewer go on.
race_networks <- function(model, splits, plans, call) {
  total <- numeric(length(plans$decay))
  running <- seq_along(total)
  tested <- 0
  lapply_with_progress(splits, function(split) {
    if (tested >= 5000) {
      return()
    }
    places <- max(3, ceiling(length(total) * 50 / max(1, tested)))
    running <<- sort(utils::head(running[order(total[running])], places))
    losses <- in_fold(split_losses(model, split, lapply(plans, `[`, running), call))
    total[running] <<- total[running] + losses
    tested <<- tested + length(split$test)
  }, "Tuning the network")
  replace(total / tested, -running, NA)
}

# The loss of each plan, summed over the test rows, with preprocessing and scaling learned anew.
split_losses <- function(model, split, plans, call) {
  data <- model$data
  rows <- training_rows(split, nrow(data$x))
  problem <- mlp_problem(model, lapply(data, take_rows, rows), call)
  runs <- train_networks(problem, plans, model$settings, 3e-4, NULL, call)
  x <- apply_prep(problem$prep, take_rows(data$x, split$test))
  y <- mlp_targets(problem, take_rows(data$y, split$test))
  # Every fold must count in the same units: the variance of the whole response.
  units <- if (!is.factor(data$y)) problem$y_scale / response_spread(data$y)
  unlist(Map(function(run, hidden) {
    if (run$diverged) {
      return(Inf)
    }
    outputs <- network_outputs(problem, x, as.matrix(run$weights), hidden, problem$design)
    if (is.null(units)) {
      return(-sum(y * log(pmax(outputs, 1e-6)), na.rm = TRUE))
    }
    mean(colSums((outputs - y)^2, na.rm = TRUE) * units^2)
  }, runs, plans$hidden))
}

response_spread <- function(y) {
  spread <- column_moments_cpp(y, runtime())$sd
  ifelse(spread > 0, spread, 1)
}

report_mlp_edges <- function(chosen, settings) {
  if (is.null(settings$hidden) && chosen$hidden == max(unlist(mlp_axes$hidden$values))) {
    warn_edge("hidden", chosen$hidden, "Try more units, or two layers.")
  }
  if (is.null(settings$decay) && chosen$decay == max(mlp_axes$decay$values)) {
    warn_edge("decay", chosen$decay, "The predictors may say little about the response.")
  }
  if (is.null(settings$decay) && chosen$decay == min(mlp_axes$decay$values)) {
    warn_edge("decay", chosen$decay, "The response has almost no noise; try {.code decay = 0}.")
  }
}

# Of a candidate that ran in several races, the best result is shown.
mlp_search_table <- function(tried, axes, y) {
  tried <- tried[!duplicated(tried[, names(axes), drop = FALSE]), , drop = FALSE]
  tried <- tried[order(tried[, "hidden"], tried[, "decay"]), , drop = FALSE]
  plans <- as_plans(tried, axes)
  score <- tried[, "loss"]
  if (!is.factor(y)) {
    score <- sqrt(score) * if (ncol(y) == 1) response_spread(y) else 1
  }
  hidden <- unlist(lapply(plans$hidden, setting_as_cell))
  new_table(list(hidden = hidden, decay = plans$decay, score = score))
}
