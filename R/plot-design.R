#' @export
plot_types.cuvette_design <- function(object) {
  Filter(Negate(is.null), list(
    points = if (sum(!is_dummy(design_factors(object))) > 1) plot_design_points,
    runs = plot_design_runs
  ))
}

# Up to `most` of the factors, by default the first; at least `least`.
choose_factors <- function(chosen, available, least, most) {
  check_known_factors(chosen, available, "factors", NULL)
  chosen <- unique(chosen %||% utils::head(available, most))
  if (length(chosen) < least || length(chosen) > most) {
    counts <- paste(unique(c(least, most)), collapse = " to ")
    abort_argument(chosen, paste("the names of", counts, "factors"), "factors", NULL)
  }
  chosen
}

# Panels by the columns `across` and `down` of a plot's data, named where axis titles would be.
facet_factors <- function(scales = "free", switch = "both") {
  list(
    ggplot2::facet_grid(
      down ~ across,
      scales = scales, switch = switch,
      labeller = label_strips(14)
    ),
    theme_factor_strips()
  )
}

# Names on up to three lines of about `width` characters.
label_strips <- function(width) {
  ggplot2::as_labeller(function(labels) {
    vapply(strwrap(shorten(labels, 2.5 * width), width, simplify = FALSE), function(lines) {
      paste(shorten(lines, width + 4), collapse = "\n")
    }, "")
  })
}

theme_factor_strips <- function() {
  ggplot2::theme(
    strip.placement = "outside", panel.spacing = ggplot2::unit(0.7, "lines"),
    strip.text.y.left = ggplot2::element_text(angle = 0)
  )
}

# So that a plot of some factors is not taken for all.
note_shown <- function(shown, total) {
  if (shown < total) {
    ggplot2::labs(caption = paste(shown, "of", total, "factors; choose others with `factors`."))
  }
}

# Panels share one kind of scale, so each factor gets a stretch of the axis to itself, 10,000 coded
# units from the next. scale_factors() labels those stretches in natural units or with categories.
axis_position <- function(z, name, factors) {
  z + 1e4 * match(name, names(factors))
}

scale_factors <- function(axis, factors) {
  scales <- factor_scales(factors)
  which_factor <- function(at) round(mean(at, na.rm = TRUE) / 1e4)
  breaks <- function(limits) {
    j <- which_factor(limits)
    if (is.character(factors[[j]]$levels)) {
      return(1e4 * j + seq_along(factors[[j]]$levels))
    }
    1e4 * j + -1:1
  }
  labels <- function(at) {
    j <- which_factor(at)
    if (is.na(j)) {
      return(as.character(at))
    }
    text <- format_setting(scales$center[[j]] + scales$half[[j]] * (at - 1e4 * j), factors[[j]])
    if (is.character(factors[[j]]$levels)) shorten(text, 18) else text
  }
  levels <- unlist(lapply(factors, function(factor) {
    if (is.character(factor$levels)) factor$levels else format_setting(factor$levels, factor)
  }))
  slanted <- axis == "x" && any(nchar(levels) > 5)
  scale <- if (axis == "x") ggplot2::scale_x_continuous else ggplot2::scale_y_continuous
  guide <- ggplot2::guide_axis(check.overlap = !slanted, angle = if (slanted) 40)
  scale(NULL, breaks = breaks, labels = labels, expand = ggplot2::expansion(0.15), guide = guide)
}

plot_design_points <- function(object, factors = NULL) {
  all <- design_factors(object)
  real <- names(all)[!is_dummy(all)]
  all <- all[choose_factors(factors, real, 2, 6)]
  z <- code_settings(as_settings(object, all, "object"), all)
  table <- do.call(rbind, utils::combn(names(all), 2, simplify = FALSE, function(pair) {
    copies <- tabulate(first_copies_cpp(z[, pair, drop = FALSE], z[, 0, drop = FALSE]), nrow(z))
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
    ggplot2::scale_fill_gradient2(low = main_color, mid = "grey92", high = accent_color) +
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
