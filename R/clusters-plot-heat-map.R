# The clustered heat map. Rows run downward from 1 and columns from left to right; the trees stand
# outside the cells, in the same coordinates. A side is list(order, names, tree, k), where `tree`
# may be NULL, and `k` is given for the side whose clusters are shown.

most_cells <- 400

plot_cluster_heat_map <- function(object, k = NULL, color = NULL, labels = NULL) {
  marks <- sample_marks(object, {{ color }}, NULL)
  named <- if (is.null(labels)) 60 else if (check_flag(labels, call = NULL)) most_cells else 0
  tree <- cluster_tree(object, NULL)
  k <- check_count(k %||% object$k, max = length(object$cluster), arg = "k", call = NULL)
  own <- list(
    order = tree$order, names = object_names(object), noun = object_noun(object), tree = tree,
    k = if (is.null(marks$color)) k
  )
  map <- if (has_points(object)) table_map(object, own) else distance_map(object, own)
  size <- lengths(list(map$rows$order, map$columns$order))
  cells <- new_table(list(
    x = (as.vector(col(map$values)) - 0.5) * size[2] / ncol(map$values) + 0.5,
    y = (as.vector(row(map$values)) - 0.5) * size[1] / nrow(map$values) + 0.5,
    value = as.vector(map$values)
  ))
  ggplot2::ggplot(cells, ggplot2::aes(.data$x, .data$y)) +
    geom_cells(map$values) +
    map$fill +
    layer_side_tree(map$rows, size[2], TRUE) +
    layer_side_tree(map$columns, size[1], FALSE) +
    (if (is.null(marks$color)) scale_clusters(k) else layer_color_strip(marks, map$rows, size[2])) +
    scale_side(ggplot2::scale_x_continuous, map$columns, "bottom", named) +
    scale_side(ggplot2::scale_y_reverse, map$rows, "right", named) +
    ggplot2::labs(subtitle = dendrogram_subtitle(object, Inf)) +
    ggplot2::theme(
      panel.grid.major = ggplot2::element_blank(),
      axis.text.y = name_text(size[1], named), axis.text.x = name_text(size[2], named)
    )
}

name_text <- function(count, named) {
  crowded <- if (count > named) 6.5 else max(3, min(6.5, 400 / count))
  ggplot2::element_text(size = if (count <= 25) 9 else crowded)
}

# What is known of the samples, beside their rows.
layer_color_strip <- function(marks, rows, across) {
  at <- seq_along(rows$order)
  x <- rep(0.5 + 1.02 * across, length(at))
  table <- new_table(list(x = x, y = at - 0.5, yend = at + 0.5, color = marks$color[rows$order]))
  mapping <- ggplot2::aes(xend = .data$x, yend = .data$yend, color = .data$color)
  list(
    ggplot2::geom_segment(mapping, table, linewidth = 3), scale_groups(marks$color),
    ggplot2::expand_limits(x = 0.5 + 1.035 * across), ggplot2::labs(color = marks$color_label)
  )
}

# The `values` of the cells, the sides `rows` and `columns`, and the `fill` scale.
table_map <- function(object, own) {
  data <- prepared_input(object, NULL, NULL)
  x <- data$x
  colnames(x) <- variable_names(x)
  by_sample <- object$settings$of == "samples"
  spectra <- ncol(x) > 40 && !is.null(data$axis) && !anyNA(data$axis)
  plain <- spectra && !object$settings$scale
  z <- standardized(column_scaling(x, if (plain) "none" else "auto"), x)
  if (!by_sample) {
    z <- z[, match(own$names, colnames(x)), drop = FALSE]
  }
  rows <- if (by_sample) own else other_side(z, data$samples %||% seq_len(nrow(z)), "sample")
  columns <- if (!by_sample) {
    own
  } else if (spectra) {
    list(order = order(data$axis), names = colnames(x), axis = data$axis, units = data$units)
  } else {
    other_side(t(z), colnames(x), "variable")
  }
  values <- t(banded(t(banded(z, rows$order)), columns$order))
  # One wild cell must not pale all the others.
  limit <- max(stats::quantile(abs(values), 0.995, na.rm = TRUE), 1e-300)
  label <- if (plain) "Less the\nmean" else "Autoscaled\nvalue"
  list(
    values = pmin(pmax(values, -limit), limit), rows = rows, columns = columns,
    fill = scale_fill_about_zero(label, limit, "gray60")
  )
}

# The side that was not clustered, from a centered row for each of its objects. For autoscaled
# variables, Euclidean distances rise with those of correlation.
other_side <- function(z, names, noun) {
  n <- nrow(z)
  side <- list(order = seq_len(n), names = names, noun = noun)
  if (n > 1) {
    pairs <- list(values = replace(z, is.na(z), 0), metric = 0L, size = n)
    # Ward's linkage needs no stored distances.
    side$tree <- link_objects(pairs, if (n <= 5000) "average" else "ward.D2", NULL)
    side$order <- side$tree$order
  }
  side
}

# The rows in this order, with neighbors averaged if there are too many to see.
banded <- function(x, order) {
  n <- length(order)
  band <- integer(n)
  band[order] <- ceiling(seq_len(n) * min(n, most_cells) / n)
  unname(cluster_means(x, band))
}

distance_map <- function(object, own) {
  shown <- own$order[even_positions(length(own$order), most_cells)]
  list(
    values = distances_between(object$data$distances, shown, shown), rows = own,
    columns = own[c("order", "names", "noun")],
    fill = ggplot2::scale_fill_gradient("Distance", low = main_color, high = "white")
  )
}

# A matrix from a `dist`.
distances_between <- function(distances, rows, columns) {
  n <- as.double(attr(distances, "Size"))
  low <- outer(rows, columns, pmin)
  high <- outer(rows, columns, pmax)
  at <- (low - 1) * (2 * n - low) / 2 + high - low
  (high > low) * distances[pmax(1, at)]
}

# `across` is the count of the other side, by which the tree's depth is measured.
layer_side_tree <- function(side, across, upright) {
  tree <- side[["tree"]]
  if (is.null(tree)) {
    return(NULL)
  }
  k <- side[["k"]]
  tips <- tree_tips(tree, min(length(tree$order), max(k, 120)))
  tips$at <- cumsum(tips$size) - (tips$size - 1) / 2
  lines <- dendrogram_lines(tree, tips, k %||% 1L)
  gap <- if (is.null(k)) 0.005 else 0.035
  lines$y <- 0.5 - across * (gap + 0.18 * lines$y / max(lines$y, 1e-300))
  path <- function(mapping, table, ...) {
    table[if (upright) c("y", "x") else c("x", "y")] <- table[c("x", "y")]
    ggplot2::geom_path(mapping, table, linejoin = "mitre", ...)
  }
  if (is.null(k)) {
    return(path(ggplot2::aes(group = .data$branch), lines, color = guide_color, linewidth = 0.3))
  }
  runs <- rle(cut_tree_cpp(tree, k)[tree$order])
  ends <- cumsum(runs$lengths) + 0.5
  bars <- new_table(list(
    x = as.vector(rbind(ends - runs$lengths, ends)), y = rep(0.5 - 0.018 * across, 2 * k),
    branch = rep(seq_len(k), each = 2), cluster = factor(rep(runs$values, each = 2), seq_len(k))
  ))
  colored <- ggplot2::aes(group = .data$branch, color = .data$cluster)
  list(
    path(colored, lines, linewidth = 0.3, show.legend = FALSE), path(colored, bars, linewidth = 2)
  )
}

# Every name if there are at most `named`, some positions of a spectrum, and else none.
scale_side <- function(scale, side, position, named) {
  n <- length(side$order)
  axis <- side[["axis"]]
  at <- if (!is.null(axis)) even_positions(n, 7) else if (n <= named) seq_len(n) else integer()
  title <- if (n > named) counted(n, side$noun %||% "variable")
  labels <- shorten(side$names[side$order[at]], 22)
  if (!is.null(axis)) {
    title <- scale_x_axis(axis, side$units)$name
    labels <- format_number(axis[side$order[at]])
  }
  turned <- position == "bottom" && is.null(axis)
  scale(
    title,
    breaks = at, labels = labels, position = position, expand = ggplot2::expansion(0.005),
    guide = ggplot2::guide_axis(angle = if (turned) 90, check.overlap = named <= 60)
  )
}
