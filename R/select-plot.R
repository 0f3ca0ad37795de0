#' @export
plot_types.cuvette_sample_selection <- function(object) {
  varied <- !is.null(object$points) && max(object$gap) > 0
  c(if (varied) list(scores = plot_selected_scores), list(coverage = plot_coverage))
}

plot_selected_scores <- function(object) {
  scores <- pca_components(object$points, 2)$scores
  # Drawn last, the selected samples are not hidden by the others.
  rows <- c(object$remaining, object$selected)
  role <- rep(c("Remaining", "Selected"), c(length(object$remaining), length(object$selected)))
  plot <- plot_score_pair(scores[rows, , drop = FALSE], factor(role, c("Remaining", "Selected")))
  chosen <- plot$data[role == "Selected", ]
  if (ncol(scores) == 1) {
    plot$data$x <- rows
    chosen$x <- object$selected
  }
  labels <- if (nrow(chosen) <= 30) selection_names(object)[object$selected] else FALSE
  plot +
    ggplot2::geom_point(data = chosen, color = accent_color, size = 2) +
    layer_sample_labels(chosen, labels, NULL)
}

plot_coverage <- function(object) {
  table <- new_table(list(n = seq_along(object$gap), gap = object$gap))
  ggplot2::ggplot(table, ggplot2::aes(.data$n, .data$gap)) +
    (if (nrow(table) > 1) ggplot2::geom_line(color = main_color)) +
    geom_samples(nrow(table)) +
    scale_x_counts() +
    ggplot2::expand_limits(y = 0) +
    ggplot2::labs(x = "Samples selected", y = "Largest distance to a selected sample")
}

#' @export
plot_types.cuvette_variable_selection <- function(object) {
  c(if (nrow(object$dropped) > 0) list(dropped = plot_dropped), list(path = plot_selection_path))
}

plot_dropped <- function(object) {
  worst <- utils::head(object$dropped, 25)
  values <- matrix(worst$r2, dimnames = list(worst$variable, NULL))
  plot_by_variable(values, "Training R2 from the kept variables", guide = 1) +
    ggplot2::labs(subtitle = paste0(
      "Dropped variables", if (nrow(object$dropped) > 25) ": the 25 predicted worst"
    ))
}

plot_selection_path <- function(object) {
  values <- matrix(100 * object$path$cumulative)
  rownames(values) <- if (nrow(values) <= 40) object$selected else seq_len(nrow(values))
  plot_by_variable(values, "Cumulative share of the variance (%)", guide = 100) +
    ggplot2::labs(subtitle = "Kept variables, in order of use")
}
