# Prediction intervals, from the errors of held-out samples. On the engine's scale, a half width is
#
#   quantile(level) x sqrt(variance(prediction) x leverage(T2) x excess^widening)
#
# The part "intervals" holds the numbers of that formula, with a column for each response.

# Half the width, a row for each row of `data`. `domain` is from domain_distances().
interval_half_width <- function(model, data, outputs, level, interval, domain) {
  UseMethod("interval_half_width")
}

#' @export
interval_half_width.cuvette_model <- function(model, data, outputs, level, interval, domain) {
  numbers <- part_of(model, "intervals")
  u <- scale_columns(shift_columns(outputs, -numbers$center), 1 / numbers$scale)
  terms <- function(i) rep(numbers$variance[i, ], each = nrow(u))
  leverage <- numbers$leverage
  excess <- pmax(1, domain$q_excess, if (leverage[["slope"]] == 0) domain$t2_excess else 1)
  variance <- (terms(1) + u * (terms(2) + u * terms(3))) * excess^numbers$widening *
    pmax(leverage[["least"]], leverage[["base"]] + leverage[["slope"]] * domain$t2)
  for (row in if (has_trait(model, "linear") && model$settings$gaps) incomplete_rows(data$x)) {
    variance[row, ] <- variance[row, ] + gap_variance(model, is.na(data$x[row, ]))
  }
  scale_columns(sqrt(variance), apply(numbers$quantiles, 2, at_level, level))
}

# list(lwr, upr) in the user's units.
prediction_bounds <- function(model, data, outputs, level, interval, domain) {
  half <- interval_half_width(model, data, outputs, level, interval, domain)
  bounds <- outcome_bounds(model$outcome, outputs - half, outputs + half)
  floor <- if (!has_trait(model, "exact")) part_of(model, "intervals")$floor
  for (k in which(floor == 0)) {
    bounds$lwr[, k] <- pmax(bounds$lwr[, k], pmin(0, outputs[, k]))
  }
  bounds
}

find_intervals <- function(model) {
  held <- held_out_errors(model)
  y <- outcome_targets(model$outcome, model$data$y)
  groups <- replicate_groups(model$data)[held$rows]
  optimism <- model$tuned$optimism %||% 1
  parts <- lapply(seq_len(ncol(y)), function(k) {
    errors <- held$errors[, k]
    count <- independent_count(errors, groups)
    noise <- noise_model(held$outputs[, k], errors, y[, k], count)
    quantiles <- optimism * error_quantiles(noise$errors, count)
    c(noise, list(quantiles = quantiles, floor = response_floor(model, y[, k])))
  })
  gather <- function(name) sapply(parts, `[[`, name)
  list(
    center = gather("center"), scale = gather("scale"), variance = gather("variance"),
    quantiles = gather("quantiles"), floor = gather("floor"), leverage = interval_leverage(model),
    widening = 1
  )
}

# The `rows` that were held out, their `outputs` and their `errors`, on the engine's scale.
held_out_errors <- function(model) {
  held <- part_of(model, "held_out")
  y <- outcome_targets(model$outcome, take_rows(model$data$y, held$rows))
  kept <- stats::complete.cases(held$outputs)
  lapply(list(rows = held$rows, outputs = held$outputs, errors = held$outputs - y), take_rows, kept)
}

# The part "held_out" of a model that was not tuned. Its seed makes it the same on every call.
find_held_out <- function(model, folds = model$settings$folds, most = 2000) {
  model <- with_choices_made(model)
  training_data(model, NULL)
  runs <- with_seed(model$seed, {
    splits <- quietly(make_splits(folds %||% folds_stratified(), model$data))
    splits <- if (is_in_time_order(folds)) splits else leading_splits(splits, most)
    run_splits(model, splits, new_seed(length(splits)), "Estimating errors")
  })
  list(rows = tested_rows(splits), outputs = do.call(rbind, lapply(runs, `[[`, "outputs")))
}

# The variance of an error is a constant, plus a part that grows with the square of the distance
# from an origin (Rocke and Lorenzato 1995). The share of that part, and the origin, are averaged by
# their likelihood, with nearly even odds that there is none. Errors count as Laplace's, so that
# one outlier does not decide. Returns the `variance` as a quadratic in (prediction - center) /
# scale, and the `errors` divided by its root.
noise_model <- function(predicted, errors, y, count) {
  center <- mean(y)
  scale <- stats::sd(y)
  u <- (predicted - center) / scale
  shares <- c(0.3, 0.6, 0.8, 0.9, 0.97, 0.995)
  origins <- (c(if (min(y) > 0) 0, min(y), center - scale / 2, max(y)) - center) / scale
  origin <- rep(origins, each = length(shares))
  slope <- shares / (origin^2 + 1)
  shapes <- cbind(c(1, 0, 0), rbind(1 - shares + slope * origin^2, -2 * slope * origin, slope))
  # An error that falls as the response rises is the rarer case.
  odds <- ifelse(origin > 0, 0.1, 0.9 / (length(origins) - 1)) / length(shares)
  variances <- cbind(1, u, u^2) %*% shapes
  sizes <- colMeans(abs(errors) / sqrt(variances)) + 1e-150
  likelihood <- -count * (log(sizes) + colMeans(log(variances)) / 2)
  weights <- softmax(t(likelihood + log(c(0.7, odds))))
  variance <- drop(shapes %*% (drop(weights) * sizes^2))
  standard <- errors / sqrt(drop(cbind(1, u, u^2) %*% variance))
  size <- max(sqrt(mean(standard^2)), 1e-50)
  list(center = center, scale = scale, variance = variance * size^2, errors = standard / size)
}

# 0 for a response that crowds against zero without passing it, as contents do: a normal
# distribution would have put three samples below. Else -Inf.
response_floor <- function(model, y) {
  below <- group_count(model$data) * stats::pnorm(0, mean(y), stats::sd(y))
  if (is.null(model$outcome[["power"]]) && min(y) >= 0 && below >= 3) 0 else -Inf
}

# A regression on scores is less sure far from their center. The held-out errors already hold the
# leverage of a usual new sample, so only more than that widens an interval.
interval_leverage <- function(model) {
  if (!has_trait(model, "linear")) {
    return(c(base = 1, slope = 0, least = 1))
  }
  a <- length(model$variance)
  n <- effective_count(model$samples, group_count(model$data), a)
  usual <- 1 + 1 / n + a * (n + 1) / n / max(n - a - 2, 1)
  c(base = (1 + 1 / n) / usual, slope = 1 / (n - 1) / usual, least = 1)
}
