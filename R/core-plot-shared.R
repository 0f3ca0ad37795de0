# Plots that several kinds of model draw.

# For any model with a response.
plot_fitted <- function(object, newdata = NULL) {
  table <- predicted_sets(object, newdata)
  plot_predictions(table, object$outcome$names) +
    ggplot2::labs(subtitle = if (all(table$model == table$model[1])) table$model[1])
}

# The prediction_table() of the training, held-out and new samples, with the set as the `model`.
predicted_sets <- function(object, newdata) {
  sets <- if (has_data(object) || is.null(newdata)) {
    data <- training_data(object, NULL)
    held <- object[["held_out"]]
    list(
      "Training samples" = prediction_table(data$y, predict_values(object, data)),
      "Cross-validated" = if (!is.null(held$values)) {
        prediction_table(take_rows(data$y, held$rows), held$values)
      }
    )
  }
  if (!is.null(newdata)) {
    observed <- observed_response(object, newdata) %||%
      abort_input("{.arg newdata} does not hold the response.", "missing", NULL)
    predicted <- predict_values(object, new_rows(object, newdata, NULL))
    sets[["New samples"]] <- stats::na.omit(prediction_table(observed, predicted))
  }
  stack_sets(drop_null(sets))
}

# `table` has observed and predicted, and may have model and response, which become panels.
plot_predictions <- function(table, responses = NULL) {
  panels <- intersect(c("response", "model"), names(table))
  labels <- if (length(panels) > 0) do.call(paste, c(table[panels], sep = ": "))
  table$panel <- in_given_order(labels %||% character(nrow(table)))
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

# The error of each candidate in a model's `validation`, and the title of its axis.
tuning_loss <- function(table) {
  table[["error_rate"]] %||% table$rmse
}

tuning_label <- function(model) {
  measure <- if (has_classes(model)) "error rate" else paste("RMSE of", fitted_scale(model))
  paste("Cross-validated", measure)
}

# For a model whose `validation` has an error and its `se` for each value of one setting.
plot_tuning_curve <- function(object) {
  curve <- object$validation
  setting <- names(curve)[1]
  curve$value <- curve[[1]]
  curve$loss <- tuning_loss(curve)
  spread <- is.numeric(curve$value) && all(curve$value > 0) && stats::sd(log(curve$value)) > 2
  ggplot2::ggplot(curve, ggplot2::aes(.data$value, .data$loss, group = 1)) +
    geom_guide(ggplot2::geom_vline, xintercept = chosen_settings(object)[[setting]]) +
    ggplot2::geom_linerange(
      ggplot2::aes(ymin = .data$loss - .data$se, ymax = .data$loss + .data$se),
      color = "gray70", na.rm = TRUE
    ) +
    geom_by_count(nrow(curve))[1:2] +
    (if (setting == "ncomp") scale_x_counts() else if (spread) ggplot2::scale_x_log10()) +
    ggplot2::labs(
      x = if (setting == "ncomp") "Components" else setting, y = tuning_label(object),
      subtitle = "Dashed: the value in use. Bars: one standard error."
    )
}

# A matrix with a row for each variable and a column for each panel: lines along the `axis` of
# `along` for spectra, bars otherwise. More panels than fit a page become one heat map.
plot_by_variable <- function(values, label, guide = 0, along = NULL) {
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
  axis <- along[["axis"]] %||% seq_along(names)
  beside <- is.na(axis)
  known <- axis[!beside]
  past <- max(known) + 0.04 * diff(range(known)) * seq_len(sum(beside))
  table$position <- replace(axis, beside, past)
  table$piece <- axis_piece(table$position, known)
  ggplot2::ggplot(table[!beside, ], ggplot2::aes(.data$position, .data$value)) +
    geom_guide(ggplot2::geom_hline, yintercept = guide) +
    ggplot2::geom_line(ggplot2::aes(group = .data$piece), color = main_color) +
    (if (any(beside)) layer_beside_axis(table[beside, ])) +
    scale_x_axis(known, along[["units"]]) +
    facet_if_several(table$panel, "panel", scales = "free_y") +
    ggplot2::labs(y = label)
}

# Predictors that are no part of the spectrum stand past its end, by name.
layer_beside_axis <- function(table) {
  list(
    ggplot2::geom_point(data = table, color = accent_color),
    geom_labels(ggplot2::aes(label = shorten(.data$variable, 16)), table)
  )
}

# Which stretch of the axis each position is in, so that no line crosses a region that was cut out.
axis_piece <- function(positions, axis) {
  axis <- sort(unique(axis))
  gaps <- axis_gaps(axis)
  findInterval(positions, (axis[gaps] + axis[gaps + 1]) / 2)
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

# Wavenumbers fall from left to right, as spectroscopists draw them.
scale_x_axis <- function(axis, units) {
  if (is.null(axis) || all(axis == seq_along(axis))) {
    return(ggplot2::scale_x_continuous("Variable"))
  }
  labels <- c("1/cm" = "Wavenumber (1/cm)", nm = "Wavelength (nm)", um = "Wavelength (\u00b5m)")
  unit <- utils::head(units[["x"]], 1)
  plain <- paste0("Position on the axis", sprintf(" (%s)", shorten(unit)))
  label <- c(labels[names(labels) %in% unit], plain)
  # Wavelengths in nm end below 3,500, and infrared wavenumbers above.
  falling <- if (is.null(unit)) max(axis) >= 3500 && max(axis) <= 15000 else unit == "1/cm"
  (if (falling) ggplot2::scale_x_reverse else ggplot2::scale_x_continuous)(label[[1]])
}
