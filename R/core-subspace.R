# A subspace gives the scores, T2, Q and contributions of preprocessed rows. With
# z = (x - center) * factor, it holds:
#   projection       scores = z projection; the loadings, if it is absent
#   loadings         z ~ scores loadings'
#   variance         of the scores, which are uncorrelated
#   weights          NIPALS weights, by which a row with gaps is scored; or else
#   column_variance  of z, by which its gaps are estimated

subspace_fields <- c(
  "center", "factor", "projection", "loadings", "variance", "weights", "column_variance"
)

# That of a model with the trait "latent".
engine_subspace <- function(model) {
  UseMethod("engine_subspace")
}

#' @export
engine_subspace.cuvette_model <- function(model) {
  unclass(model)[names(model) %in% subspace_fields]
}

# A model without scores is watched through the principal components of its inputs.
input_subspace <- function(model, data, ncomp = NULL) {
  x <- watched_rows(model, data)
  scale <- watches_scaled(model, data) && is.null(data[["unreduced"]])
  fit <- pca_components(x, ncomp %||% max(1, min(10, group_count(data) %/% 3)), scale)
  enough <- components_for_share(fit$variance / sum(fit$column_variance), 0.999)
  if (is.null(ncomp) && !is.na(enough)) {
    fit <- take_components(fit, seq_len(enough))
  }
  for_gaps <- if (isTRUE(model$settings[["gaps"]])) "column_variance"
  lapply(fit[c("center", "factor", "loadings", "variance", for_gaps)], unname)
}

# That of a model which has just been fitted to the preprocessed `data`.
fitted_subspace <- function(model, data) {
  if (has_trait(model, "latent")) engine_subspace(model) else input_subspace(model, data)
}

watches_scaled <- function(model, data) {
  UseMethod("watches_scaled")
}

#' @export
watches_scaled.cuvette_model <- function(model, data) {
  isTRUE(model$settings$scale)
}

watched_rows <- function(model, data) {
  UseMethod("watched_rows")
}

#' @export
watched_rows.cuvette_model <- function(model, data) {
  if (has_trait(model, "latent")) data$x else data[["unreduced"]] %||% data$x
}

# NULL for a model that has none.
subspace_of <- function(model) {
  if (has_trait(model, "latent")) {
    return(engine_subspace(model))
  }
  if (!has_trait(model, "exact")) part_of(model, "alarm")$subspace
}

subspace_scores <- function(subspace, x) {
  scores <- latent_scores(subspace, x, subspace[["projection"]] %||% subspace$loadings)
  gaps <- which(is.na(scores[, ncol(scores)]))
  if (length(gaps) > 0) {
    x <- x[gaps, , drop = FALSE]
    if (!is.null(subspace[["weights"]])) {
      z <- standardized(subspace, x)
      scores[gaps, ] <- project_incomplete_cpp(z, subspace$weights, subspace$loadings, runtime())
    } else if (!is.null(subspace[["column_variance"]])) {
      scores[gaps, ] <- multiply(with_gaps_filled(subspace, x), subspace$loadings)
    }
  }
  scores
}

latent_scores <- function(scaling, x, weights) {
  project_cpp(x, scaling$center, scaling$factor, weights, runtime())
}

# The centered and scaled rows, with estimates in their gaps.
with_gaps_filled <- function(subspace, x) {
  fill_gaps_cpp(
    x, subspace$center, subspace$factor, subspace$loadings, subspace$variance,
    subspace$column_variance, runtime()
  )
}

# A list of `t2` and `q`.
subspace_distances <- function(subspace, x) {
  scores <- subspace_scores(subspace, x)
  list(
    t2 = row_squares(scores, 1 / subspace$variance),
    q = residual_squares_cpp(
      x, subspace$center, subspace$factor, scores, subspace$loadings, runtime()
    )
  )
}

# The sums of squares of the rows, with a weight for each column. Unlike x^2, it makes no copy.
row_squares <- function(x, weights = rep(1, ncol(x))) {
  row_squares_cpp(x, sqrt(weights), runtime())
}

# A Q up to this is rounding.
q_rounding <- function(subspace) {
  1e-20 * sum(subspace$variance * colSums(subspace$loadings^2))
}

subspace_contributions <- function(subspace, x, statistic) {
  signed_contributions(subspace, x, statistic)^2
}

# Their squares add up to the statistic. A positive one is a value higher than the model expects.
signed_contributions <- function(subspace, x, statistic) {
  scores <- subspace_scores(subspace, x)
  if (statistic == "q") {
    residuals <- standardized(subspace, x) - multiply(scores, subspace$loadings, "ab'")
    return(if (anyNA(residuals)) replace(residuals, is.na(residuals), 0) else residuals)
  }
  # The nearest orthonormal directions keep the sum, and are the loadings themselves in a PCA.
  parts <- svd(subspace$loadings)
  directions <- multiply(parts$u, parts$v, "ab'")
  multiply(scale_columns(scores, 1 / sqrt(subspace$variance)), directions, "ab'")
}

#' Which variables make a sample odd
#'
#' Splits each sample's T2 or Q among the variables. Use it on a sample that
#' [augment()][augment.cuvette_model] or the influence plot has flagged.
#'
#' A contribution to Q is the squared residual. A contribution to T2 is the square of an entry of
#' `P diag(1 / s) t`, with the scores t, their standard deviations s, and the loadings P, which are
#' first made orthonormal if they are not. Neither is ever negative, and a row adds up to the
#' sample's statistic. A missing cell adds nothing to Q.
#'
#' Signed contributions are the same values before they are squared. They show the direction, and
#' can be averaged over a span of samples, in which noise cancels and a lasting change does not.
#'
#' @param fit A [model with scores][latent_models], such as one from [fit_pca()] or [fit_pls()].
#' @inheritParams augment.cuvette_model
#' @param statistic String: `"q"`, the distance from the model, or `"t2"`, the distance within it.
#' @param class For a model from [fit_simca()]: the class to measure against. The default is each
#'   sample's nearest.
#' @param signed Logical: give the signed contributions, whose squares add up to the statistic? A
#'   positive one is a value above what the model expects (Q), or above the average (T2).
#' @returns A matrix with a row for each sample and a column for each preprocessed variable.
#' @family exploratory methods
#' @examples
#' fit <- fit_pca(USArrests, ncomp = 2, scale = TRUE)
#' variable_contributions(fit)["Alaska", ]
#' plot(fit, type = "contributions", sample = "Alaska")
#' @export
variable_contributions <- function(fit, newdata = NULL, statistic = "q", class = NULL,
                                   signed = FALSE) {
  fit <- open_model(fit)
  check_unused(c(class = !is.null(class) && !has_members(fit)), "the model is not SIMCA")
  if (!has_trait(fit, "latent") && !has_members(fit)) {
    abort_argument(fit, "a model with scores, as from fit_pca()", "fit", rlang::current_env())
  }
  statistic <- check_choice(statistic, c("q", "t2"))
  check_flag(signed)
  data <- prepared_input(fit, newdata)
  result <- for_usable_rows(fit, data, function(data) {
    if (has_members(fit)) {
      return(class_contributions(fit, data$x, statistic, class))
    }
    signed_contributions(engine_subspace(fit), data$x, statistic)
  })
  with_dimnames(if (signed) result else result^2, data$samples, model_variables(fit))
}

# The scores that the user sees, which may be a rotation of those of the subspace.
component_scores <- function(model, x) {
  UseMethod("component_scores")
}

#' @export
component_scores.cuvette_model <- function(model, x) {
  with_dimnames(subspace_scores(engine_subspace(model), x), NULL, colnames(model$loadings))
}

# list(loadings, shares): the named loadings, and the share to label each component with, if any.
component_loadings <- function(model) {
  UseMethod("component_loadings")
}

# The names of the preprocessed variables.
model_variables <- function(model) {
  model[["variables"]] %||% rownames(component_loadings(model)$loadings)
}

loadings_table <- function(model) {
  loadings <- component_loadings(model)$loadings
  new_table(c(list(term = rownames(loadings)), matrix_columns(loadings)))
}

#' What models with scores have in common
#'
#' [fit_pca()], [fit_pls()], [fit_pcr()], [fit_ppf()], [fit_factors()] and [fit_cca()] describe each
#' sample by a few *scores*, and each variable by its *loadings* on the same components.
#'
#' `predict(fit, newdata, type = "components")` gives the scores of new samples, and
#' `tidy(fit, table = "loadings")` the loadings. [variable_contributions()] tells which variables
#' make a sample odd.
#'
#' @section T2 and Q:
#' Hotelling's T2 is a sample's squared distance from the center, within the model, in standard
#' deviations of the scores. Q is the sum of its squared residuals, which is what the components
#' cannot describe. [augment()][augment.cuvette_model] gives both with their limits, and says how
#' those are found.
#'
#' @section Plots:
#' * `"scores"` takes `components`, `ellipse` and `level`. An ellipse covers `level` of each group,
#'   or of all samples if there are no groups.
#' * `"loadings"` draws the loadings of some `components` by variable, and `"loading_map"` those of
#'   one component against those of another. Here `color` and `labels` have a value for each
#'   variable, or are named by the variables. `labels = TRUE` names the main bands of a spectrum.
#' * `"influence"` draws Q against T2. It takes `level`, and `log = TRUE` for logarithmic axes.
#' * `"residuals"` draws the residuals of a numeric response against its predictions, or else the
#'   Q of each sample. `response` names one of several; the default is the first.
#' * `"contributions"` takes `sample`, a name or row number; by default the oddest. For several
#'   samples, or with `signed = TRUE`, it draws the mean of their signed contributions.
#'
#' The score, influence and residual plots take `newdata`, which is drawn beside the training
#' samples; `color`, a value for each training sample or the name of a column of the training table;
#' and `labels`, which is `TRUE`, `FALSE`, or likewise a text for each sample.
#' @examples
#' fit <- fit_pls(fat ~ spectra, meat[1:150, ], ncomp = 8, prep = prep_snv())
#' predict(fit, meat[151:153, ], type = "components")
#' plot(fit, type = "scores", color = protein, newdata = meat[151:193, ])
#' plot(fit, type = "influence", newdata = meat[151:193, ], log = TRUE)
#' @name latent_models
NULL
