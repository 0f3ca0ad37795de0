# The response over two numeric factors: as contours, and in perspective.

# list(pair, x, value, held): settings on a grid of `count` by `count`, and the response there.
response_map <- function(fit, factors, hold, count) {
  all <- surface_factors(fit)
  pair <- leading_factors(fit, factors, mappable_factors(all, factors, hold), 2, 2)
  base <- base_settings(all, hold)
  x <- map_grid(base, studied_ends(fit)[, pair], count)
  list(pair = pair, x = x, value = responses_at(fit, x, all), held = describe_held(base, all, pair))
}

# The names of the numeric factors; unless some are `chosen`, of those that are not held.
mappable_factors <- function(factors, chosen, hold) {
  free <- setdiff(names(factors)[!is_categorical(factors)], if (is.null(chosen)) names(hold))
  if (length(free) < 2) {
    abort_input("This plot needs two numeric factors that are not held.", "argument", NULL)
  }
  free
}

map_grid <- function(base, ends, count) {
  settings_grid(base, colnames(ends), Map(seq, ends[1, ], ends[2, ], length.out = count))
}

map_axes <- function(pair, held) {
  list(
    ggplot2::coord_cartesian(expand = FALSE, clip = "off"),
    ggplot2::labs(x = shorten(pair[1], 50), y = shorten(pair[2], 40), subtitle = held)
  )
}

plot_contour <- function(object, factors = NULL, hold = NULL) {
  map <- response_map(object, factors, hold, 51)
  table <- new_table(list(x = map$x[, map$pair[1]], y = map$x[, map$pair[2]], value = map$value))
  breaks <- pretty(map$value, 10)
  bands <- if (diff(range(map$value)) > 1e-12 * max(abs(map$value))) {
    labels <- format(breaks, digits = 12, trim = TRUE)
    list(
      ggplot2::geom_contour_filled(ggplot2::aes(z = .data$value), breaks = breaks),
      ggplot2::scale_fill_viridis_d(
        labels = paste(labels[-length(labels)], "to", labels[-1]), drop = FALSE,
        guide = ggplot2::guide_legend(reverse = TRUE, keyheight = 0.8)
      )
    )
  } else {
    ggplot2::geom_raster(ggplot2::aes(fill = format_number(.data$value[1])))
  }
  runs <- if (has_data(object) && object$samples <= 500) {
    at <- unique(object$data$x[, map$pair])
    ggplot2::geom_point(data = data.frame(x = at[, 1], y = at[, 2]), shape = 21, fill = "white")
  }
  ggplot2::ggplot(table, ggplot2::aes(.data$x, .data$y)) +
    bands +
    runs +
    map_axes(map$pair, map$held) +
    ggplot2::labs(fill = shorten(describe_response(object), 20))
}

plot_perspective <- function(object, factors = NULL, hold = NULL, azimuth = 35, elevation = 25) {
  view <- c(check_number(azimuth, call = NULL), check_number(elevation, 0, 89, call = NULL))
  view <- view * pi / 180
  count <- 25
  map <- response_map(object, factors, hold, count)
  values <- cbind(map$x[, map$pair], map$value)
  ranges <- apply(values, 2, range)
  ranges[, 3] <- range(pretty(ranges[, 3] + c(-1e-9, 1e-9) * max(abs(map$value), 1e-290), 8))
  corner <- which(outer(seq_len(count) < count, seq_len(count) < count, "&"))
  corners <- as.vector(outer(c(0, 1, count + 1, count), corner, "+"))
  tiles <- project(in_unit_cube(values, ranges)[corners, ], view)
  # The farthest tiles are painted first.
  tiles$tile <- rep(rank(-colMeans(matrix(tiles$depth, 4)), ties.method = "first"), each = 4)
  tiles$value <- rep(colMeans(matrix(map$value[corners], 4)), each = 4)
  ggplot2::ggplot(tiles, ggplot2::aes(.data$x, .data$y)) +
    perspective_axes(ranges, c(map$pair, describe_response(object)), view) +
    ggplot2::geom_polygon(
      ggplot2::aes(group = .data$tile, fill = .data$value), color = "#FFFFFF55", linewidth = 0.15
    ) +
    ggplot2::scale_fill_viridis_c(shorten(describe_response(object), 20)) +
    ggplot2::scale_x_continuous(NULL, breaks = NULL, expand = ggplot2::expansion(0.12)) +
    ggplot2::scale_y_continuous(NULL, breaks = NULL) +
    ggplot2::coord_fixed(clip = "off") +
    ggplot2::labs(subtitle = map$held)
}

# From -1 to 1 along each axis.
in_unit_cube <- function(values, ranges) {
  t((t(values) - colMeans(ranges)) / (ranges[2, ] - ranges[1, ]) * 2)
}

# A parallel projection of points in that cube, seen from the angles in `view`.
project <- function(points, view) {
  depth <- points[, 1] * sin(view[1]) + points[, 2] * cos(view[1])
  new_table(list(
    x = points[, 1] * cos(view[1]) - points[, 2] * sin(view[1]),
    y = points[, 3] * cos(view[2]) + depth * sin(view[2]), depth = depth
  ))
}

# The factors run along the two near edges of the floor, and the response up its left corner.
perspective_axes <- function(ranges, names, view) {
  near <- -ifelse(c(sin(view[1]), cos(view[1])) < 0, -1, 1)
  left <- c(near[2], -near[1])
  anchors <- rbind(c(0, near[2], -1), c(near[1], 0, -1), c(left, 0))
  lapply(1:3, function(axis) {
    ticks <- pretty(ranges[, axis], 4)
    ticks <- ticks[ticks >= ranges[1, axis] & ticks <= ranges[2, axis]]
    # The foot of the upright axis is where a factor has its last label.
    ticks <- ticks[axis < 3 | ticks > ranges[1, axis]]
    at <- as.vector(in_unit_cube(matrix(ticks), ranges[, axis, drop = FALSE]))
    # Points at `along` on the axis, moved `out` from the floor's center.
    place <- function(along, out = 1) {
      points <- matrix(anchors[axis, ] * c(out, out, 1), length(along), 3, byrow = TRUE)
      points[, axis] <- along
      project(points, view)
    }
    outer <- c(1.22, 1.22, 1.13)[axis]
    title <- place(0, outer + c(0.4, 0.4, 0.17)[axis])
    list(
      ggplot2::geom_path(data = place(c(-1, 1)), color = guide_color),
      ggplot2::geom_point(data = place(at), color = guide_color, size = 0.6),
      ggplot2::geom_text(
        data = place(at, outer), label = format(ticks, digits = 12, trim = TRUE), size = 2.8,
        color = "gray30", check_overlap = TRUE
      ),
      ggplot2::geom_text(
        data = title, label = shorten(names[axis], 26), size = 3.5,
        # Along its axis, where it cannot run into the ticks.
        angle = atan(diff(place(0:1)$y) / diff(place(0:1)$x)) * 180 / pi
      )
    )
  })
}
