#' @export
plot_types.cuvette_optimum <- function(object) {
  mapped <- sum(!is_categorical(object$factors)) > 1 && has_limits(object$goals[[1]])
  c(list(profile = plot_optimum_profile), if (mapped) list(overlay = plot_overlay))
}

# Both what was studied and what was searched.
plotted_ends <- function(optimum) {
  apply(do.call(rbind, optimum$box), 2, range)
}

# A named list with a vector for each response.
optimum_responses <- function(optimum, x) {
  lapply(optimum$fits, responses_at, x, optimum$factors)
}

plot_optimum_profile <- function(object, factors = NULL) {
  all <- object$factors
  chosen <- choose_factors(factors, names(all), 1, 8)
  rows <- make.unique(c(response_labels(object$fits), "Desirability"))
  profile <- function(x, name) {
    values <- optimum_responses(object, x)
    if (has_limits(object$goals[[1]])) {
      own <- Map(desirability_cpp, values, object$shapes)
      values <- c(values, list(overall_desirability(own, object$goals)))
    }
    do.call(rbind, Map(function(value, row) {
      cbind(along_factor(x, name, all, value), down = factor(row, rows))
    }, unname(values), rows[seq_along(values)]))
  }
  ends <- plotted_ends(object)
  lines <- do.call(rbind, lapply(chosen, function(name) {
    along <- sort(union(settings_along(all[[name]], ends[, name], 61), object$position[[name]]))
    profile(settings_grid(object$position, name, list(along)), name)
  }))
  best <- do.call(rbind, lapply(chosen, function(name) profile(t(object$position), name)))
  ggplot2::ggplot(lines, ggplot2::aes(.data$x, .data$value)) +
    geom_guide(ggplot2::geom_vline, ggplot2::aes(xintercept = .data$x), best) +
    geom_along(color = main_color) +
    ggplot2::geom_point(data = best, color = accent_color, size = 2) +
    facet_factors() +
    note_shown(length(chosen), length(all)) +
    scale_factors("x", all) +
    ggplot2::scale_y_continuous(n.breaks = 4, guide = ggplot2::guide_axis(check.overlap = TRUE)) +
    ggplot2::labs(y = NULL, subtitle = describe_held(object$position, all, lead = "Best:"))
}

plot_overlay <- function(object, factors = NULL, hold = NULL) {
  all <- object$factors
  pair <- choose_factors(factors, mappable_factors(all, factors, hold), 2, 2)
  base <- base_settings(all, hold, object$position)
  x <- map_grid(base, plotted_ends(object)[, pair], 151)
  values <- optimum_responses(object, x)
  names(values) <- response_labels(object$fits)
  grid <- new_table(list(x = x[, pair[1]], y = x[, pair[2]]))
  acceptable <- do.call(pmin, unname(Map(desirability_cpp, values, object$shapes))) > 0
  grid$fill <- ifelse(acceptable, "#D9F0E3", "white")
  lines <- do.call(rbind, Map(goal_contours, values, object$shapes, names(values), list(grid)))
  best <- new_table(list(x = object$position[[pair[1]]], y = object$position[[pair[2]]]))
  ggplot2::ggplot(grid, ggplot2::aes(.data$x, .data$y)) +
    ggplot2::geom_raster(fill = grid$fill) +
    contour_layers(lines, names(values)) +
    ggplot2::geom_point(data = best, shape = 4, size = 3, stroke = 1.2) +
    map_axes(pair, describe_held(base, all, pair)) +
    ggplot2::labs(caption = "Shaded: every response is acceptable. Cross: the optimum.")
}

# The paths on which a response is at a limit or at its ideal; NULL if there are none.
goal_contours <- function(value, shape, response, grid) {
  levels <- shape[1:3][shape[1:3] > min(value) & shape[1:3] < max(value)]
  paths <- if (length(levels) > 0) {
    across <- unique(grid$x)
    grDevices::contourLines(across, unique(grid$y), matrix(value, length(across)), levels = levels)
  }
  do.call(rbind, Map(function(path, i) {
    data.frame(
      x = path$x, y = path$y, response = response, path = paste(response, i), level = path$level,
      kind = if (path$level == shape[2]) "Ideal" else "Limit",
      named = seq_along(path$x) == ceiling(length(path$x) / 4)
    )
  }, paths, seq_along(paths)))
}

contour_layers <- function(lines, responses) {
  if (!is.null(lines)) {
    lines$response <- factor(lines$response, responses)
    list(
      ggplot2::geom_path(
        ggplot2::aes(group = .data$path, color = .data$response, linetype = .data$kind), lines
      ),
      geom_labels(
        ggplot2::aes(label = format_number(.data$level), color = .data$response),
        lines[lines$named, ]
      ),
      scale_groups(lines$response),
      ggplot2::scale_linetype_manual(name = NULL, values = c(Limit = "solid", Ideal = "dashed")),
      ggplot2::labs(color = NULL)
    )
  }
}
