#' @export
plot_types.cuvette_pca <- function(object) {
  types <- list(
    scores = plot_latent_scores,
    scree = plot_scree,
    validation = if (!is.null(object[["validation"]])) plot_wold,
    biplot = if (object$ncomp > 1) plot_biplot
  )
  append(types, list(outliers = plot_outliers), if (is_robust(object)) 0 else length(types))
}

plot_scree <- function(object) {
  shares <- object$eigenvalues
  kinds <- c("Each component", "Cumulative")
  table <- new_table(list(
    ncomp = rep(seq_len(object$ncomp), 2), share = 100 * c(shares$share, shares$cumulative),
    kind = rep(in_given_order(kinds), each = object$ncomp)
  ))
  ggplot2::ggplot(table, ggplot2::aes(.data$ncomp, .data$share, color = .data$kind)) +
    (if (object$ncomp > 1) ggplot2::geom_line()) +
    ggplot2::geom_point() +
    scale_groups(table$kind) +
    scale_x_counts() +
    ggplot2::expand_limits(y = c(0, 100)) +
    ggplot2::labs(x = "Component", y = "Share of the total variance (%)", color = NULL)
}

plot_wold <- function(object) {
  ggplot2::ggplot(object$validation, ggplot2::aes(.data$ncomp, pmax(.data$ratio, 1e-4))) +
    geom_guide(ggplot2::geom_hline, yintercept = wold_limit) +
    geom_by_count(nrow(object$validation)) +
    scale_y_logarithmic() +
    ggplot2::labs(
      x = "Component", y = "PRESS(a) / RSS(a - 1)",
      subtitle = "Components are kept until one lies above the dashed line."
    )
}

plot_biplot <- function(object, components = NULL, color = NULL, labels = FALSE) {
  components <- check_components(components, object$ncomp)
  if (length(components) != 2) {
    abort_argument(components, "two numbers", "components", NULL)
  }
  plot <- plot_latent_scores(object, components, {{ color }}, FALSE, labels = FALSE)
  labels <- sample_marks(object, {{ color }}, {{ labels }})$labels
  samples <- labeled_samples(plot$data, labels, rownames(object$scores))
  loadings <- object$loadings[, components, drop = FALSE]
  shown <- biplot_variables(loadings, object$axis)
  # One stretch for both axes keeps the directions of the arrows.
  reach <- apply(abs(object$scores[, components]), 2, max) / apply(abs(loadings), 2, max)
  tips <- 0.9 * min(reach) * loadings[shown, , drop = FALSE]
  arrows <- new_table(list(x = tips[, 1], y = tips[, 2], label = shorten(rownames(tips), 20)))
  # A crowd of samples would hide the arrows.
  if (nrow(object$scores) > 150) {
    plot$layers[[1]]$aes_params$alpha <- 0.25
  }
  plot +
    ggplot2::geom_segment(
      ggplot2::aes(x = 0, y = 0, xend = .data$x, yend = .data$y), arrows,
      color = "gray40", linewidth = 0.35, arrow = ggplot2::arrow(length = ggplot2::unit(0.15, "cm"))
    ) +
    geom_labels(
      ggplot2::aes(label = .data$label, fontface = .data$face),
      biplot_labels(arrows, samples, plot$data),
      # A weaker push leaves long names on top of each other where arrows and samples crowd.
      force = 20, max.overlaps = Inf, bg.color = "white"
    ) +
    scales_with_room() +
    ggplot2::labs(subtitle = paste0(
      "Arrows: loadings", if (length(shown) < nrow(loadings)) " of the main variables",
      ", stretched to fit"
    ))
}

# The names of variables and samples share a layer, so that they avoid each other. They also keep
# clear of rows without a text, which are the `points` and some steps along each arrow.
biplot_labels <- function(arrows, samples, points) {
  if (NROW(samples) > 15) {
    share <- function(axis) samples[[axis]] / diff(range(points[[axis]], na.rm = TRUE))
    samples <- samples[uncrowded(samples$label, share("x"), share("y"), 3), ]
  }
  steps <- rep(c(0.25, 0.4, 0.55, 0.7, 0.8, 0.9), each = nrow(arrows))
  blank <- data.frame(x = c(steps * arrows$x, points$x), y = c(steps * arrows$y, points$y))
  table <- rbind(arrows, samples[names(arrows)], cbind(blank, label = ""))
  cbind(table, face = ifelse(seq_len(nrow(table)) <= nrow(arrows), "italic", "plain"))
}

# The longest arrows. Neighbors in a spectrum would coincide, so each tenth of it gives one.
biplot_variables <- function(loadings, axis) {
  longest <- order(-rowSums(loadings^2))
  if (length(longest) <= 40 || is.null(axis)) {
    return(utils::head(longest, 15))
  }
  longest[!duplicated(ceiling(10 * longest / length(longest)))]
}
