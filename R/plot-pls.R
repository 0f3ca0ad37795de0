#' @export
plot_types.cuvette_pls <- function(object) {
  Filter(Negate(is.null), list(
    validation = if (!is.null(object[["validation"]])) plot_pls_validation,
    predicted = plot_fitted,
    coefficients = function(object) {
      plot_by_variable(coefficient_matrix(object)[-1, , drop = FALSE], "Coefficient")
    },
    vip = function(object) plot_by_variable(as.matrix(object$vip), "VIP", guide = 1),
    scores = plot_pls_scores,
    influence = plot_influence
  ))
}

plot_pls_validation <- function(object) {
  curve <- object$validation
  curve$loss <- curve[["error_rate"]] %||% curve$rmse
  label <- if (has_classes(object)) "error rate" else paste("RMSE of", describe_response(object))
  ggplot2::ggplot(curve, ggplot2::aes(.data$ncomp, .data$loss)) +
    geom_guide(ggplot2::geom_vline, xintercept = object$ncomp) +
    ggplot2::geom_linerange(
      ggplot2::aes(ymin = .data$loss - .data$se, ymax = .data$loss + .data$se),
      color = "grey70"
    ) +
    (if (nrow(curve) > 1) ggplot2::geom_line(color = main_color)) +
    ggplot2::geom_point(color = main_color) +
    scale_x_counts() +
    ggplot2::labs(
      x = "Components", y = paste("Cross-validated", label),
      subtitle = "Dashed: the number in use. Bars: one standard error."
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
