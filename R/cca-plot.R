#' @export
plot_types.cuvette_cca <- function(object) {
  list(scores = plot_cca_scores, loadings = plot_cca_loadings, correlations = plot_cca_correlations)
}

plot_cca_scores <- function(object, pair = NULL, color = NULL, labels = NULL, components = NULL,
                            newdata = NULL) {
  if (!is.null(components) || !is.null(newdata)) {
    check_unused(c(pair = !is.null(pair)), "`components` or `newdata` is given", NULL)
    return(plot_latent_scores(object, components, {{ color }}, FALSE, 0.95, {{ labels }}, newdata))
  }
  pair <- check_count(pair %||% 1, max = length(object$correlations), arg = "pair", call = NULL)
  marks <- sample_marks(object, {{ color }}, {{ labels }})
  scores <- cbind(object$x_scores[, pair], object$y_scores[, pair])
  colnames(scores) <- paste("Variate", pair, "of", c("x", "y"))
  plot <- plot_score_pair(scores, marks$color, marks$color_label)
  plot + layer_sample_labels(plot$data, marks$labels, rownames(scores)) +
    ggplot2::labs(subtitle = sprintf("Canonical correlation %.3f", object$correlations[pair]))
}

plot_cca_loadings <- function(object, components = NULL, color = NULL, labels = NULL) {
  if (!is.null(components) || !is.null(color) || !is.null(labels)) {
    return(plot_loadings(object, components, color, labels))
  }
  pairs <- seq_len(min(4, length(object$correlations)))
  sets <- Map(function(loadings, set) {
    loadings <- loadings[, pairs, drop = FALSE]
    rownames(loadings) <- paste0(set, ": ", rownames(loadings))
    loadings[sort(utils::head(order(-rowSums(loadings^2)), 12)), , drop = FALSE]
  }, list(object$x_loadings, object$y_loadings), c("x", "y"))
  cut <- max(nrow(object$x_loadings), nrow(object$y_loadings)) > 12
  plot_heat_map(do.call(rbind, sets), "Loading") +
    ggplot2::labs(subtitle = if (cut) "At most 12 variables of a set, by size of loading")
}

plot_cca_correlations <- function(object) {
  values <- matrix(object$correlations, dimnames = list(colnames(object$x_loadings), NULL))
  plot_by_variable(values, "Canonical correlation", guide = 1)
}
