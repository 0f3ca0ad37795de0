# The theme, colors and layers that make all plots look alike.

# The last touch to every plot. A title that a scale holds would win over the user's labs(), so
# titles are moved there.
finish_plot <- function(plot) {
  for (scale in plot$scales$scales) {
    if (!inherits(scale$name, "waiver")) {
      titles <- stats::setNames(list(scale$name), scale$aesthetics[1])
      scale$name <- ggplot2::waiver()
      plot <- plot + do.call(ggplot2::labs, titles, quote = TRUE)
    }
  }
  plot + theme_cuvette()
}

# Added last, and not complete, so that a plot's own theme() settings would be lost only where
# they name the same element.
theme_cuvette <- function() {
  line <- ggplot2::element_line
  ggplot2::theme(
    panel.background = ggplot2::element_rect(fill = "white", color = NA),
    panel.border = ggplot2::element_rect(fill = NA, color = "gray75"),
    panel.grid = line(color = "gray93"),
    panel.grid.minor = ggplot2::element_blank(),
    axis.ticks = line(color = "gray75"),
    legend.key = ggplot2::element_blank(),
    strip.background = ggplot2::element_rect(fill = "gray93", color = NA),
    strip.clip = "off",
    plot.title.position = "plot",
    plot.caption.position = "plot",
    plot.subtitle = ggplot2::element_text(size = ggplot2::rel(0.9), color = "gray25"),
    # The last number of an axis may stand out beyond the panel.
    plot.margin = ggplot2::margin(5.5, 12, 5.5, 5.5)
  )
}

# Okabe and Ito's colors, which stay apart under the common kinds of color blindness. A violet
# takes the place of their gray, which is for guides and for samples without a group.
palette_colors <- c(
  "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#5D3A9B"
)
main_color <- palette_colors[1]
accent_color <- palette_colors[2]
guide_color <- "gray45"

# Colors follow the levels, used or not, so that a group looks the same in every plot.
group_colors <- function(levels) {
  n <- length(levels)
  colors <- if (n <= 8) palette_colors[seq_len(n)] else grDevices::hcl.colors(n + 1)[-(n + 1)]
  stats::setNames(colors, levels)
}

# The color (or fill) scale for a vector that a plot maps to it.
scale_groups <- function(values, aesthetics = "color") {
  if (is.numeric(values)) {
    return(ggplot2::scale_color_viridis_c(aesthetics = aesthetics, end = 0.92))
  }
  if (length(values) == 0) {
    return(NULL)
  }
  ggplot2::scale_color_manual(
    values = group_colors(levels(as.factor(values))), labels = shorten, aesthetics = aesthetics
  )
}

# Points that get smaller and fainter as they get more, so that a crowd shows where it is dense.
geom_samples <- function(n, mapping = NULL, ...) {
  color <- if (!"colour" %in% names(mapping)) list(color = main_color)
  shrink <- min(1, (200 / n)^0.25)
  style <- list(size = 1.7 * shrink, alpha = 0.8 * shrink, stroke = 0.5 * shrink)
  do.call(ggplot2::geom_point, c(list(mapping, na.rm = TRUE, ...), color, style))
}

# A square panel with one range on both axes, and the line on which they are equal. The mirror
# image of the points gives that range, also to panels whose scales are free.
square_panel <- function(x, y) {
  list(
    geom_guide(ggplot2::geom_abline),
    ggplot2::geom_blank(ggplot2::aes(.data[[y]], .data[[x]])),
    ggplot2::theme(aspect.ratio = 1)
  )
}

geom_guide <- function(geom, ...) {
  geom(..., color = guide_color, linetype = "dashed")
}

scale_x_counts <- function() {
  ggplot2::scale_x_continuous(breaks = whole_breaks)
}

# Two or three breaks. More, or any near the ends, would run together in narrow panels.
few_breaks <- function(limits) {
  inner <- limits + c(0.04, -0.08) * diff(limits)
  for (count in 3:6) {
    breaks <- Filter(function(at) at >= inner[1] && at <= inner[2], pretty(inner, count))
    if (length(breaks) > 1) {
      break
    }
  }
  from_zero <- seq_along(breaks) - which.min(abs(breaks))
  if (length(breaks) > 3) breaks[from_zero %% 2 == 0] else breaks
}

# Both axes, with room for the labels of the points furthest out. `log` is for x and for y.
scales_with_room <- function(log = c(FALSE, FALSE)) {
  room <- ggplot2::expansion(0.08)
  plain <- function(breaks) format(breaks, scientific = 2, trim = TRUE, drop0trailing = TRUE)
  list(
    if (log[1]) ggplot2::scale_x_log10(expand = room, labels = plain),
    if (!log[1]) ggplot2::scale_x_continuous(expand = room),
    if (log[2]) ggplot2::scale_y_log10(expand = room, labels = plain),
    if (!log[2]) ggplot2::scale_y_continuous(expand = room)
  )
}

# The default breaks leave much of a short logarithmic axis without a number.
scale_y_logarithmic <- function() {
  ggplot2::scale_y_log10(breaks = function(ends) {
    if (all(is.finite(ends) & ends > 0)) grDevices::axisTicks(log10(ends), TRUE) else numeric()
  })
}

whole_breaks <- function(limits) {
  unique(round(pretty(limits)))
}

# A line with points, through a value for each of `n` counts.
geom_by_count <- function(n) {
  list(
    if (n > 1) ggplot2::geom_line(color = main_color),
    ggplot2::geom_point(color = main_color),
    scale_x_counts()
  )
}

# Panels by a column of the plot's data, if it has more than one value.
facet_if_several <- function(values, column, ...) {
  if (length(unique(values)) > 1) {
    ggplot2::facet_wrap(column, labeller = ggplot2::as_labeller(shorten), ...)
  }
}
