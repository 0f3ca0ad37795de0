#' Find common factors behind correlated variables
#'
#' Factor analysis explains the correlations among variables by a few hidden causes, such as the
#' sources of a pollution. Unlike [fit_pca()], it leaves each variable a variance of its own, so
#' the factors hold only what the variables share.
#'
#' The model of the correlation matrix is `L Phi L' + diag(uniqueness)`, with loadings L and factor
#' correlations Phi. Phi is the identity unless the rotation is promax; it is not the correlation
#' of the estimated scores. Principal axes are iterated to convergence, where they minimize the
#' squared residual correlations.
#'
#' Rotations are those of [varimax()], with Kaiser normalization, and [promax()], with power 4.
#' A second start is tried too, in case the usual one stalls. Factors are sorted by their variance,
#' and signed so that their loadings add up to a positive number.
#'
#' A uniqueness that ends on `min_uniqueness` is a Heywood case, and gives a warning: the factors
#' seem to explain a variable entirely, which mostly means too many factors or too few samples.
#' Such problems often have several optima, so more starts are tried, and the result may differ
#' from that of [factanal()].
#'
#' The suggested number of factors is from the empirical Kaiser criterion: the leading eigenvalues
#' of the correlation matrix that are above 1 and above what noise would give at this sample size.
#'
#' @inheritParams cuvette_model
#' @param x A numeric matrix or data frame, one row a sample; or a formula. Or a correlation or
#'   covariance matrix, alone or in a list as from [cov.wt()]; the model then gives no scores.
#' @param nfactors Whole number of factors, or `NULL` for the suggested number.
#' @param method String: `"ml"`, maximum likelihood, which needs more samples than variables; or
#'   `"principal_axes"`, which does not.
#' @param rotation String: `"varimax"` keeps the factors uncorrelated, `"promax"` lets them
#'   correlate, and `"none"` leaves them as found.
#' @param scores String: `"regression"` has the least error, and `"bartlett"` is unbiased.
#' @param samples Whole number of samples behind a correlation or covariance matrix, if known.
#' @param min_uniqueness Number between 0 and 1: the lowest uniqueness allowed.
#' @param scale Logical. It must be `TRUE`: factors are always those of the autoscaled variables.
#' @returns A [model][cuvette_model] of class `cuvette_factors`, with k = `nfactors`:
#' * `loadings` (variables x k), `factor_correlations` (Phi) and `structure` (`L Phi`, the
#'   correlations of variables with factors). `loadings` is `unrotated` times `rotation`.
#' * `communality` and `uniqueness` of each variable, and `heywood`, the names of Heywood cases.
#' * `variance` of each factor, `diag(Phi L' L)`, which add up to the sum of the communalities.
#' * `scores` (samples x k), which are the autoscaled data times `weights`.
#' * `nfactors`, `suggested`, and the `eigenvalues` with their `reference` values.
#' * `test`, for maximum likelihood: the `statistic`, `df` and `p_value` of the hypothesis that k
#'   factors are enough, with Bartlett's correction.
#'
#' `predict()` gives scores, and `tidy()` the values by variable. `augment()` gives the scores, and
#' T2 and Q as [fit_pca()] does, with each variable weighted by its uniqueness.
#'
#' Plot types: `"loadings"`, `"scree"`, `"communality"`, `"scores"` (with the arguments that it has
#' in [fit_pca()]) and `"influence"`.
#' @references Joreskog KG (1967). Some contributions to maximum likelihood factor analysis.
#'   *Psychometrika* 32, 443-482.
#'
#'   Braeken J, van Assen MALM (2017). An empirical Kaiser criterion. *Psychological Methods* 22,
#'   450-466.
#' @family exploratory methods
#' @examples
#' fit <- fit_factors(mtcars, nfactors = 2)
#' summary(fit)
#' plot(fit)
#' predict(fit, mtcars[1:2, ])
#'
#' fit_factors(Harman74.cor, 4, rotation = "promax")$factor_correlations
#' @export
fit_factors <- function(x, nfactors = NULL, method = "ml", rotation = "varimax", ..., data = NULL,
                        scores = "regression", samples = NULL, min_uniqueness = 0.005, prep = NULL,
                        scale = TRUE) {
  if (is.null(data)) {
    data <- positional_data()
  }
  given <- if (!missing(x)) as_covariance(x, check_count(samples, 2, null = TRUE))
  input <- training_input(if (is.null(given)) x else given$cov, NULL, data, ..., response = "none")
  settings <- list(
    nfactors = check_count(nfactors, null = TRUE), method = check_choice(method, factor_methods),
    rotation = check_choice(rotation, c("varimax", "promax", "none")),
    scores = check_choice(scores, c("regression", "bartlett")),
    min_uniqueness = check_number(min_uniqueness, 0, 1, open = TRUE),
    covariance = !is.null(given), covariance_samples = given$samples, prep = prep, scale = scale
  )
  if (!check_flag(scale)) {
    abort_input("Factors are of autoscaled variables, so {.arg scale} must be TRUE.", "argument")
  }
  if (!is.null(if (is.null(given)) samples else prep)) {
    abort_input("{.arg prep} goes with data, and {.arg samples} with correlations.", "argument")
  }
  model <- fit_model("factors", input, settings)
  if (!is.null(given)) {
    model$data <- NULL
    model$samples <- given$samples
  }
  model
}

factor_methods <- c("ml", "principal_axes")

# list(cov, samples) if `x` is a correlation or covariance matrix, and NULL if it is data.
as_covariance <- function(x, samples) {
  if (is.list(x) && !is.data.frame(x) && is.matrix(x[["cov"]])) {
    samples <- samples %||% x[["n.obs"]]
    x <- x[["cov"]]
  }
  if (is_symmetric_table(x)) list(cov = as.matrix(x), samples = samples %||% NA_integer_)
}

#' @export
train_model.cuvette_factors <- function(model, data, call) {
  settings <- model$settings
  prepared <- learn_prep(settings$prep, data$x, call)
  x <- prepared$x
  samples <- settings$covariance_samples %||% nrow(x)
  input <- factor_input(x, samples, settings, call)
  fit <- extract_factors(input, samples, settings, call)
  fit <- c(fit, rotate_factors(fit$unrotated, settings$rotation))
  fit$weights <- factor_weights(fit, settings$scores)
  if (!settings$covariance) {
    fit <- c(fit, score_factors(fit, input, x, data$samples))
  }
  c(fit, list(prep = prepared$steps))
}

# As from correlation_of(), with its `eigenvalues`.
factor_input <- function(x, samples, settings, call) {
  remedy <- "Leave variables out, or use {.code method = \"principal_axes\"}."
  if (settings$covariance) {
    input <- list(correlation = covariance_as_correlation(x, call))
  } else {
    if (settings$method == "ml") {
      varying <- sum(column_moments_cpp(x, runtime())$sd > 0)
      check_more_samples(samples, varying, "Maximum likelihood needs", remedy, call)
    }
    input <- correlation_of(x, call)
  }
  variables <- rownames(input$correlation)
  if (length(variables) < 3) {
    abort_input("Factors need 3 variables that vary, not {length(variables)}.", "size", call)
  }
  input$eigenvalues <- eigenvalues_cpp(input$correlation, runtime())
  if (min(input$eigenvalues) < -1e-8) {
    abort_input("{.arg x} has a negative eigenvalue, which no covariances give.", "singular", call)
  }
  if (input$eigenvalues[1] < 1 + 1e-10) {
    abort_input("There is no factor: the variables are uncorrelated.", "constant", call)
  }
  if (settings$method == "ml") {
    check_more_samples(samples, length(variables), "Maximum likelihood needs", remedy, call)
    check_invertible(input$correlation, input$eigenvalues, remedy, call)
  }
  input
}

covariance_as_correlation <- function(x, call) {
  variables <- variable_names(x)
  if (any(diag(x) <= 0)) {
    abort_input(
      "{.arg x} is symmetric, as covariances are, but has no positive variance in
       {listing('column', variables[diag(x) <= 0])}.", "constant", call
    )
  }
  `dimnames<-`(stats::cov2cor(x), list(variables, variables))
}
