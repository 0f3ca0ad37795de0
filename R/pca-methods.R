#' @export
engine_predict.cuvette_pca <- function(model, x) {
  component_scores(model, x)
}

#' @export
row_types.cuvette_pca <- function(model) {
  c(NextMethod(), list(reconstruction = function(model, x) {
    spread <- ifelse(model$factor > 0, 1 / model$factor, 0)
    rebuilt <- multiply(component_scores(model, x), spread * model$loadings, "ab'")
    with_dimnames(shift_columns(rebuilt, model$center), NULL, rownames(model$loadings))
  }))
}

#' @export
chosen_settings.cuvette_pca <- function(model) {
  list(ncomp = model$ncomp)
}

#' @export
component_loadings.cuvette_pca <- function(model) {
  list(loadings = model$loadings, shares = model$variance / model$total_variance)
}

#' @export
model_coefficients.cuvette_pca <- function(model) {
  model$factor * model$loadings
}

#' @export
tidy_tables.cuvette_pca <- function(model) {
  list(terms = function(model) new_table(c(loadings_table(model), model["communality"])))
}

#' @export
headline.cuvette_pca <- function(x) {
  shares <- utils::head(x$eigenvalues, 5)
  c(
    paste0(
      if (is_robust(x)) "Robust ", "PCA with ", counted(x$ncomp, "component"),
      if (!is.null(x$settings$criterion)) ", chosen by Wold's criterion",
      ": ", format_percent(x$eigenvalues$cumulative[x$ncomp]), " of the variance"
    ),
    describe_training(x),
    paste0(
      "Shares: ", toString(c(paste(shares$component, format_percent(shares$share)))),
      if (x$ncomp > 5) ", ..." else "."
    ),
    describe_dominant(x),
    if (!is.null(x[["imputed"]])) {
      paste0("NIPALS estimated ", counted(nrow(x$imputed), "missing cell"), ".")
    },
    describe_outlying(x)
  )
}

# Without scaling, the first component may say only which variable has the largest numbers.
describe_dominant <- function(model) {
  weights <- model$loadings[, 1]^2
  if (!model$settings$scale && length(weights) > 2 && max(weights) > 0.9) {
    paste0(
      "PC1 is almost entirely ", rownames(model$loadings)[which.max(weights)],
      ". If the variables have different units, use ", r_advice("scale = TRUE", "autoscaling"), "."
    )
  }
}

#' @export
summary_tables.cuvette_pca <- function(model) {
  variables <- tidy(model)[unique(c(seq_len(1 + min(5, model$ncomp)), model$ncomp + 2))]
  caption <- "Loadings and communalities"
  if (nrow(variables) > 40) {
    caption <- "The 10 variables that the components explain least"
    variables <- variables[order(variables$communality)[1:10], ]
  }
  new_summary(
    model,
    eigenvalues = captioned("Eigenvalues and shares of the total variance", model$eigenvalues),
    validation = captioned("Wold's criterion: PRESS(a) / RSS(a - 1)", model[["validation"]]),
    variables = captioned(caption, variables),
    outliers = captioned(
      "Samples furthest beyond a 97.5% cutoff", utils::head(outlying_samples(model), 20)
    ),
    flagged = captioned(
      "Samples furthest beyond the 99% limit of T2 and that of Q, in turns",
      if (!is_robust(model)) flagged_samples(model)
    )
  )
}

flagged_samples <- function(model) {
  if (has_data(model)) {
    furthest_out(augment(model))[c("sample", ".t2", ".t2_limit", ".q", ".q_limit")]
  }
}
