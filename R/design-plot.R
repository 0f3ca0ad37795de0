#' @export
plot_types.cuvette_design <- function(object) {
  list(
    points = if (sum(!is_dummy(design_factors(object))) > 1) plot_design_points,
    runs = plot_design_runs
  )
}

plot_design_points <- function(object, factors = NULL) {
  all <- design_factors(object)
  real <- names(all)[!is_dummy(all)]
  all <- all[choose_factors(factors, real, 2, 6)]
  z <- code_settings(as_settings(object, all, "object"), all)
  table <- do.call(rbind, utils::combn(names(all), 2, simplify = FALSE, function(pair) {
    copies <- tabulate(first_copies(z[, pair, drop = FALSE]), nrow(z))
    data.frame(
      across = factor(pair[1], names(all)), down = factor(pair[2], names(all)),
      x = axis_position(z[, pair[1]], pair[1], all), y = axis_position(z[, pair[2]], pair[2], all),
      runs = copies
    )[copies > 0, ]
  }))
  small <- length(all) > 4
  ggplot2::ggplot(table, ggplot2::aes(.data$x, .data$y)) +
    ggplot2::geom_point(color = main_color, size = if (small) 3.2 else 5) +
    ggplot2::geom_text(ggplot2::aes(label = .data$runs), color = "white", size = 3 - small) +
    facet_factors() +
    scale_factors("x", all) +
    scale_factors("y", all) +
    note_shown(length(all), length(real)) +
    ggplot2::labs(subtitle = "Runs at each point")
}

plot_design_runs <- function(object) {
  factors <- design_factors(object)
  z <- coded(object)
  many <- is_categorical(factors) & level_counts(factors) > 2
  z[, many] <- sweep(z[, many, drop = FALSE] - 1, 2, (level_counts(factors)[many] - 1) / 2, "/") - 1
  table <- new_table(list(
    run = rep(object[["run"]] %||% seq_len(nrow(z)), ncol(z)),
    factor = rep(in_given_order(colnames(z)), each = nrow(z)), level = as.vector(z)
  ))
  ggplot2::ggplot(table, ggplot2::aes(.data$run, .data$factor, fill = .data$level)) +
    ggplot2::geom_tile(color = if (nrow(z) <= 100) "white" else NA, width = 1) +
    ggplot2::scale_fill_gradient2(low = main_color, mid = "gray92", high = accent_color) +
    scale_x_counts() +
    ggplot2::scale_y_discrete(NULL, limits = rev, labels = shorten) +
    ggplot2::labs(x = "Run", fill = "Coded level")
}

#' @export
plot_types.cuvette_aliases <- function(object) {
  list(correlations = plot_alias_correlations)
}

plot_alias_correlations <- function(object, factors = NULL) {
  z <- object$runs[, choose_factors(factors, colnames(object$runs), 1, 15), drop = FALSE]
  columns <- short_effects(z)
  labels <- in_given_order(make.unique(colnames(columns)))
  table <- new_table(list(
    x = rep(labels, length(labels)), y = rep(labels, each = length(labels)),
    overlap = abs(as.vector(multiply(columns, columns, "a'b"))) / nrow(z)
  ))
  guide <- function(angle) ggplot2::guide_axis(angle = angle, check.overlap = TRUE)
  ggplot2::ggplot(table, ggplot2::aes(.data$x, .data$y, fill = .data$overlap)) +
    ggplot2::geom_raster() +
    note_shown(ncol(z), ncol(object$runs)) +
    ggplot2::scale_fill_gradient(low = "white", high = main_color, limits = 0:1) +
    ggplot2::labs(fill = "Absolute\ncorrelation") +
    ggplot2::scale_x_discrete(NULL, labels = shorten, guide = guide(90)) +
    ggplot2::scale_y_discrete(NULL, labels = shorten, limits = rev, guide = guide(0))
}
