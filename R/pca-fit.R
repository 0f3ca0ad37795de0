#' Explore a table by principal components
#'
#' Principal component analysis (PCA) sums up many correlated variables in a few scores. Use it to
#' see which samples are alike, which are odd, and which variables go together.
#'
#' The model is `Z = T P' + E`, where Z holds the centered and scaled data, T the scores and P the
#' loadings. Each loading vector has length 1, and its largest entry is positive. Variances have
#' the divisor n - 1, and shares are of the total variance, not of the components kept. Asking for
#' more components than the data hold gives those there are, with a warning.
#'
#' # Algorithms
#' `"svd"` finds only the components asked for: by Lanczos iteration if they are few beside the
#' size of the data, and else from the cross products of the shorter side. Large components are
#' taken out before much smaller ones are computed, so these keep their digits.
#'
#' `"nipals"` finds one component at a time by alternating regressions, which skip missing cells.
#' It keeps the loadings orthogonal, and stops when a step moves them by less than 1e-9.
#'
#' # Robust PCA
#' A few outliers can pull the components toward themselves, and then look ordinary. With
#' `method = "robust"`, the components describe the majority, and the outliers stand out. This is
#' the ROBPCA of Hubert and others (2005):
#' 1. The samples are ranked by their largest robust z-score over directions through two samples:
#'    all of them for up to 45 samples, and else 250 to 1,000. The seed plays no part.
#' 2. The least outlying, about the share `trusted`, give a first PCA. It is fitted again to all
#'    samples that lie near it, and to those that seem far only because they were left out.
#' 3. The center, axes and variances come from the minimum covariance determinant of the scores,
#'    reweighted and corrected for the samples left out, as in rrcov 1.7 with robustbase 0.95. With
#'    many outliers, that correction makes the variances larger than those of the other samples.
#'    Unlike there, a sample that could be a new one of those in the estimate is taken into it, so
#'    that a small set does not seem full of extreme samples.
#'
#' Shares of the variance are those among the samples of step 2. `scale` divides by the median
#' absolute deviation. No cell may be missing, except in new samples.
#'
#' The *outlier map* draws each sample's orthogonal distance, the root of Q, against its score
#' distance, the root of T2. The cutoff of T2 is a chi-squared quantile; that of Q comes from the
#' median and the median absolute deviation of its cube root. A *good leverage* sample is extreme,
#' but follows the model. An *orthogonal outlier* has something that the others lack, and a *bad
#' leverage* sample is both. Two 97.5% cutoffs flag about 5% of ordinary samples: look at how far
#' beyond them a sample is. `augment()` has 99% limits unless `level = 0.975`, and wider ones for
#' new samples, which the map draws if it is given any.
#'
#' # Missing cells
#' Means and standard deviations come from the observed cells, and a component's variance from the
#' share of those cells that it explains. A missing cell is estimated by its expected value, given
#' the rest of its row, the components and the residual variance. The row is then scored like any
#' other. This holds for new rows too, whichever the method; a row with no values gives `NA`.
#' Estimates are best from a model without components of noise.
#'
#' # Wold's criterion
#' To test component a, a seventh of the cells of the residuals of a - 1 components is left out at
#' a time, along diagonals, and predicted by one component of the rest. PRESS(a) is the sum of the
#' squared errors, and RSS(a - 1) that of the residuals. Components are kept until PRESS(a) /
#' RSS(a - 1) is above 0.95. The test needs about four variables for each component, and can err
#' either way with fewer. The last component that the size of the data allows is never kept.
#'
#' @inheritParams cuvette_model
#' @param ncomp Whole number of components. The default is 10, or as many as the data hold, unless
#'   `variance` or `criterion` is given. A robust PCA keeps by default those that explain 95% of the
#'   variance, from 2 to 10 and at most one for every five samples.
#' @param method String: `"svd"`, `"nipals"`, `"robust"`, or `"auto"`, which takes NIPALS if cells
#'   are missing or a trace is wanted, and else the SVD.
#' @param trusted Number from 0.5 to 1, for a robust PCA: the share of the samples that are surely
#'   ordinary. Lower it if more than a quarter may be outliers.
#' @param variance Number above 0 and at most 1: keep the fewest components that explain this
#'   share of the variance.
#' @param criterion `"wold"` to choose the number of components by cross-validation, or `NULL`.
#' @param center Logical: subtract the column means? Without that, variances are mean squares
#'   about zero. `scale` divides by the standard deviation either way.
#' @param scale Logical: autoscale the variables after `prep`? Use it when they have different
#'   units; spectra are better left as they are.
#' @param trace Logical: keep each step of NIPALS? The steps are then those of the textbook, from
#'   the first column of largest variance, unless that start leads to a lesser component.
#' @param max_iterations Whole number: the most steps of NIPALS for one component. Reaching it
#'   gives a warning.
#' @returns A [model][cuvette_model] of class `cuvette_pca`, with A = `ncomp`:
#' * `scores` (samples x A), `loadings` (variables x A), `variance` (A) and `total_variance`.
#' * `eigenvalues`: a table of `component`, `eigenvalue`, `share` and `cumulative`.
#' * `communality`: the share of each variable's variance that the components explain.
#' * `center` and `factor`: Z is the preprocessed data less `center`, times `factor`.
#' * `ncomp`, `method`, and for NIPALS the `iterations` of each component.
#' * `imputed`, if cells were missing: their `row`, `variable` and `estimate`, in the units of the
#'   data after `prep`.
#' * `validation`, for Wold's criterion: `ncomp`, `press`, `rss` and `ratio`.
#' * For a robust PCA, the 97.5% `cutoffs`, and `distances`: each `sample` with its
#'   `score_distance`, `orthogonal_distance` and `type`.
#' * `trace`, on request: a row for each `component` and `step`, with its `loadings`, its `scores`
#'   and their `change`, `sum((t - t_before)^2) / sum(t^2)`.
#'
#' `predict()` gives scores, which are the centered data times `coef()`. `tidy()` gives the loadings
#' and communalities, and [augment()][augment.cuvette_model] the scores, T2 and Q.
#' [residuals()][reconstruction] gives the matrix E, and `predict(type = "reconstruction")` the
#' rest.
#'
#' Plot types: those of all [models with scores][latent_models], of which `"scores"` is the default;
#' `"scree"`; `"validation"` for Wold's criterion; and `"biplot"`, which takes `components`, `color`
#' and `labels`. `"outliers"` is the outlier map, and the default of a robust PCA; it takes
#' `newdata`, `level`, `color` and `labels`.
#' @references Wold S, Esbensen K, Geladi P (1987). Principal component analysis. *Chemometrics
#'   and Intelligent Laboratory Systems* 2, 37-52.
#'
#'   Wold S (1978). Cross-validatory estimation of the number of components in factor and principal
#'   components models. *Technometrics* 20, 397-405.
#'
#'   Hubert M, Rousseeuw PJ, Vanden Branden K (2005). ROBPCA: a new approach to robust principal
#'   component analysis. *Technometrics* 47, 64-79.
#' @family exploratory methods
#' @examples
#' fit <- fit_pca(iris[1:4], ncomp = 2, scale = TRUE)
#' fit
#' plot(fit, color = iris$Species)
#' predict(fit, iris[c(1, 51), ])
#'
#' spectra <- fit_pca(meat, variance = 0.99, prep = prep_snv())
#' plot(spectra, type = "loadings")
#'
#' fit_pca(octane, method = "robust")
#' @export
fit_pca <- function(x, ncomp = NULL, method = "auto", variance = NULL, criterion = NULL, ...,
                    data = NULL, prep = NULL, center = TRUE, scale = FALSE, trace = FALSE,
                    max_iterations = 5000, groups = NULL, trusted = 0.75) {
  again <- formula_call(x, "fit_pca")
  if (!is.null(again)) {
    return(eval(again))
  }
  input <- model_input(
    x, NULL, ...,
    data = data, prep = prep, scale = scale, groups = {{ groups }}, .response = "none", .gaps = TRUE
  )
  settings <- list(
    ncomp = check_count(ncomp, null = TRUE), variance = check_share(variance),
    criterion = if (!is.null(criterion)) check_choice(criterion, "wold"),
    method = check_choice(method, c("auto", "svd", "nipals", "robust")),
    center = check_flag(center), trace = check_flag(trace),
    max_iterations = check_count(max_iterations), gaps = TRUE
  )
  if (method == "robust") {
    settings$trusted <- check_number(trusted, 0.5, 1)
    check_unused(c(
      criterion = !is.null(criterion), center = !center, trace = trace,
      max_iterations = max_iterations != 5000
    ), "the method is robust")
  } else {
    check_unused(c(trusted = !missing(trusted)), "the method is not robust")
  }
  if (length(c(ncomp, variance, criterion)) > 1) {
    abort_input("Give only one of {.arg ncomp}, {.arg variance} and {.arg criterion}.", "argument")
  }
  if (trace && method == "svd") {
    abort_input("Only NIPALS has a {.arg trace}, but {.arg method} is \"svd\".", "argument")
  }
  warn_if_correlations(input$data$x)
  train_model("pca", input, settings)
}

#' @export
model_traits.cuvette_pca <- function(model) {
  c("scales", "latent")
}

#' @export
engine_fit.cuvette_pca <- function(model, data) {
  whole <- c(svd = "The SVD", robust = "Robust PCA")[model$settings$method]
  if (!is.na(whole) && !all_finite_cpp(data$x)) {
    abort_input(c(
      "{whole} needs every cell, but values are missing in {describe_cells(is.na(data$x))}.",
      i = "Use {.code method = \"nipals\"}, or fill them in."
    ), "missing")
  }
  fit <- if (is_robust(model)) {
    robust_components(data, model$settings)
  } else {
    choose_components(data$x, data$samples, model$settings)
  }
  c(fit[pca_state], list(work = fit))
}

#' @export
engine_describe.cuvette_pca <- function(model, data, tuning) {
  fit <- model$work
  if (model$settings$scale) {
    warn_constant(data$x, fit$factor == 0)
  }
  report_pca_fit(fit, model$settings$ncomp)
  ncomp <- length(fit$variance)
  variables <- rownames(fit$loadings)
  total <- sum(fit$column_variance)
  explained <- row_squares(fit$loadings, fit$variance)
  communality <- replace(pmin(1, explained / fit$column_variance), fit$column_variance == 0, NA)
  outliers <- if (is_robust(model)) describe_outliers(fit, data)
  c(outliers["cutoffs"], list(
    method = if (is_robust(model)) "robust" else if (length(fit$runs) > 0) "nipals" else "svd",
    validation = fit[["validation"]],
    ncomp = ncomp, total_variance = total, communality = stats::setNames(communality, variables),
    eigenvalues = new_table(list(
      component = component_names(ncomp), eigenvalue = fit$variance, share = fit$variance / total,
      cumulative = pmin(1, cumsum(fit$variance) / total)
    )),
    iterations = unlist(lapply(fit$runs, `[[`, "iterations")),
    by_sample = c(outliers["distances"], list(
      scores = fit$scores, imputed = if (anyNA(fit$row_squares)) imputed_cells(fit, data$x),
      trace = trace_table(fit$runs, variables, data$samples)
    ))
  ))
}

imputed_cells <- function(fit, x) {
  cells <- which(is.na(x), arr.ind = TRUE, useNames = FALSE)
  column <- cells[, 2]
  spread <- ifelse(fit$factor > 0, 1 / fit$factor, 0)
  new_table(list(
    row = cells[, 1], variable = rownames(fit$loadings)[column],
    estimate = fit$center[column] + spread[column] * fit$z[cells]
  ))
}

trace_table <- function(runs, variables, samples) {
  change <- lapply(runs, `[[`, "change")
  if (sum(lengths(change)) == 0) {
    return(NULL)
  }
  stack <- function(part, names) `colnames<-`(do.call(rbind, lapply(runs, `[[`, part)), names)
  new_table(list(
    component = rep(seq_along(runs), lengths(change)), step = sequence(lengths(change)),
    change = unlist(change), loadings = stack("loadings", variables),
    scores = stack("scores", samples)
  ))
}
