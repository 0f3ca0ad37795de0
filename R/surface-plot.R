#' @export
plot_types.cuvette_surface <- function(object) {
  numeric <- sum(!is_categorical(surface_factors(object)))
  maps <- if (numeric > 1) list(contour = plot_contour, surface = plot_perspective)
  effects <- if (nrow(object$terms) > 0) list(pareto = plot_pareto, half_normal = plot_half_normal)
  lines <- c(
    list(main_effects = plot_main_effects),
    if (any(rowSums(object$terms > 0) > 1)) list(interactions = plot_interactions)
  )
  runs <- c(
    list(predicted = plot_fitted),
    if (object$solution$rss > 0) list(residuals = plot_residual_panels)
  )
  types <- if (any(object$terms > 1)) c(maps, lines, effects) else c(effects, lines, maps)
  # The general plots would take categories and blocks for numbers, and the effects say it better.
  c(types, runs, list(importance = NULL, dependence = NULL, residuals = NULL, influence = NULL))
}

# ---- Effects ----

# list(table, limit, label, subtitle). A term with several columns gets the t of the same p-value.
standardized_effects <- function(fit, alpha) {
  alpha <- check_number(alpha, 0, 1, open = TRUE, call = NULL)
  solution <- fit$solution
  tested <- isTRUE(fit$error$sigma > 0)
  first <- match(seq_len(nrow(fit$terms)), solution$term)
  several <- tabulate(solution$term, nrow(fit$terms)) > 1
  size <- abs(solution$estimates) / if (tested) fit$error$sigma * unit_errors(solution) else 1
  size <- size[first]
  if (tested && any(several)) {
    p <- pmax(term_p_values(solution, fit$error)[several], 1e-300)
    size[several] <- stats::qt(p / 2, fit$error$df, lower.tail = FALSE)
  }
  sign <- ifelse(several, 3, 1 + (solution$estimates[first] < 0))
  table <- new_table(list(
    term = short_term_labels(fit), size = size,
    sign = factor(sign, 1:3, c("Positive", "Negative", "Several levels"))
  ))
  table <- table[order(-size), ]
  if (!tested) {
    return(list(table = table, label = paste("Coded coefficient for", fitted_scale(fit))))
  }
  list(
    table = table, limit = t_quantile(fit, 1 - alpha),
    label = paste("Standardized effect (t) on", fitted_scale(fit)),
    subtitle = paste0("Dashed: significant at ", 100 * alpha, "% by ", describe_error(fit))
  )
}

# Each name is shortened by itself, so that an interaction still shows all its factors.
short_term_labels <- function(fit) {
  factors <- surface_factors(fit)
  width <- max(16, 44 %/% max(rowSums(fit$terms > 0)))
  term_labels(fit$terms, stats::setNames(factors, make.unique(shorten(names(factors), width))))
}

effect_layers <- function(effects, aesthetics) {
  colors <- group_colors(levels(effects$table$sign))[levels(droplevels(effects$table$sign))]
  list(
    if (!is.null(effects$limit)) geom_guide(ggplot2::geom_vline, xintercept = effects$limit),
    ggplot2::scale_color_manual(name = NULL, values = colors, aesthetics = aesthetics),
    ggplot2::labs(x = effects$label, subtitle = effects$subtitle)
  )
}

plot_pareto <- function(object, alpha = 0.05) {
  effects <- standardized_effects(object, alpha)
  table <- utils::head(effects$table, 25)
  table$term <- in_given_order(table$term)
  title <- if (nrow(table) < nrow(effects$table)) paste("The 25 largest of", nrow(effects$table))
  ggplot2::ggplot(table, ggplot2::aes(.data$size, .data$term, fill = .data$sign)) +
    ggplot2::geom_col(width = 0.7) +
    effect_layers(effects, "fill") +
    ggplot2::scale_y_discrete(title, limits = rev, labels = function(terms) shorten(terms, 55))
}

plot_half_normal <- function(object, alpha = 0.05) {
  effects <- standardized_effects(object, alpha)
  table <- effects$table
  table$score <- stats::qnorm((1 + rev(plotting_positions(nrow(table)))) / 2)
  named <- utils::head(table[table$size > (effects$limit %||% 0), ], 12)
  ggplot2::ggplot(table, ggplot2::aes(.data$size, .data$score)) +
    (if (!is.null(effects$limit)) ggplot2::geom_abline(color = "gray70")) +
    ggplot2::geom_point(ggplot2::aes(color = .data$sign), size = 2) +
    geom_labels(ggplot2::aes(label = shorten(.data$term, 55)), named) +
    effect_layers(effects, "color") +
    ggplot2::expand_limits(x = 0, y = 0) +
    ggplot2::labs(y = "Half-normal score")
}

plotting_positions <- function(n) {
  (seq_len(n) - 0.5) / n
}

# ---- The response along factors ----

# The factors that the model uses most, in their own order.
leading_factors <- function(fit, chosen, available, least, most) {
  weight <- colSums((fit$solution$powers > 0) * fit$solution$estimates^2)
  weight <- weight[match(available, colnames(fit$terms))]
  if (length(available) > most) {
    chosen <- chosen %||% available[sort(order(-weight)[seq_len(most)])]
  }
  choose_factors(chosen, available, least, most)
}

# A vector of settings: `hold`, and `start` for the rest. The level number 0 averages categories.
base_settings <- function(factors, hold, start = factor_scales(factors)$center) {
  held <- held_settings(hold, factors, NULL)
  replace(start, names(held), held)
}

# `base` at every combination of `values`, a list with settings for each of the factors `varied`.
settings_grid <- function(base, varied, values) {
  grid <- as.matrix(expand.grid(values, KEEP.OUT.ATTRS = FALSE))
  x <- matrix(base, nrow(grid), length(base), byrow = TRUE, dimnames = list(NULL, names(base)))
  x[, varied] <- grid
  x
}

# `count` settings between two `ends`, or all categories.
settings_along <- function(factor, ends, count) {
  if (is.character(factor$levels)) {
    return(seq_along(factor$levels))
  }
  seq(ends[1], ends[2], length.out = count)
}

describe_held <- function(base, factors, varied = NULL, lead = "Held:") {
  held <- setdiff(names(factors), varied)
  if (length(held) > 0) {
    text <- describe_settings(base[held], stats::setNames(factors[held], shorten(held)))
    paste(strwrap(paste(lead, toString(text, width = 160)), 65), collapse = "\n")
  }
}

# Columns for a line through the settings `x`, which vary in the factor `name`.
along_factor <- function(x, name, factors, value) {
  z <- code_settings(x[, name, drop = FALSE], factors[name])
  new_table(list(
    across = factor(rep(name, nrow(x)), names(factors)),
    x = axis_position(as.vector(z), name, factors), value = value,
    point = rep(is.character(factors[[name]]$levels), nrow(x))
  ))
}

# Lines, with points at categories.
geom_along <- function(...) {
  list(
    ggplot2::geom_line(...),
    ggplot2::geom_point(data = function(table) table[table$point, ], ...)
  )
}

fitted_label <- function(fit) {
  paste("Fitted", shorten(describe_response(fit), 40))
}

plot_main_effects <- function(object, factors = NULL, hold = NULL) {
  all <- surface_factors(object)
  base <- base_settings(all, hold)
  ends <- studied_ends(object)
  chosen <- leading_factors(object, factors, names(all), 1, 12)
  table <- do.call(rbind, lapply(chosen, function(name) {
    x <- settings_grid(base, name, list(settings_along(all[[name]], ends[, name], 41)))
    along_factor(x, name, all, responses_at(object, x, all))
  }))
  ggplot2::ggplot(table, ggplot2::aes(.data$x, .data$value)) +
    geom_guide(ggplot2::geom_hline, yintercept = responses_at(object, t(base), all)) +
    geom_along(color = main_color) +
    facet_along(length(chosen)) +
    note_shown(length(chosen), length(all)) +
    scale_factors("x", all) +
    ggplot2::labs(y = fitted_label(object), subtitle = describe_held(base, all[names(hold)]))
}

facet_along <- function(panels) {
  list(
    ggplot2::facet_wrap("across",
      nrow = ceiling(panels / 5), scales = "free_x", strip.position = "bottom",
      labeller = label_strips(if (panels > 3) 14 else 24)
    ),
    theme_factor_strips()
  )
}

plot_interactions <- function(object, factors = NULL, hold = NULL) {
  all <- surface_factors(object)
  crossed <- colSums(object$terms[rowSums(object$terms > 0) > 1, , drop = FALSE]) > 0
  chosen <- leading_factors(object, factors, names(all)[crossed | !is.null(factors)], 2, 4)
  base <- base_settings(all, hold)
  ends <- studied_ends(object)
  table <- do.call(rbind, utils::combn(chosen, 2, simplify = FALSE, function(pair) {
    second <- all[[pair[2]]]
    x <- settings_grid(base, pair, list(
      settings_along(all[[pair[1]]], ends[, pair[1]], 21),
      settings_along(second, range(second$levels), 2)
    ))
    lines <- along_factor(x, pair[1], all, responses_at(object, x, all))
    lines$down <- factor(pair[2], names(all))
    lines$line <- paste(shorten(pair[2]), "=", format_setting(x[, pair[2]], second))
    lines
  }))
  table$line <- in_given_order(table$line)
  ggplot2::ggplot(table, ggplot2::aes(.data$x, .data$value, color = .data$line)) +
    geom_along() +
    facet_factors(scales = "free_x", switch = "x") +
    # The legend names the factor of each row.
    ggplot2::theme(strip.text.y = ggplot2::element_blank()) +
    scale_factors("x", all) +
    scale_groups(table$line) +
    ggplot2::labs(
      color = NULL,
      y = fitted_label(object), subtitle = describe_held(base, all, setdiff(chosen, names(hold)))
    )
}

# ---- Residuals ----

plot_residual_panels <- function(object) {
  fitted <- engine_predict(object, training_data(object, NULL)$x)
  residuals <- fitted_response(object) - fitted
  titles <- c("Normal score", "Fitted value", "Number of runs", "Run order")
  panel <- function(i, x, y) data.frame(panel = factor(titles[i], titles), x = x, y = y)
  scores <- stats::qnorm(plotting_positions(length(residuals)))
  in_order <- panel(4, object$data$run, residuals)
  points <- rbind(panel(1, scores, sort(residuals)), panel(2, fitted, residuals), in_order)
  breaks <- pretty(residuals, grDevices::nclass.Sturges(residuals))
  counts <- tabulate(findInterval(residuals, breaks, all.inside = TRUE), length(breaks) - 1)
  bars <- cbind(panel(3, counts, breaks[-1]), from = breaks[-length(breaks)])
  normal <- panel(1, range(scores), range(scores) * stats::sd(residuals))
  ggplot2::ggplot(points, ggplot2::aes(.data$x, .data$y)) +
    ggplot2::geom_rect(
      ggplot2::aes(xmin = 0, xmax = .data$x, ymin = .data$from, ymax = .data$y), bars,
      fill = main_color, color = "white", alpha = 0.8
    ) +
    geom_guide(ggplot2::geom_line, data = normal) +
    geom_guide(ggplot2::geom_hline, ggplot2::aes(yintercept = .data$y), panel(c(2, 4), 0, 0)) +
    (if (length(fitted) <= 200) ggplot2::geom_line(data = in_order, color = "gray75")) +
    geom_samples(length(fitted)) +
    ggplot2::facet_wrap("panel", scales = "free_x", strip.position = "bottom") +
    theme_factor_strips() +
    ggplot2::labs(x = NULL, y = paste("Residual of", shorten(fitted_scale(object), 40)))
}
