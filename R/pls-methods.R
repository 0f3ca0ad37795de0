pls_scores <- function(model, x) {
  z <- standardize_cpp(x, model$center, model$factor, runtime())
  if (all_finite_cpp(z)) {
    return(multiply(z, model$projection))
  }
  project_incomplete_cpp(z, model$weights, model$loadings, runtime())
}

# The intercept and the slopes of the preprocessed variables, a column for each response.
pls_coefficients <- function(model) {
  slopes <- model$factor * multiply(model$projection, model$y_loadings, "ab'")
  list(intercept = model$y_center - colSums(model$center * slopes), slopes = slopes)
}

#' @export
predict_rows.cuvette_pls <- function(model, x) {
  if (model$settings$gaps) {
    centered <- multiply(pls_scores(model, x), model$y_loadings, "ab'")
    return(centered + rep(model$y_center, each = nrow(x)))
  }
  coefficients <- pls_coefficients(model)
  multiply(x, coefficients$slopes) + rep(coefficients$intercept, each = nrow(x))
}

#' @export
chosen_settings.cuvette_pls <- function(model) {
  list(ncomp = model$ncomp)
}

#' @export
diagnose_rows.cuvette_pls <- function(model, x, training, level) {
  scores <- pls_scores(model, x)
  latent_measures(scores, latent_q(model, x, scores), pls_spread(model), training, level)
}

# Q of the training rows costs a pass over the data, so it waits until it is needed.
pls_spread <- function(model) {
  if (!is.null(model[["spread"]])) {
    return(model[["spread"]])
  }
  q <- latent_q(model, apply_prep(model$prep, model$data$x), model$scores)
  latent_spread(model$scores, q, model$x_squares, groups = model$data$groups)
}

#' @export
interval_half_width.cuvette_pls <- function(model, x, level) {
  n <- model$samples
  errors <- held_out_errors(model)
  sigma <- sqrt(colMeans(errors^2) / (1 + (model$ncomp + 1) / n))
  t2 <- for_usable_rows(model, x, function(x) hotelling_t2(pls_scores(model, x), model$variance))
  df <- max(1, min(n - model$ncomp - 1, nrow(errors)))
  variance <- outer(1 + 1 / n + t2 / (n - 1), sigma^2)
  for (row in if (model$settings$gaps) incomplete_rows(x)) {
    variance[row, ] <- variance[row, ] + gap_variance(model, is.na(x[row, ]))
  }
  stats::qt((1 + level) / 2, df) * sqrt(variance)
}

# What these gaps add to the variance of a prediction. The error is linear in the sample, so it is
# the sum of the squared errors for one standard deviation of each component.
gap_variance <- function(model, missing) {
  typical <- sqrt(model$variance) * t(model$loadings)
  whole <- multiply(typical, model$projection)
  typical[, missing] <- NA
  errors <- project_incomplete_cpp(typical, model$weights, model$loadings, runtime()) - whole
  colSums(multiply(errors, model$y_loadings, "ab'")^2)
}

#' @export
strip_model.cuvette_pls <- function(model) {
  model <- NextMethod()
  model$spread <- pls_spread(model)
  model$scores <- NULL
  model
}

coefficient_matrix <- function(model) {
  coefficients <- pls_coefficients(model)
  for (step in rev(model$prep)) {
    if (!inherits(step, "cuvette_prep_scale")) {
      break
    }
    coefficients$slopes <- step$factor * coefficients$slopes
    coefficients$intercept <- coefficients$intercept - colSums(step$center * coefficients$slopes)
  }
  result <- rbind(coefficients$intercept, coefficients$slopes)
  dimnames(result) <- list(c("(Intercept)", rownames(model$weights)), rownames(model$y_loadings))
  result
}

#' @export
coef.cuvette_pls <- function(object, ...) {
  check_no_dots(...)
  check_model(object)
  result <- coefficient_matrix(object)
  if (ncol(result) == 1) result[, 1] else result
}

#' @export
tidy.cuvette_pls <- function(x, ...) {
  check_model(x)
  coefficients <- coefficient_matrix(x)
  m <- ncol(coefficients)
  new_table(c(
    if (m > 1) list(response = rep(colnames(coefficients), each = nrow(coefficients))),
    list(
      term = rep(rownames(coefficients), m), estimate = as.vector(coefficients),
      vip = rep(c(NA, x$vip), m)
    )
  ))
}

#' @export
headline.cuvette_pls <- function(x) {
  explained <- x$explained[x$ncomp, ]
  c(
    paste0(
      if (has_classes(x)) "PLS-DA" else "PLS", " model of ", describe_response(x), " with ",
      counted(x$ncomp, "component"),
      if (is.null(x$settings$ncomp)) ", chosen by cross-validation"
    ),
    describe_training(x),
    paste0(
      "Variance explained: ", format_percent(explained$x), " of the predictors, ",
      format_percent(explained$y), " of the response."
    ),
    describe_training_error(x)
  )
}

#' @export
summary.cuvette_pls <- function(object, ...) {
  check_model(object)
  terms <- tidy(object)
  terms <- terms[terms$term %in% utils::head(names(sort(object$vip, decreasing = TRUE)), 15), ]
  new_summary(
    object,
    training = captioned_training_errors(object),
    explained = captioned("Cumulative share of variance explained", object$explained),
    validation = captioned("Cross-validation by number of components", object[["validation"]]),
    variables = captioned("Most important variables", terms[order(-terms$vip), ])
  )
}
