# Plots of scores, and the layers that they share.

# "PC1 (47.2%)"
component_labels <- function(object, components) {
  found <- component_loadings(object)
  shares <- if (!is.null(found$shares)) sprintf(" (%s)", format_percent(found$shares[components]))
  names <- sub("^(orthogonal|axis)([0-9])", "\\1 \\2", colnames(found$loadings)[components])
  paste0(toupper(substr(names, 1, 1)), substring(names, 2), shares)
}

# list(color, color_label, labels), from arguments that may name a column of the training table.
# Without a color, samples have that of their response.
sample_marks <- function(object, color, labels) {
  data <- training_data(object, NULL)
  color <- evaluate_color(rlang::enquo(color), data$table, nrow(data$x), data$x)
  if (is.null(color) && has_response(object)) {
    values <- if (is.factor(data$y)) data$y else data$y[, 1]
    color <- list(values = values, label = colnames(data$y)[1] %||% "Class")
  }
  list(
    color = color$values, color_label = if (!is.null(color$label)) shorten(color$label),
    labels = evaluate_column(rlang::enquo(labels), data$table, "labels", NULL, data$x)$values
  )
}

plot_latent_scores <- function(object, components = NULL, color = NULL, ellipse = TRUE,
                               level = 0.95, labels = NULL, newdata = NULL) {
  marks <- sample_marks(object, {{ color }}, {{ labels }})
  scores <- object[["scores"]] %||% object$x_scores
  components <- check_components(components, ncol(scores))
  level <- check_number(level, 0, 1, open = TRUE, call = NULL)
  scores <- scores[, components, drop = FALSE]
  colnames(scores) <- component_labels(object, components)
  plot <- plot_score_pair(scores, marks$color, marks$color_label)
  if (check_flag(ellipse, call = NULL) && length(components) == 2) {
    plot <- plot + layer_ellipses(plot$data, level)
  }
  if (is.null(newdata)) {
    return(plot + layer_sample_labels(plot$data, marks$labels, rownames(scores)))
  }
  new <- predict(object, newdata, type = "components")[, components, drop = FALSE]
  crosses <- layer_new_samples(new, nrow(scores))
  plot + crosses + layer_sample_labels(plot$data, marks$labels, rownames(scores)) +
    if (isTRUE(marks$labels)) layer_sample_labels(crosses[[1]]$data, TRUE, rownames(new))
}

# One column is drawn against the row, which counts on from the training `rows`.
layer_new_samples <- function(new, rows) {
  if (ncol(new) == 1) {
    new <- cbind(rows + seq_len(nrow(new)), new)
  }
  table <- new_table(list(x = new[, 1], y = new[, 2]))
  list(
    ggplot2::geom_point(
      ggplot2::aes(shape = "New samples"), table,
      size = if (nrow(new) > 100) 1.1 else 2, alpha = if (nrow(new) > 100) 0.6 else 1, na.rm = TRUE
    ),
    ggplot2::scale_shape_manual(NULL, values = 4)
  )
}

# Layers for plot_score_pair(). `table` is the data of that plot: x, y and perhaps color.

# One ellipse for each group of three or more, or one for all samples.
layer_ellipses <- function(table, level) {
  table <- table[!is.na(table$x + table$y), ]
  grouped <- !is.null(table[["color"]]) && !is.numeric(table$color)
  rows <- split(seq_len(nrow(table)), if (grouped) table$color else 1)
  rings <- lapply(rows[lengths(rows) >= 3], function(i) {
    ring <- ellipse_points(cbind(table$x[i], table$y[i]), level)
    ring$color <- if (grouped) table$color[i[1]]
    ring
  })
  if (length(rings) == 0) {
    return(NULL)
  }
  rings <- do.call(rbind, unname(rings))
  layer <- if (grouped) {
    ggplot2::geom_path(ggplot2::aes(color = .data$color), rings, alpha = 0.6, show.legend = FALSE)
  } else {
    geom_guide(ggplot2::geom_path, data = rings)
  }
  whose <- if (grouped) "Ellipses: %s%% of each group" else "Ellipse: %s%% of the samples"
  list(layer, ggplot2::labs(subtitle = sprintf(whose, 100 * level)))
}

# The contour that holds `level` of a normal distribution with the points' mean and covariance.
ellipse_points <- function(points, level) {
  angle <- seq(0, 2 * pi, length.out = 91)
  shape <- eigen(stats::cov(points), symmetric = TRUE)
  radii <- sqrt(pmax(shape$values, 0) * stats::qchisq(level, 2))
  ring <- shape$vectors %*% (radii * rbind(cos(angle), sin(angle))) + colMeans(points)
  new_table(list(x = ring[1, ], y = ring[2, ]))
}

# By default, samples are labeled if they have names and are few.
layer_sample_labels <- function(table, labels, names) {
  named <- labeled_samples(table, labels, names)
  if (!is.null(named)) {
    geom_labels(ggplot2::aes(label = .data$label), named, max.overlaps = if (nrow(named) <= 15) Inf)
  }
}

# The rows of `table` that get a `label`, the furthest out first; NULL if there are no labels.
labeled_samples <- function(table, labels, names) {
  labels <- labels %||% (!is.null(names) && nrow(table) <= 30)
  if (isFALSE(labels)) {
    return(NULL)
  }
  if (isTRUE(labels)) {
    labels <- names %||% seq_len(nrow(table))
  }
  if (!is.atomic(labels) || length(labels) != nrow(table)) {
    expected <- paste("TRUE, FALSE or a text for each of", nrow(table), "samples")
    abort_argument(labels, expected, "labels", NULL)
  }
  table$label <- shorten(labels)
  table <- table[!is.na(table$label) & nzchar(table$label), ]
  # Of a crowd, only the samples furthest out have room for a label.
  distance <- rowSums(scale(cbind(table$x, table$y))^2, na.rm = TRUE)
  table[utils::head(order(-distance), 40), ]
}

# Two columns of `scores`, whose names label the axes; one column is drawn against the row.
plot_score_pair <- function(scores, color = NULL, color_label = NULL) {
  by_row <- ncol(scores) == 1
  if (by_row) {
    scores <- cbind(Sample = seq_len(nrow(scores)), scores)
  }
  table <- new_table(list(x = scores[, 1], y = scores[, 2]))
  table$color <- color
  ggplot2::ggplot(table, ggplot2::aes(.data$x, .data$y)) +
    geom_samples(nrow(table), if (!is.null(color)) ggplot2::aes(color = .data$color)) +
    (if (!is.null(color)) list(scale_groups(color), ggplot2::labs(color = color_label))) +
    (if (!is.null(color) && !is.numeric(color)) group_legend(length(unique(color)))) +
    (if (by_row) scale_x_counts()) +
    ggplot2::labs(x = colnames(scores)[1], y = colnames(scores)[2])
}

# Its points are solid, however faint those of a crowd are. Hundreds would fill the figure.
group_legend <- function(groups) {
  if (groups > 12) {
    return(if (groups > 60) ggplot2::guides(color = "none") else compact_legend())
  }
  ggplot2::guides(color = ggplot2::guide_legend(override.aes = list(size = 2, alpha = 1)))
}

# Leaves room for the plot beside dozens of groups.
compact_legend <- function() {
  list(
    ggplot2::guides(color = ggplot2::guide_legend(override.aes = list(size = 2, alpha = 1))),
    ggplot2::theme(
      legend.text = ggplot2::element_text(size = 6), legend.key.size = ggplot2::unit(0.6, "lines")
    )
  )
}
