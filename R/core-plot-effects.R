#' Which variables matter, and how
#'
#' Two plots show what a model has learned, by changing its input and watching its predictions.
#' Every regression model has them, and so has a neural network of classes.
#'
#' `plot(fit, type = "importance")` shuffles the values of one variable at a time among the samples.
#' It shows how much the RMSE then rises or, for classes, the error rate. The 25 most important
#' variables are drawn. On its training samples an overfitted model finds every variable important,
#' so give test samples with their response as `newdata` if you have them.
#'
#' `plot(fit, type = "dependence")` gives one variable the same value in all samples. It shows the
#' mean prediction as that value runs from the variable's 2nd to its 98th percentile. The 6 most
#' important variables are drawn, unless you give up to 12 names or column numbers as `variables`.
#'
#' Both plots change the variables as you gave them, before any preprocessing. Neighboring points of
#' a spectrum carry the same information, so a spectrum of more than 40 points is cut into 30 bands.
#' So is any other table of more than 300 variables. A band is shuffled as a whole, or is shifted so
#' that its mean takes each value. The plots use up to 1,000 samples, and fewer if the data are very
#' wide. They use the model's seed, so they are the same each time.
#'
#' Changing one of many correlated variables makes samples that are unlike any real one. For
#' spectra, these plots therefore show what the model is sensitive to, which need not be where the
#' analyte absorbs.
#'
#' To get the numbers behind a plot, use `autoplot(fit, type = "importance")$data`.
#' @references Breiman L (2001). Random forests. *Machine Learning* 45, 5-32.
#'
#'   Friedman JH (2001). Greedy function approximation: a gradient boosting machine.
#'   *Annals of Statistics* 29, 1189-1232.
#' @examples
#' fit <- fit_mlp(Volume ~ ., trees, hidden = 3, decay = 0.1)
#' plot(fit, type = "dependence")
#' plot(fit_pls(fat ~ spectra, meat, ncomp = 10), type = "importance")
#' @name effects_plots
NULL

plot_importance <- function(object, newdata = NULL) {
  x <- training_data(object, NULL)$x
  groups <- variable_groups(object$data)
  rises <- permutation_importance(object, groups, newdata)
  measure <- if (has_classes(object)) "error rate" else "RMSE"
  response <- if (ncol(rises) == 1 && !has_classes(object)) c("of", shorten(colnames(rises)))
  label <- paste(c("Rise in", measure, response), collapse = " ")
  samples <- if (is.null(newdata)) "training samples" else "new samples"
  banded <- length(groups) < ncol(x)
  plot <- if (banded) {
    plot_band_importance(rises, groups, object$data, label)
  } else {
    plot_by_variable(rises[most_important(rises, 25), , drop = FALSE], label)
  }
  plot + ggplot2::labs(
    subtitle = paste("Each", if (banded) "band" else "variable", "shuffled among", samples),
    caption = if (!banded && length(groups) > 25) paste("The top 25 of", length(groups))
  )
}

plot_band_importance <- function(rises, bands, data, label) {
  axis <- if (is_monotone(data$axis)) data$axis
  position <- axis %||% seq_len(max(unlist(bands)))
  last <- length(position)
  edges <- c(position[1], (position[-1] + position[-last]) / 2, position[last])
  table <- new_table(list(
    variable = rownames(rises)[row(rises)],
    panel = in_given_order((colnames(rises) %||% label)[col(rises)]),
    from = edges[vapply(bands, min, 1L)][row(rises)],
    to = edges[vapply(bands, max, 1L) + 1][row(rises)], value = as.vector(rises)
  ))
  ggplot2::ggplot(table, ggplot2::aes(xmin = .data$from, xmax = .data$to, ymax = .data$value)) +
    ggplot2::geom_rect(ymin = 0, fill = main_color, color = "white", linewidth = 0.2) +
    ggplot2::expand_limits(y = 0) +
    scale_x_axis(axis, data$units) +
    facet_if_several(table$panel, "panel", scales = "free_y") +
    ggplot2::labs(y = label)
}

plot_dependence <- function(object, variables = NULL) {
  groups <- dependence_groups(object, variables)
  table <- partial_dependence(object, groups)
  table$variable <- in_given_order(table$variable)
  several <- nlevels(table$response) > 1
  by_color <- has_classes(object)
  labeller <- ggplot2::as_labeller(shorten)
  varies <- table$variable %in% table$variable[duplicated(table[c("variable", "response")])]
  line <- if (by_color) {
    list(
      ggplot2::geom_line(ggplot2::aes(color = .data$response), table[varies, ]),
      scale_groups(table$response), ggplot2::labs(color = "Class")
    )
  } else {
    ggplot2::geom_line(data = table[varies, ], color = main_color)
  }
  panels <- if (several && !by_color) {
    # Side by side, six panels have no room for horizontal numbers.
    list(
      ggplot2::facet_grid(response ~ variable, scales = "free", labeller = labeller),
      ggplot2::theme(axis.text.x = ggplot2::element_text(angle = 90, hjust = 1, vjust = 0.5))
    )
  } else {
    ggplot2::facet_wrap("variable", scales = "free_x", labeller = labeller)
  }
  banded <- any(lengths(groups) > 1)
  outcome <- if (by_color) "probability" else if (several) "value" else levels(table$response)
  ggplot2::ggplot(table, ggplot2::aes(.data$value, .data$predicted)) +
    ggplot2::geom_blank() +
    line +
    panels +
    ggplot2::scale_x_continuous(breaks = few_breaks) +
    ggplot2::guides(x = ggplot2::guide_axis(check.overlap = TRUE)) +
    ggplot2::labs(
      subtitle = if (banded) "Each band is shifted on its own, which real spectra never do",
      x = if (banded) "Mean of the band" else "Value of the variable",
      y = paste("Mean predicted", shorten(outcome))
    )
}
