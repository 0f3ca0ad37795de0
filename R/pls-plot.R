#' @export
plot_types.cuvette_pls <- function(object) {
  list(
    validation = if (!is.null(object[["validation"]])) plot_ncomp_curve,
    predicted = plot_fitted,
    coefficients = function(object) {
      plot_by_variable(coefficient_matrix(object)[-1, , drop = FALSE], "Coefficient")
    },
    vip = function(object) plot_by_variable(as.matrix(object$vip), "VIP", guide = 1),
    scores = plot_pls_scores,
    influence = plot_influence
  )
}

plot_pls_scores <- function(object, components = NULL, color = NULL) {
  y <- training_data(object, NULL)$y
  components <- check_components(components, object$ncomp)
  scores <- object$scores[, components, drop = FALSE]
  shares <- diff(c(0, object$explained$x))[components]
  colnames(scores) <- paste0(colnames(scores), " (", format_percent(shares), " of x)")
  if (!is.null(color)) {
    return(plot_score_pair(scores, check_color(color, nrow(scores))))
  }
  plot_score_pair(scores, if (is.factor(y)) y else y[, 1], shorten(colnames(y)[1] %||% "Class"))
}
