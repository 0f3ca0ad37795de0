# The fields that need data. `subspace` has uncorrelated axes for T2 and Q, in the space where
# each variable's unique part has variance 1.
score_factors <- function(fit, input, x, samples) {
  used <- input$factor > 0
  with_constants <- function(values) {
    all <- matrix(0, length(used), NCOL(values))
    all[used, ] <- values
    all
  }
  spread <- sqrt(fit$uniqueness)
  basis <- qr.Q(qr(fit$unrotated / spread))
  within <- crossprod(basis / spread, multiply(input$correlation, basis / spread))
  subspace <- list(
    center = input$center, factor = input$factor * with_constants(1 / spread)[, 1],
    loadings = with_constants(basis %*% all_eigen(within)$vectors)
  )
  along <- latent_scores(subspace, x)
  fields <- list(
    center = input$center, factor = input$factor, projection = with_constants(fit$weights),
    subspace = subspace,
    spread = latent_spread(along, latent_q(subspace, x, along), nrow(x) * sum(1 / spread^2))
  )
  fields$scores <- latent_scores(fields, x, fields$projection)
  dimnames(fields$scores) <- list(samples, colnames(fit$loadings))
  fields
}

check_scorable <- function(model, call = rlang::caller_env()) {
  if (model$settings$covariance) {
    abort_input("Scores need a model of data, not of a correlation matrix.", "stripped", call)
  }
}

#' @export
predict.cuvette_factors <- function(object, ...) {
  check_scorable(object)
  NextMethod()
}

#' @export
augment.cuvette_factors <- function(x, ...) {
  check_scorable(x)
  NextMethod()
}

#' @export
predict_rows.cuvette_factors <- function(model, x) {
  `colnames<-`(latent_scores(model, x, model$projection), colnames(model$loadings))
}

#' @export
diagnose_rows.cuvette_factors <- function(model, x, training, level) {
  along <- latent_scores(model$subspace, x)
  c(
    matrix_columns(predict_rows(model, x), "."),
    latent_measures(along, latent_q(model$subspace, x, along), model$spread, training, level)
  )
}

#' @export
chosen_settings.cuvette_factors <- function(model) {
  list(nfactors = model$nfactors)
}

#' @export
strip_model.cuvette_factors <- function(model) {
  model["scores"] <- NULL
  model
}

#' @export
tidy.cuvette_factors <- function(x, ...) {
  check_model(x)
  new_table(c(
    list(variable = rownames(x$loadings)), matrix_columns(x$loadings),
    x[c("communality", "uniqueness")]
  ))
}

#' @export
headline.cuvette_factors <- function(x) {
  settings <- x$settings
  c(
    paste0(
      "Factor analysis with ", counted(x$nfactors, "factor"), ": ",
      format_percent(mean(x$communality)), " of the variance"
    ),
    if (settings$covariance) {
      paste0("Fitted to the correlations of ", counted(nrow(x$loadings), "variable"), ".")
    } else {
      describe_training(x)
    },
    paste0(
      if (settings$method == "ml") "Maximum likelihood" else "Principal axes",
      if (settings$rotation != "none" && x$nfactors > 1) paste(",", settings$rotation, "rotation"),
      ". The eigenvalues suggest ", counted(x$suggested, "factor"), "."
    ),
    if (!is.null(x[["test"]])) {
      paste0(
        "Test that the factors are enough: chi-squared ", format_number(x$test$statistic), " on ",
        x$test$df, " df, p = ", format_number(x$test$p_value, 2), "."
      )
    },
    if (length(x$heywood) > 0) paste0("Heywood case in ", listing("column", x$heywood), ".")
  )
}

#' @export
summary.cuvette_factors <- function(object, ...) {
  check_model(object)
  share <- object$variance / object$total_variance
  variables <- tidy(object)
  variables[-1] <- lapply(variables[-1], round, 3)
  new_summary(
    object,
    variables = captioned("Loadings, communalities and uniquenesses", variables),
    factors = captioned("Variance by factor", new_table(list(
      factor = names(share), variance = object$variance, share = share, cumulative = cumsum(share)
    ))),
    correlations = captioned(
      "Correlations of the factors",
      if (object$settings$rotation == "promax") object$factor_correlations
    )
  )
}
