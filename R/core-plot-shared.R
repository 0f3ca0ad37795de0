# Plots that several kinds of model draw.

# For any model with a response.
plot_fitted <- function(object) {
  data <- training_data(object, NULL)
  predicted <- predict_matrix(object, data$x)
  table <- prediction_table(data$y, predicted)
  plot_predictions(table, object$blueprint$responses) +
    ggplot2::labs(subtitle = "Training samples")
}

# `table` has observed and predicted, and may have model and response, which become panels.
plot_predictions <- function(table, responses = NULL) {
  panels <- intersect(c("response", "model"), names(table))
  table$panel <- in_given_order(do.call(paste, c(table[panels], list(character(nrow(table))))))
  if (is.factor(table$observed)) {
    return(plot_confusion(table))
  }
  name <- if (length(responses) == 1) shorten(responses, 50)
  ggplot2::ggplot(table, ggplot2::aes(.data$observed, .data$predicted)) +
    geom_guide(ggplot2::geom_abline) +
    geom_samples(nrow(table)) +
    facet_if_several(table$panel, "panel", scales = if (is.null(name)) "free" else "fixed") +
    ggplot2::labs(x = paste("Measured", name), y = paste("Predicted", name))
}

plot_confusion <- function(table) {
  counts <- as.data.frame(table(table[c("observed", "predicted", "panel")]))
  counts <- counts[counts$Freq > 0, ]
  many <- nlevels(table$observed) > 12
  labels <- function(classes) shorten(classes, if (many) 18 else 28)
  ggplot2::ggplot(counts, ggplot2::aes(.data$observed, .data$predicted)) +
    ggplot2::geom_tile(ggplot2::aes(fill = .data$Freq), show.legend = FALSE) +
    ggplot2::geom_text(ggplot2::aes(label = .data$Freq), size = if (many) 2 else 3.5) +
    ggplot2::scale_fill_gradient(low = "#E3F1FA", high = palette_colors[6]) +
    ggplot2::scale_x_discrete(
      drop = FALSE, labels = labels, guide = ggplot2::guide_axis(angle = if (many) 90 else 30)
    ) +
    ggplot2::scale_y_discrete(drop = FALSE, labels = labels) +
    (if (many) ggplot2::theme(axis.text = ggplot2::element_text(size = 6))) +
    facet_if_several(counts$panel, "panel") +
    ggplot2::labs(x = "True class", y = "Predicted class")
}

# For a model whose `validation` has an error and its `se` for each `ncomp`.
plot_ncomp_curve <- function(object) {
  curve <- object$validation
  curve$loss <- curve[["error_rate"]] %||% curve$rmse
  label <- if (has_classes(object)) "error rate" else paste("RMSE of", describe_response(object))
  ggplot2::ggplot(curve, ggplot2::aes(.data$ncomp, .data$loss)) +
    geom_guide(ggplot2::geom_vline, xintercept = object$ncomp) +
    ggplot2::geom_linerange(
      ggplot2::aes(ymin = .data$loss - .data$se, ymax = .data$loss + .data$se),
      color = "gray70"
    ) +
    geom_by_count(nrow(curve)) +
    ggplot2::labs(
      x = "Components", y = paste("Cross-validated", label),
      subtitle = "Dashed: the number in use. Bars: one standard error."
    )
}

# A matrix with a row for each variable and a column for each panel: lines along the axis for
# spectra, bars otherwise. More panels than fit a page become one heat map.
plot_by_variable <- function(values, label, guide = 0) {
  if (ncol(values) > 8) {
    return(plot_heat_map(t(values), label, max(abs(values))))
  }
  names <- rownames(values)
  table <- new_table(list(
    variable = rep(in_given_order(names), ncol(values)),
    panel = rep(in_given_order(colnames(values) %||% label), each = nrow(values)),
    value = as.vector(values)
  ))
  if (nrow(values) <= 40) {
    return(plot_bars(table, label, guide))
  }
  axis <- parse_axis(names)
  table$position <- axis$values %||% seq_along(names)
  ggplot2::ggplot(table, ggplot2::aes(.data$position, .data$value)) +
    geom_guide(ggplot2::geom_hline, yintercept = guide) +
    ggplot2::geom_line(color = main_color) +
    scale_x_axis(axis) +
    facet_if_several(table$panel, "panel", scales = "free_y") +
    ggplot2::labs(y = label)
}

plot_bars <- function(table, label, guide) {
  panels <- length(unique(table$panel))
  unless_overlapping <- ggplot2::guide_axis(check.overlap = TRUE)
  ggplot2::ggplot(table, ggplot2::aes(.data$value, .data$variable)) +
    ggplot2::geom_col(fill = main_color, width = 0.7) +
    geom_guide(ggplot2::geom_vline, xintercept = guide) +
    ggplot2::scale_y_discrete(limits = rev, labels = shorten) +
    ggplot2::scale_x_continuous(n.breaks = if (panels > 2) 3, guide = unless_overlapping) +
    facet_if_several(table$panel, "panel", scales = "free_x", nrow = ceiling(panels / 4)) +
    ggplot2::theme(panel.spacing.x = ggplot2::unit(1.2, "lines")) +
    ggplot2::labs(x = label, y = NULL)
}

# `axis` is from parse_axis(). Wavenumbers fall from left to right, as spectroscopists draw them.
scale_x_axis <- function(axis) {
  # Column names lose all but the letters of a unit.
  labels <- c(
    "1/cm" = "Wavenumber (1/cm)", cm = "Wavenumber (1/cm)", wn = "Wavenumber (1/cm)",
    wavenumber = "Wavenumber (1/cm)", nm = "Wavelength (nm)", um = "Wavelength (\u00b5m)"
  )
  label <- unname(labels[intersect(c(axis$unit, axis$prefix), names(labels))[1]])
  unit <- setdiff(axis$unit, "")
  if (is.null(axis) || identical(axis$values, as.double(seq_along(axis$values)))) {
    return(ggplot2::scale_x_continuous("Variable"))
  }
  # Wavelengths in nm end below 3,500, and infrared wavenumbers above.
  infrared <- length(unit) == 0 && max(axis$values) >= 3500 && max(axis$values) <= 15000
  falling <- if (is.na(label)) infrared else label == labels[["cm"]]
  if (is.na(label)) {
    label <- paste0("Position on the axis", sprintf(" (%s)", shorten(unit)))
  }
  if (falling) ggplot2::scale_x_reverse(label) else ggplot2::scale_x_continuous(label)
}

# Q against T2, for a model whose augment() gives both.
plot_influence <- function(object, newdata = NULL, level = 0.99) {
  table <- augment(object, newdata, level = level)
  limits <- c(.t2 = table$.t2_limit[1], .q = table$.q_limit[1])
  ggplot2::ggplot(table, ggplot2::aes(.data$.t2, .data$.q)) +
    geom_guide(ggplot2::geom_vline, xintercept = limits[[".t2"]], na.rm = TRUE) +
    geom_guide(ggplot2::geom_hline, yintercept = limits[[".q"]], na.rm = TRUE) +
    geom_samples(nrow(table)) +
    geom_labels(ggplot2::aes(label = shorten(.data$sample)), beyond_limits(table)) +
    ggplot2::labs(
      x = "Hotelling's T2 (distance within the model)", y = "Q (distance from the model)",
      subtitle = paste0("Dashed: ", 100 * level, "% limits")
    )
}
