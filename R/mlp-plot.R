#' @export
plot_types.cuvette_mlp <- function(object) {
  list(
    predicted = plot_fitted, learning = plot_learning, network = plot_network,
    importance = plot_importance, dependence = plot_dependence
  )
}

plot_learning <- function(object) {
  history <- object$history
  curves <- intersect(c("objective", "held_out"), names(history))
  labels <- c(objective = "Training, with decay", held_out = "Held out")[curves]
  table <- new_table(list(
    restart = rep(history$restart, length(curves)), epoch = rep(history$epoch, length(curves)),
    curve = rep(in_given_order(labels), each = nrow(history)),
    loss = unlist(history[curves])
  ))
  table <- table[table$epoch > 0 & is.finite(table$loss) & table$loss > 0, ]
  kept <- table$epoch == object$restarts$epochs[table$restart] & object$restarts$used[table$restart]
  ggplot2::ggplot(table, ggplot2::aes(.data$epoch, .data$loss, color = .data$curve)) +
    (if (any(table$epoch > 1)) {
      ggplot2::geom_line(ggplot2::aes(group = paste(.data$restart, .data$curve)), alpha = 0.7)
    }) +
    ggplot2::geom_point(data = table[kept, ]) +
    ggplot2::scale_x_log10() +
    scale_y_logarithmic() +
    scale_groups(table$curve) +
    ggplot2::labs(
      x = "Epoch", color = NULL, subtitle = "A line for each restart. Dots: the weights in use.",
      y = if (has_classes(object)) "Cross-entropy" else "Relative squared error"
    ) +
    ggplot2::theme(legend.position = if (length(curves) > 1) "bottom" else "none")
}

plot_network <- function(object, network = 1) {
  layers <- lapply(coef(object, network), function(layer) layer[-1, , drop = FALSE])
  draw_network(layers, paste0("The ", describe_network(object), ", without its biases"))
}

# `layers` are matrices of weights without biases, from the units in their rows to their columns.
draw_network <- function(layers, subtitle) {
  sizes <- c(nrow(layers[[1]]), vapply(layers, ncol, 1L, USE.NAMES = FALSE))
  shown <- strongest_units(layers, 16)
  layers <- Map(function(layer, from, to) {
    layer[from, to, drop = FALSE]
  }, layers, shown[-length(shown)], shown[-1])
  heights <- lapply(lengths(shown), function(n) ((n + 1) / 2 - seq_len(n)) / (n + 1))
  units <- new_table(list(layer = rep(seq_along(shown), lengths(shown)), y = unlist(heights)))
  links <- do.call(rbind, Map(function(weights, layer) {
    new_table(list(
      layer = rep(layer, length(weights)), y = heights[[layer]][row(weights)],
      to = heights[[layer + 1]][col(weights)],
      weight = as.vector(weights) / max(abs(weights), 1e-300)
    ))
  }, layers, seq_along(layers)))
  links$sign <- factor(links$weight < 0, c(FALSE, TRUE), c("Positive", "Negative"))
  last <- length(shown)
  units$hidden <- !units$layer %in% c(1, last)
  ggplot2::ggplot(units, ggplot2::aes(.data$layer, .data$y)) +
    geom_links(links) +
    ggplot2::geom_point(
      ggplot2::aes(fill = .data$hidden),
      shape = 21, size = min(8, 64 / max(lengths(shown))), color = "gray20", stroke = 0.6
    ) +
    ggplot2::scale_fill_manual(values = c("FALSE" = "white", "TRUE" = "gray80"), guide = "none") +
    ggplot2::scale_x_continuous(
      NULL, seq_len(last),
      labels = layer_labels(sizes, lengths(shown)), expand = ggplot2::expansion(0.05)
    ) +
    # As the labels of axes, names of any length get the room that they need.
    ggplot2::scale_y_continuous(
      NULL, heights[[1]],
      labels = shorten(rownames(layers[[1]]), 26), limits = c(-0.5, 0.5), expand = c(0, 0),
      sec.axis = ggplot2::dup_axis(
        breaks = heights[[last]], labels = shorten(colnames(layers[[last - 1]]), 26)
      )
    ) +
    ggplot2::labs(subtitle = subtitle) +
    ggplot2::theme(
      legend.position = "bottom", panel.grid.major = ggplot2::element_blank(),
      axis.ticks.length = ggplot2::unit(0, "pt"),
      axis.text = ggplot2::element_text(color = "gray15")
    )
}

# For each layer of units, the positions of the `most` that have the largest weights.
strongest_units <- function(layers, most) {
  last <- layers[[length(layers)]]
  strengths <- c(lapply(layers, function(layer) rowSums(layer^2)), list(colSums(last^2)))
  lapply(unname(strengths), function(strength) sort(utils::head(order(-strength), most)))
}

geom_links <- function(links) {
  mapping <- ggplot2::aes(
    xend = .data$layer + 1, yend = .data$to, linewidth = abs(.data$weight), color = .data$sign
  )
  list(
    ggplot2::geom_segment(mapping, links[order(abs(links$weight)), ], alpha = 0.65),
    ggplot2::scale_linewidth(
      "Size in layer",
      range = c(0.1, 1.8), limits = c(0, 1), breaks = c(0.1, 0.5, 1),
      labels = c("10%", "50%", "100%"), guide = ggplot2::guide_legend(order = 2)
    ),
    scale_groups(links$sign),
    ggplot2::guides(color = ggplot2::guide_legend(order = 1, override.aes = list(linewidth = 1.2))),
    ggplot2::labs(color = "Weight")
  )
}

layer_labels <- function(sizes, shown) {
  hidden <- length(sizes) - 2
  roles <- c("Inputs", sprintf("Hidden layer %d", seq_len(hidden)), "Outputs")
  if (hidden == 1) {
    roles[2] <- "Hidden layer"
  }
  paste0(roles, ifelse(shown < sizes, paste0("\n(strongest ", shown, " of ", sizes, ")"), ""))
}
