#' @export
predict_rows.cuvette_cca <- function(model, x) {
  scores <- project_cpp(x, model$subspace$center, rep(1, ncol(x)), model$x_coefficients, runtime())
  `colnames<-`(scores, colnames(model$x_coefficients))
}

#' @export
diagnose_rows.cuvette_cca <- function(model, x, training, level) {
  scores <- predict_rows(model, x)
  along <- multiply(scores, model$subspace$whiten)
  c(
    matrix_columns(scores, "."),
    latent_measures(along, latent_q(model$subspace, x, along), model$spread, training, level)
  )
}

#' @export
chosen_settings.cuvette_cca <- function(model) {
  list(correlation = model$correlations[1], group_correlation = model$group_correlation %||% NA)
}

#' @export
strip_model.cuvette_cca <- function(model) {
  model[c("x_scores", "y_scores")] <- NULL
  model
}

#' @export
coef.cuvette_cca <- function(object, ...) {
  check_no_dots(...)
  list(x = object$x_coefficients, y = object$y_coefficients)
}

#' @export
tidy.cuvette_cca <- function(x, ...) {
  check_model(x)
  loadings <- rbind(x$x_loadings, x$y_loadings)
  set <- rep(c("x", "y"), c(nrow(x$x_loadings), nrow(x$y_loadings)))
  new_table(list(
    pair = as.vector(col(loadings)), set = rep(set, ncol(loadings)),
    variable = rep(rownames(loadings), ncol(loadings)),
    coefficient = as.vector(rbind(x$x_coefficients, x$y_coefficients)),
    loading = as.vector(loadings)
  ))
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
summary.cuvette_cca <- function(object, ...) {
  check_model(object)
  variables <- tidy(object)
  variables <- variables[variables$pair <= 3, ]
  caption <- "Coefficients and loadings of the leading pairs"
  if (nrow(variables) > 60) {
    caption <- "The 5 largest loadings in each set, for the leading pairs"
    place <- stats::ave(-abs(variables$loading), variables$pair, variables$set, FUN = rank)
    variables <- variables[place <= 5, ]
  }
  new_summary(
    object,
    tests = captioned("Tests that a correlation and all later ones are zero", object[["tests"]]),
    variables = captioned(caption, variables)
  )
}
