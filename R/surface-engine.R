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

# The likelihood of Box and Cox (1964) needs no held-out runs.
#' @export
power_candidates.cuvette_surface <- function(model, data) {
  if (!identical(model$settings$transform, "box-cox")) {
    return(NextMethod())
  }
  x <- estimable_terms(model$settings, data)$solution$x
  if (nrow(x) <= ncol(x)) {
    abort_input("Box-Cox needs more runs than the model has coefficients.", "saturated")
  }
  logs <- as.vector(log(data$y) - mean(log(data$y)))
  squares <- function(power) {
    z <- if (power == 0) logs else expm1(power * logs) / power
    sum(least_squares_cpp(x, z, runtime())$residuals^2)
  }
  list(round(stats::optimize(squares, c(-2, 2), tol = 1e-5)$minimum, 3))
}

#' @export
engine_fit.cuvette_surface <- function(model, data) {
  settings <- model$settings
  found <- estimable_terms(settings, data)
  z <- code_settings(data$x, settings$factors)
  if (!is.null(settings$reduce)) {
    squares <- planned_squares(data, settings$factors)
    found <- eliminate_terms(found, z, squares, as.vector(data$y), settings)
  }
  solution <- found$solution
  list(
    terms = found$terms, error = solution$error,
    solution = solution[c("powers", "term", "estimates", "root", "projections", "rss")],
    work = c(found, list(z = z))
  )
}

#' @export
engine_describe.cuvette_surface <- function(model, data, tuning) {
  settings <- model$settings
  found <- model$work
  solution <- found$solution
  model$region <- studied_region(found$z, settings$factors)
  list(
    coefficients = solution$estimates[solution$term >= 0], model = settings$model,
    lenth = lenth_margins(solution), aliases = found$aliases, removed = found$removed,
    failed = settings$failed, region = model$region, inflation = variance_inflation(solution),
    statistics = fit_statistics(solution, as.vector(data$y)),
    canonical = canonical_analysis(model, settings$factors, max(abs(data$y)))
  )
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
