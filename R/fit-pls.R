#' Calibrate by partial least squares
#'
#' PLS is the first model to try on spectra, or whenever predictors are many and correlated. It
#' predicts one or several numeric responses, or classes (PLS-DA) if the response is a factor.
#'
#' The model is that of NIPALS, computed by whichever equivalent algorithm suits the shape of the
#' data. Predictors and responses are centered; `scale` applies to the predictors only. Of several
#' responses, those with large variance weigh most, in the model and in the choice of `ncomp`, so
#' fit responses in unlike units one at a time. Classes are coded as 0 and 1, the highest
#' prediction wins, and `ncomp` is chosen by the error rate, with ties going to the lower RMSE.
#'
#' In cross-validation, the centering, scaling and preprocessing are learned again in each fold.
#' Asking for more components than the data hold gives those there are, with a warning.
#'
#' Missing cells of `x` are skipped, as NIPALS does. Such a model also predicts new rows with
#' gaps, with wider intervals; a model of complete data gives `NA` for them. NIPALS suits a few
#' scattered gaps. A missing stretch of spectrum can cost most of the accuracy: cut it from all
#' samples with [prep_window()].
#'
#' A prediction interval is `t * s * sqrt(1 + h)` wide on either side, where h is the leverage of
#' the sample and s the cross-validated RMSE, divided by `sqrt(1 + h)` for the average sample.
#'
#' The limit of T2 is from the beta distribution for training samples, and from the F distribution
#' for new ones. That of Q is from a chi-squared distribution matched to the training values, and
#' for new samples is widened by the leverage that they can be expected to have.
#'
#' @inheritParams cuvette_model
#' @param ncomp Whole number of components, or `NULL` to choose it by cross-validation.
#' @param max_ncomp Whole number: the most components to try. The default tries 20, or 40 and then
#'   80 while the best is the last, as far as the data allow.
#' @param rule String. `"min"` takes the lowest cross-validated error. `"one_se"` takes the fewest
#'   components whose error is within one standard error of that, and gives a simpler model.
#' @param scale Logical: autoscale the predictors after `prep`? Use it when they have different
#'   units; spectra are better left as they are.
#' @returns A [model][cuvette_model] of class `cuvette_pls`, with A = `ncomp`:
#' * `ncomp`, and `validation`: `ncomp`, `rmse`, its standard error `se`, and for classes
#'   `error_rate`, to which `se` then belongs. With `ncomp` given, it is there only if `folds` or
#'   `max_ncomp` is given too.
#' * `weights`, `loadings` and `projection` (variables x A), and `scores` (samples x A), which are
#'   the centered, scaled data times `projection`.
#' * `y_weights` (responses x A, columns of length 1), the `inner` coefficients (A), and their
#'   product `y_loadings`.
#' * `variance` (A): that of the scores.
#' * `explained`: the share of the variance of `x` and `y` that 1, 2, ... components explain.
#' * `vip`: the importance of each variable; its squares average 1.
#'
#' `coef()` gives the intercept and then a slope for each variable, in original units: scaling is
#' undone, other steps are not. `tidy()` gives the slopes and VIP. `augment()` adds `.t2` and `.q`
#' with their limits; high T2 is an `.extrapolation` and high Q an `.outlier`.
#'
#' Plot types: `"validation"`, `"predicted"`, `"coefficients"`, `"vip"`, `"scores"` (takes
#' `components` and `color`) and `"influence"` (takes `newdata` and `level`); for a numeric
#' response, also `"importance"` and `"dependence"` (see [effects_plots]).
#' @references Wold S, Sjostrom M, Eriksson L (2001). PLS-regression: a basic tool of
#'   chemometrics. *Chemometrics and Intelligent Laboratory Systems* 58, 109-130.
#'
#'   Dayal BS, MacGregor JF (1997). Improved PLS algorithms. *Journal of Chemometrics* 11, 73-85.
#' @family predictive models
#' @examples
#' set.seed(1)
#' fit <- fit_pls(fat ~ spectra, meat[1:150, ], prep = prep_snv())
#' fit
#' plot(fit)
#' predict(fit, meat[151:153, ], interval = "prediction")
#'
#' cross_validate(fit_pls(Species ~ ., iris, scale = TRUE))
#' @export
fit_pls <- function(x, y = NULL, ncomp = NULL, max_ncomp = NULL, ..., data = NULL, rule = "min",
                    prep = NULL, scale = FALSE, groups = NULL, folds = NULL) {
  input <- training_input(x, y, data, ..., groups = rlang::enquo(groups), gaps = TRUE)
  settings <- list(
    ncomp = check_count(ncomp, null = TRUE), max_ncomp = check_count(max_ncomp, null = TRUE),
    rule = check_choice(rule, c("min", "one_se")), gaps = input$gaps,
    prep = prep, scale = scale, folds = folds
  )
  fit_model("pls", input, settings)
}

#' @export
train_model.cuvette_pls <- function(model, data, call) {
  settings <- model$settings
  fixed <- seq_along(settings$prep) <= count_fixed_steps(settings$prep)
  early <- learn_prep(settings$prep[fixed], data$x, call)
  late <- learn_prep(settings$prep[!fixed], early$x, call)
  x <- late$x
  if (settings$gaps && length(settings$prep) > 0 && !is_in_fold()) {
    check_observed(x, "x, after prep,", call)
  }
  y <- response_matrix(data$y)
  choice <- NULL
  if (wants_pls_curve(settings)) {
    model$data <- list(x = early$x, y = data$y)
    model$settings$prep <- settings$prep[!fixed]
    choice <- choose_ncomp(model, make_splits(settings$folds, data, call), ncol(x))
  }
  ncomp <- settings$ncomp %||% choice$ncomp
  fit <- pls_components(x, y, ncomp, settings$scale)
  report_pls_fit(fit, x, settings, call)
  c(
    describe_pls(fit, x, y, data),
    list(validation = choice$curve, prep = c(early$steps, late$steps))
  )
}

wants_pls_curve <- function(settings) {
  asked <- !is.null(settings$folds) || !is.null(settings$max_ncomp)
  is.null(settings$ncomp) || (asked && !is_in_fold())
}

pls_components <- function(x, y, ncomp, scale) {
  ncomp <- min(ncomp, nrow(x) - 1, ncol(x))
  bytes <- 8 * (2 * length(x) + ncomp * (2 * nrow(x) + 6 * ncol(x)))
  check_memory(bytes, "PLS", call = NULL, held = 8 * length(x))
  pls_fit_cpp(x, y, ncomp, scale, runtime("Fitting PLS"))
}

report_pls_fit <- function(fit, x, settings, call) {
  found <- ncol(fit$scores)
  # A fold with nothing to learn predicts its mean.
  if (found == 0 && !is_in_fold()) {
    abort_input("There is no component: no predictor varies with the response.", "constant", call)
  }
  if (settings$scale) {
    warn_constant(x, fit$factor == 0)
  }
  if (found < (settings$ncomp %||% 0)) {
    warn_fit(
      "{.arg ncomp} is {settings$ncomp}, but the data hold only {found} component{?s}.", "rank"
    )
  }
  if (!fit$converged) {
    warn_fit("NIPALS did not converge; fit the responses one at a time.", "convergence")
  }
}

describe_pls <- function(fit, x, y, data) {
  ncomp <- ncol(fit$scores)
  components <- sprintf("LV%d", seq_len(ncomp))
  variables <- variable_names(x)
  for (part in c("weights", "loadings", "projection")) {
    dimnames(fit[[part]]) <- list(variables, components)
  }
  dimnames(fit$scores) <- list(data$samples, components)
  dimnames(fit$y_loadings) <- list(colnames(y), components)
  fit$ncomp <- ncomp
  # A fold only predicts.
  if (is_in_fold()) {
    return(fit)
  }
  fit$inner <- sqrt(colSums(fit$y_loadings^2))
  fit$y_weights <- sweep(fit$y_loadings, 2, pmax(fit$inner, .Machine$double.xmin), "/")
  score_squares <- colSums(fit$scores^2)
  y_explained <- fit$inner^2 * score_squares
  y_total <- sum(column_moments_cpp(y, runtime())$sd^2) * (nrow(y) - 1)
  fit$explained <- new_table(list(
    ncomp = seq_len(ncomp), x = 1 - fit$x_left[-1] / fit$x_left[1],
    y = cumsum(y_explained) / y_total
  ))
  importance <- multiply(fit$weights^2, matrix(y_explained / sum(y_explained)))
  fit$vip <- stats::setNames(sqrt(sum(fit$factor > 0) * as.vector(importance)), variables)
  fit$variance <- score_squares / (nrow(x) - 1)
  fit$x_squares <- fit$x_left[1]
  fit[setdiff(names(fit), c("x_left", "converged"))]
}
