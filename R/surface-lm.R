#' A response surface as a linear model
#'
#' The methods that users of [lm()] expect, for a model from [fit_surface()]. [AIC()] and [BIC()]
#' work through `logLik()`. See also [anova()][anova.cuvette_surface], `coef()`, `confint()`,
#' `vcov()` and [update()][update.cuvette_model].
#'
#' A *deleted* residual judges a run by the fit and the error of the other runs. A blunder cannot
#' hide in it, as it does in a standardized residual by inflating the error. Cook's distance says
#' how far the fit moves when a run is left out. In a split plot, a run is judged beside the others
#' of its plot, with the ratio of the two variances held fixed.
#'
#' `logLik()` is the likelihood of the response in its original units, so models with different
#' values of `transform` can be compared. For a split plot it is the full likelihood and not the
#' restricted one, so models with different terms can be compared.
#'
#' @param model,object,formula,x A model from [fit_surface()].
#' @param ... Not used.
#' @returns
#' * `rstandard()`, `rstudent()` (deleted residuals), `cooks.distance()` and `hatvalues()`: a value
#'   for each run, which is `NA` where the fit must pass through the run.
#' * `model.matrix()`: the coded columns that `coef()` multiplies, and then those of any blocks.
#' * `model.frame()`: the response and the factors, in natural units.
#' * `drop1()`: the rows of `anova(by = "term")` for the terms that no other term contains.
#' * `logLik()`, `deviance()`, `df.residual()` and `terms()`: as for [lm()].
#' @examples
#' fit <- fit_surface(sulfur ~ ., sulfur, model = "quadratic")
#' round(rstudent(fit), 1)
#' AIC(fit, reduce_terms(fit))
#' @name surface_lm
#' @importFrom stats rstandard rstudent cooks.distance hatvalues model.matrix model.frame logLik
#' @importFrom stats deviance df.residual terms drop1
NULL

run_measure <- function(model, name, ..., call = rlang::caller_env()) {
  check_no_dots(..., call = call)
  model <- open_model(model)
  data <- training_data(model, call)
  stats::setNames(run_influence(model, data)[[name]], data$samples %||% data$run)
}

#' @rdname surface_lm
#' @export
rstandard.cuvette_surface <- function(model, ...) {
  run_measure(model, ".std_resid", ...)
}

#' @rdname surface_lm
#' @export
rstudent.cuvette_surface <- function(model, ...) {
  run_measure(model, ".deleted_resid", ...)
}

#' @rdname surface_lm
#' @export
cooks.distance.cuvette_surface <- function(model, ...) {
  run_measure(model, ".cooksd", ...)
}

#' @rdname surface_lm
#' @export
hatvalues.cuvette_surface <- function(model, ...) {
  run_measure(model, ".leverage", ...)
}

#' @rdname surface_lm
#' @export
model.matrix.cuvette_surface <- function(object, ...) {
  check_no_dots(...)
  fit <- open_model(object)
  data <- training_data(fit)
  factors <- fit$settings$factors
  shown <- shown_columns(fit$solution, fit$terms, factors)
  blocks <- fit$solution$term < 0
  powers <- rbind(shown$powers, fit$solution$powers[blocks, , drop = FALSE])
  x <- model_columns(code_settings(data$x, factors), powers, factors)
  x <- with_dimnames(x, data$samples %||% data$run, term_labels(powers, factors, TRUE))
  structure(x, assign = c(shown$term, fit$solution$term[blocks]))
}

#' @rdname surface_lm
#' @export
model.frame.cuvette_surface <- function(formula, ...) {
  check_no_dots(...)
  fit <- open_model(formula)
  data <- training_data(fit)
  columns <- c(matrix_columns(data$y), settings_columns(data$x, fit$settings$factors))
  new_table(columns, data$samples %||% data$run)
}

#' @rdname surface_lm
#' @export
terms.cuvette_surface <- function(x, ...) {
  stats::terms(stats::formula(x), ...)
}

#' @rdname surface_lm
#' @export
deviance.cuvette_surface <- function(object, ...) {
  check_no_dots(...)
  open_model(object)$solution$rss
}

#' @rdname surface_lm
#' @export
df.residual.cuvette_surface <- function(object, ...) {
  check_no_dots(...)
  open_model(object)$statistics$df.residual
}

#' @rdname surface_lm
#' @export
logLik.cuvette_surface <- function(object, ...) {
  check_no_dots(...)
  fit <- open_model(object)
  data <- training_data(fit)
  n <- nrow(data$x)
  power <- fit[["lambda"]] %||% 1
  slopes <- if (power == 1) 0 else (power - 1) * log(data$y) + log(abs(power + (power == 0)))
  deviance <- profile_deviance(training_columns(fit), fitted_response(fit), plot_numbers(data))
  estimated <- length(fit$solution$term) + 1 + is_split(fit) + is.character(fit$settings$transform)
  structure(
    sum(slopes) - (deviance + n * (1 + log(2 * pi / n))) / 2,
    nall = n, nobs = n, df = estimated, class = "logLik"
  )
}

#' @rdname surface_lm
#' @export
drop1.cuvette_surface <- function(object, ...) {
  check_no_dots(...)
  fit <- open_model(object)
  free <- vapply(seq_len(nrow(fit$terms)), is_outermost, NA, terms = fit$terms)
  table <- anova(fit, by = "term")
  table[table$source %in% term_labels(fit$terms, surface_factors(fit))[free], ]
}

# The model matrix of the runs, as it was solved.
training_columns <- function(fit) {
  factors <- fit$settings$factors
  model_columns(code_settings(training_data(fit, NULL)$x, factors), fit$solution$powers, factors)
}

# Minus twice the highest log-likelihood, but for a constant.
profile_deviance <- function(x, y, plots) {
  solution <- c(without_rounding(least_squares_cpp(x, y, runtime()), y), list(x = x))
  rss <- solution$rss
  within <- if (!is.null(plots)) sum(without_plot_means(cbind(solution$residuals), plots)^2)
  if (isTRUE(within > 1e-12 * rss)) {
    return(best_variance_ratio(solution, plots, restricted = FALSE)$deviance)
  }
  length(y) * log(rss)
}

# The columns of augment() that judge the runs of a fit. With P = V^-1 - V^-1 X (X' V^-1 X)^-1 X'
# V^-1, a run's standardized residual is (P y) / sqrt(diag(P)); without whole plots V is sigma^2 I.
run_influence <- function(fit, data) {
  residuals <- as.vector(outcome_targets(fit$outcome, data$y)) - engine_predict(fit, data$x)
  columns <- cbind(residuals, surface_contrasts(fit, data$x))
  own <- 1
  if (isTRUE(fit$error[["ratio"]] > 0)) {
    plots <- plot_numbers(data)
    sizes <- tabulate(plots)
    share <- 1 - 1 / (1 + fit$error$ratio * sizes)
    columns <- without_plot_means(columns, plots, share)
    own <- 1 - (share / sizes)[plots]
  }
  leverage <- unname(rowSums(columns[, -1, drop = FALSE]^2) / own)
  # A run that the fit must pass through has no residual to judge.
  spread <- fit$statistics$sigma * sqrt(own * ifelse(leverage < 1 - 1e-8, 1 - leverage, NA))
  standardized <- unname(columns[, 1] / ifelse(spread > 0, spread, NA))
  df <- fit$statistics$df.residual
  rest <- if (df > 1) pmax(df - standardized^2, 0) / (df - 1) else NA
  list(
    .leverage = leverage, .std_resid = standardized, .deleted_resid = standardized / sqrt(rest),
    .cooksd = standardized^2 * leverage / (1 - leverage) / length(fit$solution$term)
  )
}

# The deleted residual that the worst of all runs passes in 1% of sound studies (Bonferroni).
deleted_limit <- function(fit) {
  df <- fit$statistics$df.residual
  if (df > 1) stats::qt(1 - 0.005 / fit$samples, df - 1) else NA_real_
}

describe_blunders <- function(fit) {
  deleted <- run_influence(fit, fit$data)$.deleted_resid
  worst <- which.max(abs(deleted))
  if (isTRUE(abs(deleted[worst]) > deleted_limit(fit))) {
    # Runs can be tied so that a fault in any of them leaves the same residuals.
    worst <- which(abs(deleted) >= (1 - 1e-6) * abs(deleted[worst]))
    paste0(
      "Check ", listing("run", fit$data$run[worst]), ": a deleted residual of ",
      format_number(deleted[worst[1]], 3), " is more than chance explains."
    )
  }
}
