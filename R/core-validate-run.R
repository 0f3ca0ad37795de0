# Refitting one model on the training rows of each split.

# For each split: `predicted` (the test rows), `training` (errors) and `settings` (as chosen).
run_splits <- function(model, splits, seeds, label = NULL, call = NULL) {
  model <- in_fold(with_fixed_steps_done(model, call))
  if (predicts_splits_together(model)) {
    return(run_together(model, splits))
  }
  tasks <- Map(list, split = splits, seed = seeds, number = seq_along(splits))
  workers <- future_workers()
  if (workers > 0 && length(tasks) > 1) {
    options <- list(
      cuvette.threads = max(1, thread_count() %/% workers),
      cuvette.simd = getOption("cuvette.simd")
    )
    # Each task brings its own seed, so future has none to supply or to check.
    return(future.apply::future_lapply(tasks, run_remotely, model, options, future.seed = NULL))
  }
  lapply_with_progress(tasks, function(task) run_split(task, model, call), label)
}

# The number of workers of a future plan other than sequential, or 0.
future_workers <- function() {
  if (!isNamespaceLoaded("future") || inherits(future::plan(), "sequential")) {
    return(0)
  }
  rlang::check_installed("future.apply", "to follow a future plan.")
  future::nbrOfWorkers()
}

run_remotely <- function(task, model, options) {
  withr::with_options(options, run_split(task, model))
}

run_split <- function(task, model, call = NULL) {
  data <- model$data
  n <- nrow(data$x)
  rows <- training_rows(task$split, n)
  model$settings["folds"] <- list(subset_folds(model$settings$folds, rows, n))
  fit <- withCallingHandlers(
    in_fold(refit(model, lapply(data, take_rows, rows), task$seed)),
    error = function(e) {
      cli::cli_abort(
        "The model could not be fitted to the training rows of split {task$number}.",
        class = c("cuvette_error_split", "cuvette_error"), parent = e, call = call
      )
    }
  )
  split_result(predict_matrix(fit, data$x), task$split, data$y, chosen_settings(fit))
}

split_result <- function(predicted, split, y, settings) {
  rows <- training_rows(split, nrow(predicted))
  list(
    predicted = take_rows(predicted, split$test),
    training = error_measures(take_rows(y, rows), take_rows(predicted, rows)),
    settings = settings
  )
}

# A model with nothing to tune may have a quicker way than refitting: predict_splits() then
# gives the predictions of all rows by each split, one split under another.
predicts_splits_together <- function(model) {
  UseMethod("predicts_splits_together")
}

#' @export
predicts_splits_together.cuvette_model <- function(model) {
  FALSE
}

predict_splits <- function(model, splits) {
  UseMethod("predict_splits")
}

run_together <- function(model, splits) {
  n <- nrow(model$data$x)
  # A few million predictions at a time.
  chunks <- split(splits, (seq_along(splits) - 1) %/% max(10, 4e6 %/% n))
  settings <- chosen_settings(model)
  results <- lapply(chunks, function(chunk) {
    predicted <- predict_splits(model, chunk)
    lapply(seq_along(chunk), function(s) {
      own <- predicted[(s - 1) * n + seq_len(n), , drop = FALSE]
      split_result(own, chunk[[s]], model$data$y, settings)
    })
  })
  unlist(results, recursive = FALSE, use.names = FALSE)
}
