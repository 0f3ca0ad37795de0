# A value for each variable: a line along the axis of a spectrum, and named bars for the rest.

# Up to this many variables, each has room for its name.
most_bars <- 30

# `values` has a row for each variable and a column for each panel. `along` is the model whose
# variables they are. Without it, rows that all fit keep their order. More panels than fit a page
# become one heat map.
plot_by_variable <- function(values, label, guide = 0, along = NULL) {
  axis <- line_axis(values, along)
  count <- nrow(values)
  rows <- if (is.null(axis)) largest_rows(values) else seq_len(count)
  values <- values[rows, , drop = FALSE]
  plot <- if (ncol(values) > 8) {
    title <- if (!is.null(axis)) scale_x_axis(axis[!is.na(axis)], along[["units"]])$name
    plot_heat_map(t(values), label, max(abs(values)), title)
  } else if (!is.null(axis)) {
    plot_lines(variable_table(values, label), label, guide, axis, along[["units"]])
  } else {
    table <- variable_table(values, label)
    if (length(rows) < count || !is.null(along) && !is_spectrum(along)) {
      table$variable <- factor(table$variable, unique(rownames(values)[bar_order(values)]))
    }
    plot_bars(table, label, guide)
  }
  plot + if (length(rows) < count) {
    ggplot2::labs(caption = paste("The", length(rows), "largest of", counted(count, "variable")))
  }
}

variable_table <- function(values, label) {
  new_table(list(
    variable = rep(in_given_order(rownames(values)), ncol(values)),
    panel = rep(in_given_order(colnames(values) %||% label), each = nrow(values)),
    value = as.vector(values)
  ))
}

# The position of each row, NA for one beside the axis; or NULL if neighboring rows have nothing to
# do with each other, so that a line through them would be a zigzag.
line_axis <- function(values, along) {
  if (nrow(values) <= most_bars) {
    return(NULL)
  }
  own <- if (is.null(along[["axis"]])) column_axis(rownames(values)) else along
  axis <- own[["axis"]]
  if (is.null(axis) || identical(own[["units"]][["x"]], "component")) {
    return(NULL)
  }
  on <- !is.na(axis)
  shown <- list(x = t(values[on, , drop = FALSE]), axis = axis[on], units = own[["units"]])
  # The coefficients of smooth spectra may be rough, and a selection of their points uneven.
  measured <- along[["data"]]
  if (looks_like_spectra(shown) || is.matrix(measured[["x"]]) && looks_like_spectra(measured)) axis
}

# The panels take turns to name their largest, so that each has its own among the rows.
largest_rows <- function(values) {
  two_rows <- ncol(values) %in% 5:8
  if (nrow(values) <= if (two_rows) most_bars / 2 else most_bars) {
    return(seq_len(nrow(values)))
  }
  ranked <- apply(-abs(values), 2, order)
  sort(utils::head(unique(as.vector(t(ranked))), if (two_rows) 12 else 20))
}

# By the first panel. Shares of a total, such as contributions, go by the largest in any panel.
bar_order <- function(values) {
  shares <- all(values >= 0, na.rm = TRUE)
  size <- if (shares && ncol(values) > 1) apply(proportions(values + 1e-300, 2), 1, max)
  order(-(size %||% values[, 1]))
}

plot_lines <- function(table, label, guide, axis, units) {
  beside <- is.na(axis)
  known <- axis[!beside]
  past <- max(known) + 0.04 * diff(range(known)) * seq_len(sum(beside))
  table$position <- replace(axis, beside, past)
  table$piece <- axis_piece(table$position, known)
  line <- table[!beside, ]
  pieces <- axis_piece(known, known)
  alone <- !line$piece %in% pieces[duplicated(pieces)]
  ggplot2::ggplot(line, ggplot2::aes(.data$position, .data$value)) +
    geom_guide(ggplot2::geom_hline, yintercept = guide) +
    ggplot2::geom_line(ggplot2::aes(group = .data$piece), line[!alone, ], color = main_color) +
    (if (any(alone)) ggplot2::geom_point(data = line[alone, ], color = main_color, size = 0.7)) +
    (if (any(beside)) layer_beside_axis(table[beside, ])) +
    scale_x_axis(known, units) +
    ggplot2::guides(x = ggplot2::guide_axis(check.overlap = TRUE)) +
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

plot_bars <- function(table, label, guide) {
  panels <- length(unique(table$panel))
  rows <- ceiling(panels / 4)
  names <- rows * length(unique(table$variable))
  breaks <- if (panels > 1) few_breaks else ggplot2::waiver()
  unless_overlapping <- ggplot2::guide_axis(check.overlap = TRUE)
  ggplot2::ggplot(table, ggplot2::aes(.data$value, .data$variable)) +
    ggplot2::geom_col(fill = main_color, width = 0.7) +
    geom_guide(ggplot2::geom_vline, xintercept = guide) +
    ggplot2::scale_y_discrete(limits = rev, labels = shorten) +
    ggplot2::scale_x_continuous(breaks = breaks, guide = unless_overlapping) +
    facet_if_several(table$panel, "panel", scales = "free_x", nrow = rows) +
    ggplot2::theme(panel.spacing.x = ggplot2::unit(0.8, "lines")) +
    room_for_names(names) +
    ggplot2::labs(x = label, y = NULL)
}

# Smaller type, for this many names one above another.
room_for_names <- function(count) {
  ggplot2::theme(axis.text.y = ggplot2::element_text(size = min(8.8, max(6, 170 / count))))
}
