# Prediction intervals, from the errors of held-out samples.

# Half the width of the prediction interval, a row for each preprocessed row of `x` and a column
# for each response.
interval_half_width <- function(model, x, level) {
  UseMethod("interval_half_width")
}

#' @export
interval_half_width.cuvette_model <- function(model, x, level) {
  errors <- held_out_errors(model)
  half <- apply(errors, 2, error_quantile, level, min(nrow(errors), model$samples))
  matrix(rep(half, each = nrow(x)), nrow(x), length(half))
}

# The conformal quantile for `samples` independent errors. Too few cannot show a tail that far
# out, and a normal one stands in.
error_quantile <- function(errors, level, samples = length(errors)) {
  share <- ceiling((samples + 1) * level) / samples
  if (share <= 1) {
    return(stats::quantile(abs(errors), share, type = 1, names = FALSE, na.rm = TRUE))
  }
  normal <- stats::qt((1 + level) / 2, samples) * sqrt(mean(errors^2, na.rm = TRUE))
  max(abs(errors), normal, na.rm = TRUE)
}

# Out-of-fold errors with the chosen settings, a column for each response. The model's own seed
# makes them the same on every call.
held_out_errors <- function(model) {
  if (!is.null(model[["held_out_errors"]])) {
    return(model[["held_out_errors"]])
  }
  chosen <- chosen_settings(model)
  model$settings[names(chosen)] <- chosen
  runs <- with_seed(model$seed, {
    splits <- in_fold(make_splits(model$settings$folds %||% default_folds(model), model$data))
    run_splits(model, splits, new_seed(length(splits)), "Estimating errors")
  })
  predicted <- do.call(rbind, lapply(runs, `[[`, "predicted"))
  unname(predicted - take_rows(model$data$y, tested_rows(splits)))
}
