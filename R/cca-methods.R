#' @export
engine_predict.cuvette_cca <- function(model, x) {
  scores <- project_cpp(x, model$subspace$center, rep(1, ncol(x)), model$x_coefficients, runtime())
  with_dimnames(scores, NULL, colnames(model$x_coefficients))
}

#' @export
component_scores.cuvette_cca <- engine_predict.cuvette_cca

#' @export
component_loadings.cuvette_cca <- function(model) {
  list(loadings = model$x_loadings)
}

#' @export
engine_subspace.cuvette_cca <- function(model) {
  model$subspace
}

#' @export
model_statistics.cuvette_cca <- function(model) {
  c(NextMethod(), list(
    correlation = model$correlations[1], group_correlation = model$group_correlation %||% NA
  ))
}

#' @export
model_coefficients.cuvette_cca <- function(model) {
  list(x = model$x_coefficients, y = model$y_coefficients)
}

#' @export
tidy_tables.cuvette_cca <- function(model) {
  list(terms = function(model) {
    loadings <- rbind(model$x_loadings, model$y_loadings)
    set <- rep(c("x", "y"), c(nrow(model$x_loadings), nrow(model$y_loadings)))
    new_table(list(
      pair = as.vector(col(loadings)), set = rep(set, ncol(loadings)),
      term = rep(rownames(loadings), ncol(loadings)),
      estimate = as.vector(rbind(model$x_coefficients, model$y_coefficients)),
      loading = as.vector(loadings)
    ))
  })
}

#' @export
headline.cuvette_cca <- function(x) {
  ridge <- x$settings$ridge
  c(
    paste0(
      "Canonical correlation", if (length(x$correlations) > 1) "s", ": ",
      toString(sprintf("%.3f", x$correlations), width = 54)
    ),
    describe_training(x),
    paste0("The second set has ", counted(nrow(x$y_loadings), "variable"), "."),
    if (any(ridge > 0)) {
      paste0("Ridge ", format_number(ridge[1]), " for x and ", format_number(ridge[2]), " for y.")
    } else {
      paste0(
        "Group correlation ", sprintf("%.3f", x$group_correlation), "; Wilks' lambda ",
        format_number(x$tests$wilks[1], 3), ", p = ", format_number(x$tests$p_value[1], 2), "."
      )
    }
  )
}

#' @export
summary_tables.cuvette_cca <- function(model) {
  variables <- tidy(model)
  variables <- variables[variables$pair <= 3, ]
  caption <- "Coefficients and loadings of the leading pairs"
  if (nrow(variables) > 60) {
    caption <- "The 5 largest loadings in each set, for the leading pairs"
    place <- stats::ave(-abs(variables$loading), variables$pair, variables$set, FUN = rank)
    variables <- variables[place <= 5, ]
  }
  new_summary(
    model,
    tests = captioned("Tests that a correlation and all later ones are zero", model[["tests"]]),
    variables = captioned(caption, variables)
  )
}
