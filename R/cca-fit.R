#' Relate two sets of variables by canonical correlation
#'
#' Canonical correlation analysis finds the combination of the `x` variables and that of the `y`
#' variables which correlate best, then the best pair uncorrelated with the first, and so on. Use
#' it to ask how closely two sets of measurements on the same samples agree. To predict one set
#' from the other, use [fit_pls()].
#'
#' The combinations, or variates, have variance 1; [cancor()] scales them to a sum of squares of 1.
#' The largest x loading of each pair is positive. Collinear variables share their coefficient, and
#' constant ones are ignored, with a warning.
#'
#' When the two sets together have as many independent variables as there are different samples,
#' a correlation of 1 is certain and means nothing. That is an error: use `ridge`, or fewer
#' variables, as [prep_pca()] gives. A correlation of 1 for any other reason gives a warning.
#'
#' Row a of the tests asks whether correlation a and all later ones are zero, by Wilks' lambda and
#' Rao's F approximation. The group correlation coefficient is `sqrt(1 - prod(1 - r^2))`, the
#' square root of one minus the first lambda. Both are left out of a ridge fit, whose
#' `correlations` are those of the penalized problem, and lower than those of its scores.
#'
#' @inheritParams cuvette_model
#' @param y The second set: a numeric matrix, data frame or vector. After a formula such as
#'   `cbind(a, b) ~ c + d`, the data frame.
#' @param ridge One number, at least 0, or one for `x` and one for `y`: added to the diagonal of
#'   that set's correlation matrix.
#' @param prep A step such as [prep_pca()], or a list of steps, for `x` only.
#' @param scale Logical: autoscale both sets? It matters only to `ridge`, which is otherwise added
#'   to the covariances.
#' @returns A [model][cuvette_model] of class `cuvette_cca`, with k pairs:
#' * `correlations` (k), `group_correlation`, and `tests`: `pair`, `correlation`, `wilks`,
#'   `statistic`, `df1`, `df2` and `p_value`.
#' * `x_coefficients` and `y_coefficients` (variables x k), for centered data in their own units.
#' * `x_loadings` and `y_loadings`: the correlations of the variables with their own variates.
#' * `x_scores` and `y_scores` (samples x k): the variates.
#'
#' `predict()` gives the x variates of new samples, `coef()` both sets of coefficients, and
#' `tidy()` a row for each variable and pair. `augment()` gives the x variates, and T2 and Q of `x`
#' as [fit_pca()] does.
#'
#' Plot types: `"scores"` (takes `pair`, `color` and `labels`), `"loadings"` and `"correlations"`.
#' @references Hotelling H (1936). Relations between two sets of variates. *Biometrika* 28,
#'   321-377.
#'
#'   Vinod HD (1976). Canonical ridge and econometrics of joint production. *Journal of
#'   Econometrics* 4, 147-166.
#' @family exploratory methods
#' @examples
#' fit <- fit_cca(cbind(hue, color_intensity) ~ flavanoids + total_phenols + malic_acid, wines)
#' summary(fit)
#' plot(fit, color = wines$region)
#' predict(fit, wines[1:2, ])
#' @export
fit_cca <- function(x, y = NULL, ridge = 0, ..., data = NULL, prep = NULL, scale = TRUE) {
  input <- training_input(x, y, data, ..., response = "table")
  if (!is.numeric(ridge) || !length(ridge) %in% 1:2 || !all(is.finite(ridge) & ridge >= 0)) {
    abort_argument(ridge, "one or two numbers, at least 0", "ridge", rlang::current_env())
  }
  # The second set is no response: nothing predicts it.
  input$data$second <- input$data$y
  input$data["y"] <- list(NULL)
  fit_model("cca", input, list(ridge = rep_len(ridge, 2), prep = prep, scale = scale))
}

#' @export
train_model.cuvette_cca <- function(model, data, call) {
  settings <- model$settings
  prepared <- learn_prep(settings$prep, data$x, call)
  sets <- Map(
    function(x, ridge, arg) cca_basis(x, ridge, settings$scale, arg, call),
    list(x = prepared$x, y = data$second), settings$ridge, c("x", "y")
  )
  ranks <- lengths(lapply(sets, `[[`, "variance"))
  different <- length(unique(first_copies_cpp(prepared$x, data$second)))
  check_cca_ranks(ranks, settings$ridge, different, call)
  cross <- multiply(sets$x$scores, sets$y$scores, "a'b") / (nrow(data$x) - 1)
  pairs <- svd(cross * outer(sets$x$weight, sets$y$weight))
  x <- cca_variates(sets$x, pairs$u, data$samples)
  y <- cca_variates(sets$y, pairs$v, data$samples, x$signs)
  x$signs <- y$signs <- NULL
  correlations <- pmin(1, pairs$d)
  if (all(settings$ridge == 0) && correlations[1] > 1 - 1e-12) {
    warn_fit(c(
      "The first correlation is 1, so the tests mean nothing.",
      i = "The sets may share a variable, or be parts of one total."
    ), "singular")
  }
  c(
    list(correlations = correlations, prep = prepared$steps),
    if (all(settings$ridge == 0)) cca_tests(correlations, ranks, nrow(data$x)),
    stats::setNames(x, paste0("x_", names(x))), stats::setNames(y, paste0("y_", names(y))),
    cca_subspace(sets$x, x, prepared$x, settings$ridge[1])
  )
}

# Uncorrelated `scores` that span one set, which are its standardized values times `loadings`; their
# `variance`, their `covariance` with the variables, and the `weight` that whitens each.
cca_basis <- function(x, ridge, scale, arg, call) {
  columns <- column_moments_cpp(x, runtime())
  if (all(columns$sd == 0)) {
    abort_input("No column of {.arg {arg}} varies among the samples.", "constant", call)
  }
  set <- if (ridge == 0) cholesky_basis(x, columns)
  if (is.null(set)) {
    # Without a ridge, scaling changes nothing but keeps variables in small units from being lost.
    set <- pca_components(x, min(dim(x)), scale || ridge == 0, call = call)
    set$covariance <- set$loadings * rep(set$variance, each = ncol(x))
  }
  warn_constant(x, set$column_variance == 0)
  c(set, list(weight = 1 / sqrt(set$variance + ridge), variables = variable_names(x)))
}

# Quicker than principal components, but NULL where collinear variables would cost it digits.
cholesky_basis <- function(x, columns) {
  p <- ncol(x)
  if (p >= nrow(x) || !all(columns$sd > 0 & is.finite(columns$sd))) {
    return(NULL)
  }
  set <- list(center = columns$mean, factor = 1 / columns$sd, column_variance = rep(1, p))
  correlation <- cross_products_cpp(x, set$center, set$factor / sqrt(nrow(x) - 1), runtime())
  root <- tryCatch(chol(correlation), error = function(condition) NULL)
  set$loadings <- if (!is.null(root)) backsolve(root, diag(p))
  # The sum of squares is that of the variance inflation factors.
  if (!is.null(root) && sum(set$loadings^2) < 1e5) {
    c(set, list(scores = latent_scores(set, x), variance = rep(1, p), covariance = t(root)))
  }
}

# A set under a ridge cannot match the other at will, unless that one spans everything.
check_cca_ranks <- function(ranks, ridge, different, call) {
  if (sum(ranks[ridge == 0]) + (sum(ridge > 0) == 1) >= different) {
    abort_input(c(
      "{.arg x} and {.arg y} have {ranks[1]} and {ranks[2]} independent variables, too many for
       {different} different samples: they would correlate perfectly whatever their values.",
      i = "Set {.arg ridge}, or use PCA scores, as with {.code prep = prep_pca(3)}."
    ), "singular", call)
  }
}

# By default, the `signs` make the largest loading of each variate positive.
cca_variates <- function(set, directions, samples, signs = NULL) {
  weights <- set$weight * directions
  weights <- weights / rep(sqrt(colSums(set$variance * weights^2)), each = nrow(weights))
  spread <- sqrt(replace(set$column_variance, set$column_variance == 0, Inf))
  loadings <- multiply(set$covariance, weights) / spread
  pairs <- seq_len(ncol(weights))
  signs <- signs %||% sign(loadings[cbind(max.col(t(abs(loadings)), "first"), pairs)])
  weights <- weights * rep(signs, each = nrow(weights))
  named <- function(values, rows) `dimnames<-`(values, list(rows, paste0("CV", pairs)))
  list(
    coefficients = named(set$factor * multiply(set$loadings, weights), set$variables),
    loadings = named(loadings * rep(signs, each = nrow(loadings)), set$variables),
    scores = named(multiply(set$scores, weights), samples), signs = signs
  )
}

# For T2 and Q: variates made uncorrelated, as a ridge does not leave them, and the regression of
# the x variables on these.
cca_subspace <- function(set, variates, x, ridge) {
  n <- nrow(x)
  along <- variates$scores
  subspace <- list(
    center = set$center, factor = set$factor, whiten = diag(ncol(along)),
    loadings = unname(sqrt(set$column_variance) * variates$loadings)
  )
  if (ridge > 0) {
    eigen <- all_eigen(multiply(along, along, "a'b") / (n - 1))
    subspace$whiten <- eigen$vectors / rep(sqrt(eigen$values), each = ncol(along))
    subspace$loadings <- multiply(subspace$loadings, subspace$whiten)
    along <- multiply(along, subspace$whiten)
  }
  q <- latent_q(subspace, x, along)
  spread <- latent_spread(along, q, n * sum(set$column_variance), rep(1, ncol(along)))
  list(subspace = subspace, spread = spread)
}

cca_tests <- function(correlations, ranks, samples) {
  pair <- seq_along(correlations)
  wilks <- rev(cumprod(rev(1 - correlations^2)))
  p <- ranks[[1]] - pair + 1
  q <- ranks[[2]] - pair + 1
  root <- sqrt(ifelse(p * q > 2, (p^2 * q^2 - 4) / (p^2 + q^2 - 5), 1))
  df2 <- (samples - (sum(ranks) + 3) / 2) * root - p * q / 2 + 1
  statistic <- (wilks^(-1 / root) - 1) * df2 / (p * q)
  list(
    group_correlation = sqrt(1 - wilks[1]),
    tests = new_table(list(
      pair = pair, correlation = correlations, wilks = wilks, statistic = statistic, df1 = p * q,
      df2 = df2, p_value = stats::pf(statistic, p * q, df2, lower.tail = FALSE)
    ))
  )
}
