#' @export
model_traits.cuvette_surface <- function(model) {
  "exact"
}

# list(terms, aliases, solution) for the terms that the runs can estimate.
estimable_terms <- function(settings, data) {
  y <- as.vector(data$y)
  found <- list(terms = settings$terms)
  # A missed set-point must not seem to separate what the design leaves aliased.
  for (x in drop_null(list(data$planned, data$x))) {
    found <- solve_estimable(found, code_settings(x, settings$factors), y, settings, NULL)
  }
  found
}

# The same after selection, and after backward elimination unless `reduce` is FALSE.
chosen_terms <- function(settings, data, reduce = TRUE) {
  y <- as.vector(data$y)
  z <- code_settings(data$x, settings$factors)
  settings$plots <- plot_numbers(data)
  found <- if (is.null(settings[["select"]])) {
    estimable_terms(settings, data)
  } else {
    forward_terms(c(settings, list(coded = z)), data, z, y)
  }
  settings$reduce <- settings[["reduce"]] %||% settings[["select"]]
  if (reduce && !is.null(settings[["reduce"]])) {
    found <- eliminate_terms(found, z, planned_squares(data, settings$factors), y, settings)
  }
  c(found, list(z = z))
}

#' @export
engine_fit.cuvette_surface <- function(model, data) {
  found <- chosen_terms(model$settings, data)
  solution <- found$solution
  kept <- c("powers", "term", "estimates", "root", "projections", "rss", "between", "untested")
  list(
    terms = found$terms, error = solution$error, solution = solution[names(solution) %in% kept],
    work = found
  )
}

#' @export
engine_describe.cuvette_surface <- function(model, data, tuning) {
  settings <- model$settings
  found <- model$work
  solution <- found$solution
  plan <- settings[["region"]] %||% region_plan(data$table, data, settings$factors)
  model$region <- studied_region(found$z, data$x, settings$factors, plan)
  model$aliases <- found$aliases
  described <- list(
    coefficients = shown_columns(solution, found$terms, settings$factors)$estimates,
    model = settings$model, lenth = lenth_margins(solution), aliases = found$aliases,
    removed = found$removed, failed = settings$failed, region = model$region,
    inflation = variance_inflation(solution),
    statistics = fit_statistics(solution, as.vector(data$y)),
    canonical = canonical_analysis(model, settings$factors, max(abs(data$y)))
  )
  c(described, drop_null(list(
    confounded = hidden_aliases(model, data), added = found$added,
    variances = variance_components(solution$error), mixture = mixture_of(settings$factors)
  )))
}

# The response of the runs, on the scale of the fit.
fitted_response <- function(fit) {
  as.vector(outcome_targets(fit$outcome, training_data(fit, NULL)$y))
}

#' @export
default_folds.cuvette_surface <- function(model) {
  folds_loo()
}

#' @export
strip_model.cuvette_surface <- function(model) {
  model
}

# The factors of a fit, without its blocks.
surface_factors <- function(fit) {
  fit$settings$factors[colnames(fit$terms)]
}

# The polynomial at coded settings, averaged over blocks if those have no column.
surface_at <- function(fit, z, factors = fit$settings$factors) {
  z <- if (ncol(z) < length(factors)) cbind(z, 0) else z
  evaluate_polynomial_cpp(z, fit$solution$powers, is_categorical(factors), fit$solution$estimates)
}
