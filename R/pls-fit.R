#' Calibrate by partial least squares
#'
#' PLS is the first model to try on spectra, or whenever predictors are many and correlated. It
#' predicts one or several numeric responses, or classes (PLS-DA) if the response is a factor.
#'
#' The model is that of NIPALS, computed by whichever equivalent algorithm suits the shape of the
#' data. Predictors and responses are centered; `scale` applies to the predictors only. Several
#' numeric responses count alike whatever their units, in the model and in the choice of `ncomp`.
#'
#' Classes are coded as 0 and 1. The highest prediction would lose a rare class, or one that lies
#' between two others, so a linear discriminant with equal priors turns the predictions into
#' probabilities. It is learned from the predictions of held-out samples, and is kept simple unless
#' they clearly show that some classes lie between others. `ncomp` is chosen by the error rate, with
#' ties going to the fewest components whose Brier score is within 0.001 of their best.
#' `predict(type = "scores")` gives the predictions of the 0 and 1 themselves.
#'
#' While `ncomp` is chosen, centering and `scale` are learned again in each fold. The folds share
#' the steps that learn little and never see the response, such as [prep_msc()]; [cross_validate()]
#' shares nothing. Asking for more components than the data hold gives those there are, with a
#' warning.
#'
#' Missing cells of `x` are skipped, as NIPALS does. Such a model also predicts new rows with
#' gaps, with wider intervals; a model of complete data gives `NA` for them. NIPALS suits a few
#' scattered gaps. A missing stretch of spectrum can cost most of the accuracy: cut it from all
#' samples with [prep_window()].
#'
#' [Prediction intervals][predict.cuvette_model] widen with the leverage of the sample.
#'
#' @inheritParams cuvette_model
#' @param ncomp Whole number of components, or `NULL` to choose it by cross-validation.
#' @param max_ncomp Whole number: the most components to try. The default tries 20, or 40 and then
#'   80 while the best is among the last quarter, as far as the data allow. Each such step must
#'   lower the error by 2%.
#' @param rule String. `"min"` takes the lowest cross-validated error. `"one_se"` takes the fewest
#'   components whose error is within one standard error of that, and gives a simpler model.
#' @param scale Logical: autoscale the predictors after `prep`? Use it when they have different
#'   units; spectra are better left as they are.
#' @param scale_y Logical: autoscale several numeric responses? With `FALSE` those with a large
#'   variance weigh most, as they do in the pls package. Results are in original units either way.
#' @returns A [model][cuvette_model] of class `cuvette_pls`, with A = `ncomp`:
#' * `ncomp`, and `validation`: `ncomp`, `rmse`, and its standard error `se`. The RMSE of several
#'   scaled responses is in standard deviations. For classes there are also `error_rate`, to which
#'   `se` then belongs, and `brier`. With `ncomp` given for a numeric response, the table is there
#'   only if `folds` or `max_ncomp` is given too.
#' * `weights`, `loadings` and `projection` (variables x A), and `scores` (samples x A), which are
#'   the centered, scaled data times `projection`.
#' * `y_weights` (responses x A, columns of length 1), the `inner` coefficients (A), and their
#'   product `y_loadings`.
#' * `variance` (A): that of the scores.
#' * `explained`: the share of the variance of `x` and `y` that 1, 2, ... components explain.
#' * `vip`: the importance of each variable; its squares average 1.
#'
#' `coef()` gives the intercept and then a slope for each variable, in original units: scaling is
#' undone, other steps are not. `tidy()` gives the slopes, VIP and loadings, and
#' [confint()][confint.cuvette_model] their jackknife intervals.
#'
#' Plot types: `"validation"`, `"predicted"`, `"coefficients"`, `"vip"`, those of all
#' [models with scores][latent_models] and, for a numeric response, `"importance"` and
#' `"dependence"` (see [effects_plots]).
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
                    prep = NULL, scale = FALSE, scale_y = TRUE, transform = NULL, prior = NULL,
                    groups = NULL, folds = NULL) {
  input <- model_input(
    x, y, ...,
    data = data, prep = prep, scale = scale, transform = transform, groups = {{ groups }},
    folds = {{ folds }}, prior = prior, .gaps = TRUE
  )
  settings <- ncomp_settings(ncomp, max_ncomp, rule, input)
  train_model("pls", input, c(settings, list(scale_y = check_flag(scale_y))))
}
