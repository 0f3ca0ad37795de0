#' Classify by linear discriminant analysis
#'
#' LDA takes each class for a normal distribution, all with one covariance, and gives a sample to
#' the most probable class. It is the first classifier to try on a table of measurements and, on
#' principal components, one of the best for spectra.
#'
#' The covariance is pooled with the divisor n minus the number of classes. It needs more samples
#' than variables, and several times as many to be steady. So by default the variables themselves
#' are used only if there are three samples to each, with replicates counted once. Otherwise the
#' rule is that of [fit_ppf()]: it works on the leading principal components, whose number is chosen
#' by cross-validation. `print()` says which was done. For a discriminant on PLS components, give
#' the classes to [fit_pls()].
#'
#' On the variables, the results are those of `MASS::lda()` with the same priors; its default is
#' `prior = "proportional"`. Variables that are sums of others do no harm. Nothing is tuned, so
#' `print()` has a held-out error only if you give `folds`.
#'
#' @section Probabilities:
#' The textbook's probabilities take the estimated means and covariance for the true ones. With many
#' variables or components for the samples, they lie too near 0 and 1. So when the number of
#' components is chosen, the log odds are multiplied by a `sharpness` of at most 1, which makes the
#' classes of held-out samples most likely. With equal priors that changes no predicted class.
#'
#' On the variables, or with a given `ncomp`, the probabilities are the textbook's. With fewer than
#' about ten samples to each variable, check them with `plot(fit, type = "calibration")`, or use
#' `on = "components"`.
#'
#' @inheritParams fit_pls
#' @param y The class of each sample, as a factor, text or numbers; after a formula, the data frame.
#' @param ncomp Whole number of principal components, or `NULL` to leave the choice to `on`.
#' @param on String: `"variables"`, `"components"`, or `"auto"` for the rule above. Giving `ncomp`
#'   or `max_ncomp` asks for components.
#' @param max_ncomp Whole number: the most components to try. The default tries 20, and then 80 if
#'   the best is above 15, as far as the data allow.
#' @returns A [model][cuvette_model] of class `cuvette_lda`, with K discriminants: one fewer than
#'   the classes, or as many as there are variables or components if that is less.
#' * `ncomp` and `validation`, as for [fit_ppf()], and `sharpness`; absent on the variables.
#' * `slopes` (variables x classes) and `intercept` (classes): with equal priors, the logarithm of a
#'   class's probability is `x %*% slopes` plus `intercept`, up to a constant.
#' * `loadings` (variables x K), which `coef()` gives too: they turn the preprocessed variables,
#'   less their `center`, into the `scores` (samples x K). These have a variance of 1 within the
#'   classes. `centers` (classes x K) are the mean scores.
#' * `singular_values` (K): the standard deviation of the scores between the classes over that
#'   within them. `contribution` has their squares as shares of 1.
#'
#' `tidy()` gives the loadings. T2 and Q are those of the principal components.
#'
#' Plot types: those of all [models with scores][latent_models] and of
#' [every classifier][classifier_plots], and `"validation"` after a search.
#' @references Fisher RA (1936). The use of multiple measurements in taxonomic problems. *Annals of
#'   Eugenics* 7, 179-188.
#' @family predictive models
#' @examples
#' fit <- fit_lda(Species ~ ., iris)
#' fit
#' plot(fit)
#' predict(fit, iris[c(1, 71, 150), ], type = "prob")
#' cross_validate(fit)
#' @export
fit_lda <- function(x, y = NULL, ncomp = NULL, ..., data = NULL, on = "auto", max_ncomp = NULL,
                    prep = NULL, scale = FALSE, prior = NULL, groups = NULL, folds = NULL) {
  input <- model_input(
    x, y, ...,
    data = data, prep = prep, scale = scale, prior = prior, groups = {{ groups }},
    folds = {{ folds }}, .response = "classes"
  )
  on <- check_choice(on, c("auto", "variables", "components"))
  given <- c(ncomp = !is.null(ncomp), max_ncomp = !is.null(max_ncomp))
  check_unused(given & on == "variables", "the rule is on the variables")
  train_model("lda", input, c(ncomp_settings(ncomp, max_ncomp, "min", input), list(on = on)))
}

#' @export
model_traits.cuvette_lda <- function(model) {
  c("scales", "latent", "balanced")
}

reduces_variables <- function(model, data) {
  settings <- model$settings
  few <- group_count(data) < 3 * ncol(data$x)
  settings$on == "components" || length(c(settings$ncomp, settings$max_ncomp)) > 0 ||
    (settings$on == "auto" && few)
}

# Either way the `rule` is Fisher's, on the scores (x - center) `directions`.
#' @export
engine_fit.cuvette_lda <- function(model, data) {
  if (is.null(model$settings$ncomp)) {
    fit <- list(pca = input_subspace(model, data), work = fisher_on_variables(data$x, data$y))
  } else {
    fit <- fisher_on_components(model, data)
    fit$work[c("rule", "directions")] <- list(fit$rule, fit$pca$factor * fit$pca$loadings)
  }
  rule <- fit$work$rule
  means <- rule$means %*% rule$whitening
  sharpness <- sharpness_of(fit)
  slopes <- sharpness * unname(multiply(fit$work$directions, tcrossprod(rule$whitening, means)))
  intercept <- -sharpness * rowSums(means^2) / 2 - colSums(fit$pca$center * slopes)
  c(fit[names(fit) != "rule"], list(
    slopes = slopes, intercept = replace(intercept, rule$counts == 0, -Inf)
  ))
}

# Once the scatter within classes is made round, the few directions between the class means hold
# all that tells the classes apart.
fisher_on_variables <- function(x, y) {
  check_memory(32 * ncol(x)^2, "LDA on the variables", "Use `on = \"components\"`.")
  scaling <- column_scaling(x)
  counts <- tabulate(y, nlevels(y))
  sums <- multiply(response_matrix(y), x, "a'b")
  means <- (counts > 0) * standardized(scaling, sums / pmax(counts, 1))
  total <- cross_products_cpp(x, scaling$center, scaling$factor, runtime())
  within <- total - multiply(counts * means, means, "a'b")
  # A trace of ridge lets variables be sums of others, or be constant within their classes.
  diag(within) <- diag(within) + 1e-10 * nrow(x)
  root <- cholesky_cpp(within, runtime())
  axes <- svd(backsolve(root, t(means), transpose = TRUE))
  kept <- seq_len(max(1, min(sum(counts > 0) - 1, sum(axes$d > 1e-9 * axes$d[1]))))
  directions <- backsolve(root, axes$u[, kept, drop = FALSE])
  whitening <- diag(sqrt(max(1, nrow(x) - sum(counts > 0))), length(kept))
  list(
    rule = list(counts = as.double(counts), means = means %*% directions, whitening = whitening),
    directions = scaling$factor * directions
  )
}

#' @export
engine_predict.cuvette_lda <- function(model, x) {
  softmax(shift_columns(multiply(x, model$slopes), model$intercept))
}

#' @export
engine_describe.cuvette_lda <- function(model, data, tuning) {
  if (is.null(model[["ncomp"]])) report_lda_variables(data) else report_fisher_fit(model, data)
  rule <- model$work$rule
  found <- fisher_axes_cpp(rule, FALSE, runtime())
  axes <- scale_columns(found$axes, 1 / sqrt(colSums(backsolve(rule$whitening, found$axes)^2)))
  names <- paste0("LD", seq_len(ncol(axes)))
  model$center <- model$pca$center
  model$loadings <- with_dimnames(model$work$directions %*% axes, variable_names(data$x), names)
  scores <- component_scores(model, data$x)
  k <- nlevels(data$y)
  list(
    validation = tuning$candidates, center = model$center, loadings = model$loadings,
    centers = with_dimnames(rule$means %*% axes, levels(data$y), names),
    singular_values = sqrt(found$ratio * (nrow(scores) - k) / (k - 1)), contribution = found$share,
    by_sample = list(scores = with_dimnames(scores, data$samples, names))
  )
}

report_lda_variables <- function(data) {
  constant <- column_scaling(data$x)$factor == 0
  warn_constant(data$x, constant)
  if (sum(!constant) > length(data$y) - nlevels(data$y)) {
    abort_input(c(
      "With {sum(!constant)} variables for {length(data$y)} samples, the scatter within classes is
       singular, and any classes would seem to be perfectly separated.",
      i = "Use {.code on = \"components\"}."
    ), "singular")
  }
}
