# Opening what cuvette 0.1.0 stored, in format 1. Such a model goes on answering as it did: its
# class rule, intervals and limits become the numbers that its own formulas gave.

migrate_model <- function(model) {
  kind <- model_kind(model)
  blueprint <- model$blueprint
  along <- column_axis(blueprint$columns)
  model$blueprint[c("responses", "classes")] <- NULL
  model$blueprint[c("axis", "units")] <- list(along$axis, along$units)
  model$outcome <- migrate_outcome(model, blueprint)
  model$settings$prep <- lapply(model$settings$prep, migrate_step)
  model[c("prep", "axis", "units")] <- migrate_chain(model$prep, along, blueprint$width)
  if (has_data(model)) {
    series <- isTRUE(model$settings$folds[["series"]])
    grouping <- if (series) "off" else if (!is.null(model$data[["groups"]])) "given"
    model$data[c("axis", "units", "grouping")] <- list(along$axis, along$units, grouping)
  }
  groups <- model$data[["groups"]] %||% model$spread$groups
  model$replicates <- if (!is.null(groups)) list(count = max(groups), by = "given")
  by_sample <- c("data", "scores", "imputed", "trace", "x_scores", "y_scores", "tree")
  model$parts <- list(state = format_1_state[[kind]], by_sample = by_sample, format = 1L)
  model$format_version <- 2L
  with_old_answers(migrate_kind(model, kind))
}

format_1_state <- list(
  pls = c(
    "center", "factor", "weights", "loadings", "projection", "y_center", "y_loadings", "variance"
  ),
  pca = c("center", "factor", "column_variance", "loadings", "variance"),
  ppf = c("ncomp", "rule", "pca"), cca = c("x_coefficients", "subspace"),
  svr = c("gamma", "support", "support_vectors", "beta", "bias", "y_center", "y_scale"),
  mlp = c("hidden", "decay", "center", "factor", "y_center", "y_scale", "weights"),
  factors = c("loadings", "center", "factor", "projection", "subspace"),
  clusters = c("k", "cluster", "space"), surface = c("terms", "error", "solution"),
  forecast = c("lags", "model")
)

migrate_step <- function(step) {
  step$learns <- if (step$learns) "rows" else "nothing"
  step$shared <- !inherits(step, "cuvette_prep_pca")
  step$spectral <- FALSE
  step
}

# list(steps, axis, units): the learned steps, and what they leave of the axis.
migrate_chain <- function(steps, along, width) {
  for (i in seq_along(steps)) {
    step <- migrate_step(steps[[i]])
    from <- along$axis %||% as.double(seq_len(width))
    switch(sub("cuvette_prep_", "", class(step)[1]),
      msc = step$least_correlation <- -Inf,
      window = along$axis <- from[step$keep],
      bin = along$axis <- step$axis <- as.numeric(step$terms$names),
      resample = {
        step$from <- from
        along$axis <- step$settings$axis
      },
      pca = along <- list(units = list(x = "component"))
    )
    steps[[i]] <- step
  }
  list(as.list(steps), along$axis, along$units)
}

# The highest output won.
migrate_outcome <- function(model, blueprint) {
  classes <- blueprint$classes
  if (is.null(classes)) {
    responses <- blueprint$responses
    return(new_outcome(if (!is.null(responses)) t(stats::setNames(nm = responses))))
  }
  outcome <- new_outcome(factor(classes, classes))
  linear <- inherits(model, "cuvette_pls")
  sharpness <- if (linear && has_data(model)) old_sharpness(model) else 1
  outcome$rule <- list(
    weights = if (linear) diag(sharpness, length(classes)), offset = numeric(length(classes)),
    calibrated = !linear || has_data(model)
  )
  outcome
}

# The one factor on the outputs of a PLS-DA that makes the training classes most likely.
old_sharpness <- function(model) {
  outputs <- score_outputs(model, model$scores)
  own <- cbind(seq_len(nrow(outputs)), as.integer(model$data$y))
  stats::optimize(function(factor) -sum(log(softmax(factor * outputs)[own])), c(0.1, 10))$minimum
}

migrate_kind <- function(model, kind) {
  subspace <- model[["subspace"]]
  switch(kind,
    pls = model$settings[c("scale_y", "curve")] <- list(FALSE, !is.null(model[["validation"]])),
    mlp = model$variables <- model$domain$variables,
    cca = model$subspace <- whitened_subspace(
      subspace, subspace$loadings, unname(model$x_coefficients) %*% subspace$whiten
    ),
    factors = model$subspace$variance <- model$spread$variance,
    clusters = {
      own <- vapply(model$prep, inherits, NA, paste0("cuvette_prep_", names(metric_codes)))
      model[c("prep", "space")] <- list(model$prep[!own], model$prep[own])
    },
    surface = if (!is.null(model$removed)) names(model$removed) <- c("term", "p_value"),
    forecast = {
      if (!has_data(model)) {
        errors <- model$model$held_out_errors
        residuals <- utils::tail(model$covariates$residuals, length(errors))
        model$shocks <- unname(cbind(-errors, residuals))
        model$covariates <- model$covariates$coefficients
      }
      model$model <- migrate_model(model$model)
    }
  )
  model
}

# A stripped model gets its parts now. For one with data they may cost a pass over held-out samples,
# which its class puts off until a part is needed or the model is stripped.
with_old_answers <- function(model) {
  if (inherits(model, c("cuvette_surface", "cuvette_forecast"))) {
    return(model)
  }
  class(model) <- append(class(model), "cuvette_migrated", 1)
  if (has_data(model)) model else strip_model.cuvette_migrated(model)
}

#' @export
strip_model.cuvette_migrated <- function(model) {
  parts <- c("alarm", "limits", if (has_numbers(model)) "intervals")
  model[parts] <- lapply(parts, find_part.cuvette_migrated, model = model)
  model[c("spread", "held_out_errors", "training_distances", "domain", "x_squares")] <- NULL
  `class<-`(model, setdiff(class(model), "cuvette_migrated"))
}

#' @export
find_part.cuvette_migrated <- function(model, part) {
  spread <- model[["spread"]]
  if (part %in% c("alarm", "limits") && is.null(spread) && inherits(model, "cuvette_pls")) {
    spread <- training_spread(model, engine_subspace(model), prepared_input(model, NULL))
  }
  switch(part,
    held_out = find_held_out(model, model$settings$folds %||% old_folds(model), Inf),
    intervals = old_intervals(model),
    alarm = list(limits = if (!is.null(spread)) unlist(expected_limits(spread, 0.99)), reach = 0),
    limits = if (!is.null(spread)) old_subspace_limits(spread) else old_limits(model)
  )
}

# Only the limit of Q counted replicates once.
old_subspace_limits <- function(spread) {
  by_rows <- expected_limits(replace(spread, "groups", spread$samples), stored_levels)
  list(t2 = by_rows$t2, q = expected_limits(spread, stored_levels)$q)
}

old_folds <- function(model) {
  folds_random(min(10, max(replicate_groups(model$data))))
}

old_intervals <- function(model) {
  errors <- model[["held_out_errors"]] %||% held_out_errors(model)$errors
  m <- ncol(errors)
  n <- model$samples
  numbers <- list(
    center = numeric(m), scale = rep(1, m), variance = matrix(c(1, 0, 0), 3, m), widening = 0,
    floor = rep(-Inf, m), leverage = c(base = 1, slope = 0, least = 0)
  )
  if (!inherits(model, "cuvette_pls")) {
    numbers$quantiles <- apply(errors, 2, old_quantiles, min(nrow(errors), n))
    return(numbers)
  }
  numbers$variance[1, ] <- colMeans(errors^2) / (1 + (model$ncomp + 1) / n)
  df <- max(1, min(n - model$ncomp - 1, nrow(errors)))
  numbers$quantiles <- matrix(stats::qt((1 + stored_levels) / 2, df), length(stored_levels), m)
  numbers$leverage[c("base", "slope")] <- c(1 + 1 / n, 1 / (n - 1))
  numbers
}

old_quantiles <- function(errors, count) {
  share <- ceiling((count + 1) * stored_levels) / count
  ranked <- stats::quantile(abs(errors), pmin(1, share), type = 1, names = FALSE, na.rm = TRUE)
  normal <- stats::qt((1 + stored_levels) / 2, count) * sqrt(mean(errors^2, na.rm = TRUE))
  ifelse(share <= 1, ranked, pmax(ranked, normal))
}

old_limits <- function(model) {
  domain <- model[["domain"]]
  inputs <- if (!is.null(domain)) {
    spread <- 1 / replace(model$factor, model$factor == 0, 1)
    middle <- model$center + spread * (domain$low + domain$high) / 2
    input_bounds(middle, spread * (domain$high - domain$low), model$factor)
  }
  list(inputs = inputs, distance = switch(model_kind(model),
    svr = {
      usual <- model[["training_distances"]] %||%
        training_distances(model, prepared_input(model, NULL))
      usual <- c(usual[is.finite(usual)], if (!any(is.finite(usual))) Inf)
      share <- pmin(1, stored_levels * (length(usual) + 1) / length(usual))
      stats::quantile(usual, share, type = 1, names = FALSE)
    },
    mlp = {
      mean <- model$domain$mean
      variance <- max(model$domain$variance, mean^2 / 500)
      sqrt(matched_quantile(mean, variance, stored_levels) / length(model$center))
    },
    clusters = if (can_predict(model)) {
      points <- cluster_points(model)
      squares <- squares_to_centroid(points, cluster_means(points, model$cluster), model$cluster)
      limits <- member_limits(squares, model$cluster, stored_levels)
      cbind(limits[, seq_len(model$k), drop = FALSE], max(squares))
    }
  ))
}

# The results that hold models, and the one that has gained fields.
migrate_result <- function(result) {
  if (inherits(result, "cuvette_optimum")) {
    result$fits <- lapply(result$fits, open_model)
  } else if (inherits(result, "cuvette_blends")) {
    result$fit <- open_model(result$fit)
  } else if (inherits(result, "cuvette_class_errors") && is.null(result[["classes"]])) {
    result <- new_class_errors(result$confusion, NA_real_)
  }
  result
}

abort_refit <- function(what) {
  abort_input(c(
    "This model was saved by cuvette 0.1.0 without what it needs for {what}.",
    i = "Fit it again to its training data."
  ), "refit", NULL)
}
