# Each engine as a flow: what engine_predict() gives for the preprocessed rows `x`.

engine_flow <- function(model, x) {
  UseMethod("engine_flow")
}

#' @export
engine_flow.cuvette_model <- function(model, x) {
  if (!has_trait(model, "linear")) {
    abort_kind(model)
  }
  flow_times(x - model$center, regression_coefficients(model)$slopes) + model$y_center
}

abort_kind <- function(model) {
  advice <- kind_stand_ins[model_kind(model)]
  abort_export(paste0("a model from fit_", model_kind(model), "()"), c(
    advice[!is.na(advice)], "To use it in R on another computer, save it with {.fn saveRDS}."
  ))
}

kind_stand_ins <- c(
  asca = "It analyzes an experiment. To predict its factors, export a {.fn fit_pls} of them.",
  mcr = "It iterates on each spectrum. Fit {.fn fit_pls} to its amounts, and export that.",
  clusters = "Fit {.fn fit_lda} to its clusters, and export that.",
  local_pls = "It fits a new model for each sample. {.fn fit_gp} and {.fn fit_svr} follow curvature
               too, and can be exported.",
  forecast = "Put the lagged values in columns, and export a {.fn fit_pls} of those."
)

#' @export
engine_flow.cuvette_pca <- function(model, x) {
  flow_scores(engine_subspace(model), x)
}

#' @export
engine_flow.cuvette_factors <- function(model, x) {
  flow_times(flow_standardized(model, x), model$projection)
}

#' @export
engine_flow.cuvette_cca <- function(model, x) {
  flow_times(x - model$subspace$center, model$x_coefficients)
}

#' @export
engine_flow.cuvette_line <- function(model, x) {
  b <- line_polynomial(model)
  z <- (x - model$curve$center) / model$curve$scale
  b[1] + z * if (2 %in% model$curve$powers) b[2] + z * b[3] else b[2]
}

#' @export
engine_flow.cuvette_svr <- function(model, x) {
  model$y_center + model$y_scale * kernel_sums(model, x)
}

kernel_sums <- function(model, x) {
  if (has_linear_kernel(model)) {
    return(flow_times(x, model$slopes) + model$bias)
  }
  if (nrow(model$support_vectors) == 0) {
    return(flow_times(x, numeric(flow_width(x))) + model$bias)
  }
  kernel <- exp(flow_squared_distances(x, model$support_vectors) * -model$gamma)
  flow_times(kernel, model$beta) + model$bias
}

# The odds against a class are the sum of those in each of its pairs.
#' @export
engine_flow.cuvette_svm <- function(model, x) {
  logits <- kernel_sums(model, x) * model$sigmoid[, "slope"] + model$sigmoid[, "offset"]
  favor <- exp(-flow_max(-flow_max(logits, -500), -500))
  classes <- seq_along(model$outcome$names)
  pairs <- utils::combn(classes, 2)
  member <- function(side) outer(pairs[side, ], classes, "==")
  flow_shares(1 / (1 + flow_times(1 / favor, member(1)) + flow_times(favor, member(2))))
}

#' @export
engine_flow.cuvette_lda <- function(model, x) {
  flow_softmax(flow_times(x, model$slopes) + model$intercept)
}

#' @export
engine_flow.cuvette_simca <- function(model, x) {
  distances <- Map(function(pca, spread) {
    joint_distance(spread, flow_distances(pca, x))
  }, model$pca, model$spreads)
  flow_bind(distances) / simca_limits(model)
}

#' @export
engine_flow.cuvette_ppf <- function(model, x) {
  rule <- model$rule
  rule$whitening <- sqrt(sharpness_of(model)) * rule$whitening
  kept <- seq_len(nrow(rule$whitening))
  z <- flow_times(flow_columns(flow_scores(model$pca, x), kept), rule$whitening)
  means <- rule$means[, kept, drop = FALSE] %*% rule$whitening
  flow_softmax(flow_times(z, t(means)) - ifelse(rule$counts > 0, rowSums(means^2) / 2, Inf))
}

#' @export
engine_flow.cuvette_mlp <- function(model, x) {
  z <- flow_standardized(model, x)
  networks <- lapply(asplit(model$weights, 2), network_flow, model, z)
  Reduce(`+`, networks) / length(networks) * model$y_scale + model$y_center
}

# In `weights`, each layer is a matrix with the biases in its first row.
network_flow <- function(weights, model, units) {
  sizes <- c(model$hidden, length(model$outcome$names))
  for (l in seq_along(sizes)) {
    own <- seq_len((flow_width(units) + 1) * sizes[l])
    layer <- matrix(weights[own], ncol = sizes[l])
    weights <- weights[-own]
    units <- flow_times(units, layer[-1, ]) + layer[1, ]
    if (l < length(sizes)) {
      units <- switch(model$settings$activation,
        sigmoid = 1 / (1 + exp(-units)),
        tanh = tanh(units),
        relu = flow_max(units, 0)
      )
    }
  }
  if (has_classes(model)) flow_softmax(units) else units
}

#' @export
engine_flow.cuvette_gp <- function(model, x) {
  kind <- model$covariance$kernel
  parts <- flat_expansion(model)
  x <- x - model$covariance$center
  z <- x * parts$stretch
  squares <- flow_squared_distances(z, parts$points)
  kernel <- if (kind == "matern") {
    r <- sqrt(squares)
    (1 + r + squares / 3) * exp(-r)
  } else {
    exp(-squares)
  }
  sums <- flow_times(kernel, model$weights)
  if (has_flat_kernel(model)) {
    near <- flow_times(kernel_remainder(squares, kind), model$weights) +
      flow_times(z, parts$linear) + flow_row_sum(z^2) * parts$square + parts$constant
    sums <- flow_where(flow_any(flat_reach < squares), sums, near)
  }
  sums + flow_times(x, parts$trend) + model$y_center
}

#' @export
engine_flow.cuvette_auto <- function(model, x) {
  if (any(vapply(model$members, inherits, NA, "cuvette_local_pls"))) {
    abort_export(
      "this model from fit_auto(), since local PLS is among its members",
      "Fit it again with {.code exportable = TRUE}."
    )
  }
  data <- list(x = x$value, axis = model[["member_axis"]])
  values <- lapply(model$members, function(member) {
    values_flow(member, prepared_flows(member$prep, x, data))
  })
  Reduce(`+`, Map(`*`, values, model$weights))
}

# The effects of blocks add up to zero, so without them the surface is their average.
#' @export
engine_flow.cuvette_surface <- function(model, x) {
  factors <- surface_factors(model)
  own <- model$solution$term >= 0
  powers <- model$solution$powers[own, seq_along(factors), drop = FALSE]
  estimates <- model$solution$estimates[own]
  scales <- factor_scales(factors)
  z <- (x - scales$center) / scales$half
  if (max(rowSums(powers)) <= 1) {
    return(flow_times(z, crossprod(powers, estimates)) + sum(estimates[rowSums(powers) == 0]))
  }
  parts <- lapply(seq_along(factors), function(j) {
    factor_flow(flow_columns(z, j), powers[, j], is_categorical(factors)[[j]])
  })
  flow_times(Reduce(`*`, parts), estimates)
}

# One factor's part in each column of a model, where it has these `powers` or levels.
factor_flow <- function(z, powers, categorical) {
  values <- lapply(seq_len(max(powers)), function(power) {
    if (categorical) level_flow(z, power) - level_flow(z, 1) else Reduce(`*`, rep(list(z), power))
  })
  flow_columns(flow_bind(c(list(z * 0 + 1), values)), powers + 1)
}

# What outcome_values() makes of the engine's outputs.
outcome_flow <- function(outcome, outputs) {
  rule <- outcome[["rule"]]
  if (isFALSE(rule$calibrated)) {
    abort_refit("probabilities")
  }
  if (!is.null(rule[["weights"]])) {
    return(flow_softmax(flow_times(outputs, rule$weights) + rule$offset))
  }
  if (!is.null(rule)) {
    return(flow_shares((outputs + 1e-300) * exp(rule$offset)))
  }
  power <- outcome[["power"]] %||% 1
  if (power == 1) outputs else if (power == 0) exp(outputs) else flow_max(outputs, 0)^(1 / power)
}
