# The engine of fit_gp().

#' @export
engine_search.cuvette_gp <- function(model, data, size) {
  if (gp_is_tuned(model$settings) || learns_from_held_out(model)) {
    if (is_approximated(model, data)) with_fewer_splits(own_search(), TRUE) else own_search()
  }
}

is_approximated <- function(model, data) {
  gp_point_count(model$settings, dim(data$x), NULL) < nrow(data$x)
}

# Each fold must find its own settings if it has other columns, after steps of its own. So must it
# if a weight for each variable could fit the held-out samples of a small table by chance.
tunes_in_each_fold <- function(model, folds) {
  data <- folds$data
  weights <- isTRUE(model$settings$relevance) && !looks_like_spectra(data)
  length(folds$steps) > 0 || (weights && group_count(data) < min(300, 10 * ncol(data$x)))
}

#' @export
try_candidates.cuvette_gp <- function(model, folds, values, round) {
  if (tunes_in_each_fold(model, folds)) {
    return(refit_candidates(model, folds, list(), round))
  }
  data <- folds$data
  exact <- !is_approximated(model, data)
  model$settings$robust <- model$settings$robust && exact
  chosen <- tune_gp(model$settings, data)
  model$settings[names(chosen)] <- chosen
  predicted <- if (exact) {
    gp_held_out(model$settings, data, folds$splits)
  } else {
    refit_candidates(model, folds, list(), round)$predicted
  }
  # The prior keeps the weights of the variables from being free, the more so the fewer the samples.
  n <- group_count(data)
  spent <- 3 + (length(unique(chosen$relevance)) - 1) * n / (n + 35)
  list(predicted = predicted, own = list(chosen = chosen, spent = spent))
}

# Each split has its own mean, whose effect follows from that of a column of ones.
gp_held_out <- function(values, data, splits) {
  y <- response_matrix(data$y)
  center <- colMeans(y)
  z <- shift_columns(y, -center)
  noise <- gp_row_noise(values, data)
  covariance <- gp_covariance_of(values, data$x)
  residuals <- gp_solve(covariance, data$x, cbind(1, z), noise, splits)$residuals
  shifts <- vapply(splits, function(split) {
    out <- c(split$test, split$omit)
    colSums(z[out, , drop = FALSE]) / (nrow(y) - length(out))
  }, center)
  shifts <- t(matrix(shifts, ncol(y)))[tested_folds(splits), , drop = FALSE]
  unname(take_rows(y, tested_rows(splits)) - residuals[, -1] - shifts * residuals[, 1])
}

gp_row_noise <- function(values, data) {
  values$noise * values$robust * gp_replicates(data)$copies
}

gp_covariance_of <- function(values, x) {
  center <- column_moments_cpp(x, runtime())$mean
  gp_covariance(values$kernel, center, values$gamma * values$relevance, values$trend)
}

#' @export
engine_fit.cuvette_gp <- function(model, data) {
  count <- gp_point_count(model$settings, dim(data$x), NULL)
  if (count < nrow(data$x)) {
    model$settings$robust <- FALSE
  }
  values <- tune_gp(model$settings, data)
  covariance <- gp_covariance_of(c(values, model$settings["kernel"]), data$x)
  y <- response_matrix(data$y)
  y_center <- unname(colMeans(y))
  z <- unname(shift_columns(y, -y_center))
  noise <- gp_row_noise(values, data)
  solved <- if (count == nrow(z)) {
    exact_gp(covariance, data$x, z, noise)
  } else {
    approximate_gp(covariance, data$x, z, noise, count)
  }
  c(values[names(values) != "robust"], solved, list(covariance = covariance, y_center = y_center))
}

exact_gp <- function(covariance, x, z, noise) {
  solved <- gp_solve(covariance, x, z, noise)
  variance <- colMeans(z * solved$weights)
  list(
    points = x, weights = solved$weights, point_noise = noise, variance = variance,
    log_likelihood = -sum(nrow(z) * (log(2 * pi * variance) + 1) + solved$log_determinant) / 2
  )
}

approximate_gp <- function(covariance, x, z, noise, count) {
  points <- take_rows(x, rows_over_response(x, z, count))
  list(
    points = points, weights = gp_solve_through(covariance, x, z, noise, points),
    variance = rep(NA_real_, ncol(z)), log_likelihood = NA_real_
  )
}

#' @export
engine_predict.cuvette_gp <- function(model, x) {
  posterior <- gp_posterior(model$covariance, x, model$points, model$weights)
  if (has_flat_kernel(model)) {
    posterior <- with_flat_digits(model, x, posterior)
  }
  shift_columns(posterior, model$y_center)
}

#' @export
engine_describe.cuvette_gp <- function(model, data, tuning) {
  check_some_variation(data$x)
  relevance <- model$relevance * (column_scaling(data$x)$factor > 0)
  list(relevance = stats::setNames(relevance, variable_names(data$x)))
}
