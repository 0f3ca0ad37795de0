#' @export
predict_rows.cuvette_pca <- function(model, x) {
  `colnames<-`(pca_scores(model, x), colnames(model$loadings))
}

#' @export
chosen_settings.cuvette_pca <- function(model) {
  list(ncomp = model$ncomp)
}

#' @export
diagnose_rows.cuvette_pca <- function(model, x, training, level) {
  scores <- predict_rows(model, x)
  q <- latent_q(model, x, scores)
  c(matrix_columns(scores, "."), latent_measures(scores, q, model$spread, training, level))
}

#' @export
strip_model.cuvette_pca <- function(model) {
  model[c("scores", "imputed", "trace")] <- NULL
  model
}

#' @export
tidy.cuvette_pca <- function(x, ...) {
  check_model(x)
  new_table(c(
    list(variable = rownames(x$loadings)), matrix_columns(x$loadings),
    list(communality = x$communality)
  ))
}

#' @export
headline.cuvette_pca <- function(x) {
  shares <- utils::head(x$eigenvalues, 5)
  c(
    paste0(
      "PCA with ", counted(x$ncomp, "component"),
      if (!is.null(x$settings$criterion)) ", chosen by Wold's criterion",
      ": ", format_percent(x$eigenvalues$cumulative[x$ncomp]), " of the variance"
    ),
    describe_training(x),
    paste0(
      "Shares: ", toString(c(paste(shares$component, format_percent(shares$share)))),
      if (x$ncomp > 5) ", ..." else "."
    ),
    if (!is.null(x[["imputed"]])) {
      paste0("NIPALS estimated ", counted(nrow(x$imputed), "missing cell"), ".")
    }
  )
}

#' @export
summary.cuvette_pca <- function(object, ...) {
  check_model(object)
  variables <- tidy(object)[unique(c(seq_len(1 + min(5, object$ncomp)), object$ncomp + 2))]
  caption <- "Loadings and communalities"
  if (nrow(variables) > 40) {
    caption <- "The 10 variables that the components explain least"
    variables <- variables[order(variables$communality)[1:10], ]
  }
  new_summary(
    object,
    eigenvalues = captioned("Eigenvalues and shares of the total variance", object$eigenvalues),
    validation = captioned("Wold's criterion: PRESS(a) / RSS(a - 1)", object[["validation"]]),
    variables = captioned(caption, variables),
    flagged = captioned("Samples furthest beyond a 99% limit", flagged_samples(object))
  )
}

flagged_samples <- function(model) {
  if (has_data(model)) {
    beyond_limits(augment(model))[c("sample", ".t2", ".t2_limit", ".q", ".q_limit")]
  }
}

#' Which variables make a sample odd
#'
#' Splits each sample's T2 or Q among the variables. Use it on a sample that
#' [augment()][augment.cuvette_model] or the influence plot has flagged.
#'
#' A contribution to Q is the squared residual. A contribution to T2 is the square of an entry of
#' `P diag(1 / s) t`, with loadings P, scores t and their standard deviations s. Neither is ever
#' negative, and a row adds up to the sample's statistic. A missing cell adds nothing to Q.
#'
#' @param fit A model from [fit_pca()].
#' @inheritParams augment.cuvette_model
#' @param statistic String: `"q"`, the distance from the model, or `"t2"`, the distance within it.
#' @returns A matrix with a row for each sample and a column for each preprocessed variable.
#' @family exploratory methods
#' @examples
#' fit <- fit_pca(USArrests, ncomp = 2, scale = TRUE)
#' variable_contributions(fit)["Alaska", ]
#' plot(fit, type = "contributions", sample = "Alaska")
#' @export
variable_contributions <- function(fit, newdata = NULL, statistic = "q") {
  check_kind(fit, "pca")
  statistic <- check_choice(statistic, c("q", "t2"))
  input <- prepared_input(fit, newdata)
  result <- for_usable_rows(fit, input$x, function(x) pca_contributions(fit, x, statistic))
  dimnames(result) <- list(input$samples, rownames(fit$loadings))
  result
}

pca_contributions <- function(fit, x, statistic) {
  scores <- pca_scores(fit, x)
  if (statistic == "t2") {
    return(multiply(scores / rep(sqrt(fit$spread$variance), each = nrow(x)), fit$loadings, "ab'")^2)
  }
  z <- standardize_cpp(x, fit$center, fit$factor, runtime())
  squares <- (z - multiply(scores, fit$loadings, "ab'"))^2
  if (anyNA(squares)) replace(squares, is.na(squares), 0) else squares
}
