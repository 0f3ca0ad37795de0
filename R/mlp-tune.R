# Choosing the size and decay of a network, by a race of candidates along the folds.

# Random starts alone move a score by a few percent, so a later candidate must gain more than that.
#' @export
engine_search.cuvette_mlp <- function(model, data, size) {
  ranges <- list(
    hidden = new_range(c(1L, 3L, 8L, 20L), list(50L, 120L), advice = c(
      more = "Try more units, or two layers."
    )),
    decay = new_range(10^(1:-4), list(1e-5, 1e-6), list(100), c(
      more = "The response has almost no noise; try {.code decay = 0}.",
      less = "The predictors may say little about the response."
    ))
  )
  open <- vapply(model$settings[names(ranges)], is.null, NA)
  new_search(ranges[open], if (has_classes(model)) "cross_entropy", tolerance = 0.0025, gain = 0.05)
}

# The more samples have been tested, the surer the ranking, and the fewer candidates go on.
#' @export
try_candidates.cuvette_mlp <- function(model, folds, values, round) {
  candidates <- candidate_grid(values)
  total <- numeric(length(candidates[[1]]))
  running <- seq_along(total)
  tested <- 0
  m <- length(model$outcome$names)
  predicted <- lapply_with_progress(leading_splits(folds$splits, 5000), function(split) {
    places <- max(3, ceiling(length(total) * 50 / max(1, tested)))
    running <<- sort(utils::head(running[order(total[running])], places))
    own <- lapply(candidates, `[`, running)
    outputs <- quietly(predict_candidates(model, fold_data(folds, split), own, split))
    total[running] <<- total[running] + race_losses(outputs, folds$data$y, split$test)
    tested <<- tested + length(split$test)
    all <- matrix(NA_real_, nrow(outputs), m * length(total))
    all[, output_columns(running, m)] <- outputs
    all
  }, "Tuning the network")
  if (all(is.na(total))) {
    abort_diverged()
  }
  list(candidates = candidates, predicted = do.call(rbind, predicted))
}

# One network for each candidate, trained less closely than the final ones.
#' @export
predict_candidates.cuvette_mlp <- function(model, fold, candidates, split) {
  if (length(candidates) == 0) {
    return(NextMethod())
  }
  count <- length(candidates[[1]])
  plans <- list(
    hidden = as.list(candidates$hidden %||% rep(list(model$settings$hidden), count)),
    decay = candidates$decay %||% rep(model$settings$decay, count)
  )
  problem <- mlp_problem(model, fold$training)
  runs <- train_networks(problem, plans, model$settings, 3e-4)
  do.call(cbind, Map(function(run, hidden) {
    outputs <- network_outputs(problem, fold$x, as.matrix(run$weights), hidden, problem$design)
    if (run$diverged) NA * outputs else outputs
  }, runs, plans$hidden))
}

# What ranks the runners: for each, its loss summed over the `rows`.
race_losses <- function(outputs, y, rows) {
  observed <- response_matrix(take_rows(y, rows))
  losses <- if (is.factor(y)) {
    -as.vector(observed / tabulate(y)[y[rows]]) * log(pmax(outputs, 1e-6))
  } else {
    ((outputs - as.vector(observed)) / rep(response_spread(y), each = length(rows)))^2
  }
  # A step may have refused a test row.
  losses[rowSums(!is.na(losses)) == 0 & !all(is.na(losses)), ] <- 0
  colSums(matrix(colSums(losses), ncol(observed)))
}

mlp_search_table <- function(model, candidates) {
  count <- nrow(candidates)
  new_table(list(
    hidden = candidates[["hidden"]] %||% rep(setting_as_cell(model$hidden), count),
    decay = candidates[["decay"]] %||% rep(model$decay, count),
    score = candidates[["cross_entropy"]] %||% candidates$rmse
  ))
}
