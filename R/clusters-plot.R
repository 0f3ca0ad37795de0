#' @export
plot_types.cuvette_clusters <- function(object) {
  c(
    list(dendrogram = plot_dendrogram),
    if (object$k > 1) list(silhouettes = plot_silhouettes),
    if (length(object$cluster) > 2) list(cuts = plot_cuts),
    if (can_predict(object)) list(profiles = plot_profiles),
    list(heatmap = plot_cluster_heat_map, scores = plot_cluster_scores)
  )
}

# More clusters than a legend can explain are told apart by their place alone.
scale_clusters <- function(k, aesthetics = "color") {
  ggplot2::scale_color_manual(
    "Cluster",
    values = group_colors(seq_len(k)), breaks = as.character(seq_len(k)), na.value = guide_color,
    aesthetics = aesthetics, guide = if (k > 12) "none" else "legend"
  )
}

plot_dendrogram <- function(object, k = NULL, leaves = 50, similarity = FALSE) {
  tree <- cluster_tree(object, NULL)
  n <- length(object$cluster)
  k <- check_count(k %||% object$k, max = n, arg = "k", call = NULL)
  leaves <- min(n, max(k, check_count(leaves, min = 2, call = NULL)))
  tips <- dendrogram_tips(object, leaves)
  lines <- dendrogram_lines(tree, tips, k)
  axis <- "Height"
  if (check_flag(similarity, call = NULL)) {
    lines$y <- similarity_level(lines$y, largest_distance(object))
    axis <- "Similarity (%)"
  }
  labeled <- if (leaves <= 120) seq_len(leaves) else integer()
  crowded <- leaves * (max(nchar(tips$label, keepNA = FALSE)) + 1) > 64
  turned <- ggplot2::guide_axis(angle = 90, check.overlap = TRUE)
  ggplot2::ggplot(lines, ggplot2::aes(.data$x, .data$y, group = .data$branch)) +
    ggplot2::geom_path(
      ggplot2::aes(color = .data$cluster),
      linewidth = if (leaves > 120) 0.25 else 0.5
    ) +
    scale_clusters(k) +
    ggplot2::scale_x_continuous(
      breaks = labeled, labels = tips$label[labeled], expand = ggplot2::expansion(0.005, 0.6),
      guide = if (crowded) turned else ggplot2::guide_axis()
    ) +
    (if (similarity) ggplot2::scale_y_reverse else ggplot2::scale_y_continuous)(
      expand = ggplot2::expansion(c(0.01, 0.04))
    ) +
    ggplot2::labs(x = NULL, y = axis, subtitle = dendrogram_subtitle(object, leaves)) +
    ggplot2::theme(
      panel.grid.major.x = ggplot2::element_blank(),
      axis.text.x = ggplot2::element_text(size = if (leaves > 30) 6.5 else 9)
    )
}

dendrogram_subtitle <- function(object, leaves) {
  n <- length(object$cluster)
  if (leaves < n) {
    objects <- counted(n, object_noun(object))
    return(paste0("The top ", leaves, " branches of ", objects, ", with their sizes in brackets"))
  }
  paste0("By ", linkages[[object$settings$linkage]], " on ", describe_space(object$settings))
}

# The branches that are drawn as leaves, from left to right, each known by its lowest `object`.
tree_tips <- function(tree, leaves) {
  branch <- cut_tree_cpp(tree, leaves)
  shown <- unique(branch[tree$order])
  list(object = match(shown, branch), size = tabulate(branch)[shown], at = seq_along(shown))
}

dendrogram_tips <- function(object, leaves) {
  tips <- tree_tips(object$tree, leaves)
  names <- shorten(object_names(object)[tips$object], 22)
  c(tips, list(label = ifelse(tips$size > 1, paste0("(", tips$size, ")"), names)))
}

# Three points for each branch of the merges above the tips: its foot, its corner and its parent.
dendrogram_lines <- function(tree, tips, k) {
  n <- length(tree$order)
  steps <- seq(n - length(tips$object) + 1, n - 1)
  x <- y <- numeric(n)
  x[tips$object] <- tips$at
  cluster <- cut_tree_cpp(tree, k)
  xs <- ys <- matrix(0, 6, length(steps))
  colors <- matrix(NA_integer_, 2, length(steps))
  for (i in seq_along(steps)) {
    pair <- c(tree$first[steps[i]], tree$second[steps[i]])
    height <- tree$height[steps[i]]
    xs[, i] <- rbind(x[pair], x[pair], mean(x[pair]))
    ys[, i] <- rbind(y[pair], height, height)
    colors[, i] <- cluster[pair]
    x[pair[1]] <- mean(x[pair])
    y[pair[1]] <- height
    # A branch that holds several clusters has the color of none.
    if (steps[i] > n - k) {
      cluster[pair[1]] <- NA
    }
  }
  new_table(list(
    x = as.vector(xs), y = as.vector(ys), branch = rep(seq_along(colors), each = 3),
    cluster = factor(rep(colors, each = 3), seq_len(k))
  ))
}

# Each cluster is one outline, which is quicker than a bar for each object and has no moire.
plot_silhouettes <- function(object) {
  widths <- assess_cuts(object, object$k, NULL)$own
  sorted <- order(object$cluster, -widths)
  cluster <- unname(object$cluster)[sorted]
  at <- seq_along(sorted) + (cluster - 1) * length(sorted) / (10 * object$k + 50)
  table <- new_table(list(
    x = as.vector(rbind(at - 0.5, at + 0.5 - 1e-6)), width = rep(widths[sorted], each = 2),
    cluster = factor(rep(cluster, each = 2))
  ))
  ggplot2::ggplot(table, ggplot2::aes(.data$x, ymax = .data$width, fill = .data$cluster)) +
    ggplot2::geom_ribbon(ggplot2::aes(ymin = 0)) +
    geom_guide(ggplot2::geom_hline, yintercept = mean(widths)) +
    scale_clusters(object$k, "fill") +
    ggplot2::scale_x_continuous(breaks = NULL) +
    ggplot2::labs(
      x = paste("Each", object_noun(object), "by cluster and silhouette"), y = "Silhouette",
      subtitle = paste("Dashed: the mean,", format_number(mean(widths), 2))
    )
}

plot_cuts <- function(object) {
  cuts <- assess_cuts(object, call = NULL)$cuts
  cuts <- cuts[cuts$k > 1, ]
  cuts$run <- cumsum(c(1, diff(cuts$k) > 1))
  ggplot2::ggplot(cuts, ggplot2::aes(.data$k, .data$silhouette)) +
    geom_guide(ggplot2::geom_vline, xintercept = object$k) +
    (if (nrow(cuts) > 1) ggplot2::geom_line(ggplot2::aes(group = .data$run), color = main_color)) +
    ggplot2::geom_point(color = ifelse(cuts$suggested, accent_color, main_color), size = 2) +
    scale_x_counts() +
    ggplot2::labs(
      x = "Number of clusters", y = "Mean silhouette",
      subtitle = paste0("Highest at ", cuts$k[cuts$suggested], "; dashed: the cut in use")
    )
}

# Spectra are drawn as they are. A table's variables have their own units, so they are autoscaled.
plot_profiles <- function(object) {
  x <- training_data(object, NULL)$x
  names <- variable_names(x)
  axis <- object$data$axis
  axis <- if (!anyNA(axis)) axis
  means <- cluster_means(x, object$cluster)
  spectra <- ncol(x) > 40 && !object$settings$scale
  if (!spectra) {
    means <- standardized(column_scaling(x), means)
  }
  # So many lines could not be told apart.
  if (object$k > 12 && ncol(x) <= 40) {
    values <- `dimnames<-`(t(means), list(names, seq_len(object$k)))
    plot <- plot_heat_map(values, "Cluster mean\n(autoscaled)")
    return(plot + ggplot2::labs(subtitle = "A column for each cluster"))
  }
  at <- if (ncol(x) > 40) axis %||% seq_along(names) else in_given_order(names)
  table <- new_table(list(
    at = rep(at, each = object$k), mean = as.vector(means),
    cluster = factor(rep(seq_len(object$k), ncol(x)))
  ))
  layers <- if (ncol(x) > 40) {
    scale_x_axis(axis, object$data$units)
  } else {
    guide <- ggplot2::guide_axis(angle = if (ncol(x) > 15 || max(nchar(names)) > 15) 90 else 40)
    scale <- ggplot2::scale_x_discrete(NULL, labels = shorten, guide = guide)
    list(ggplot2::geom_point(na.rm = TRUE), scale)
  }
  ggplot2::ggplot(table, ggplot2::aes(.data$at, .data$mean, color = .data$cluster)) +
    (if (ncol(x) > 1) ggplot2::geom_line(ggplot2::aes(group = .data$cluster), na.rm = TRUE)) +
    layers +
    scale_clusters(object$k) +
    ggplot2::labs(y = if (spectra) "Cluster mean" else "Cluster mean (autoscaled)")
}
