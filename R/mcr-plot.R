#' @export
plot_types.cuvette_mcr <- function(object) {
  list(
    spectra = plot_pure_spectra, profiles = plot_amounts, residual_spectra = plot_residual_spectra,
    rank = plot_rank
  )
}

plot_pure_spectra <- function(object) {
  sized <- !is.null(object$settings$closure) || known_count(object$settings) > 0
  label <- if (sized) "Signal for an amount of 1" else "Signal (each spectrum of length 1)"
  plot <- plot_by_variable(t(object$spectra), label, along = object)
  # Spectra one above the other have their bands in line.
  stacked <- !is.null(plot$data[["position"]]) && object$ncomp <= 5
  plot + if (stacked) {
    panels <- plot$data$panel
    facet_if_several(panels, "panel", ncol = 1, scales = "free_y", strip.position = "right")
  }
}

plot_amounts <- function(object, along = NULL) {
  data <- training_data(object, NULL)
  amounts <- object$amounts
  n <- nrow(amounts)
  found <- evaluate_column(rlang::enquo(along), data$table, "along", NULL)
  at <- found$values %||% places_in_run(n, data[["runs"]])
  if (!is.numeric(unclass(at)) || is.factor(at) || length(at) != n) {
    abort_argument(at, paste("a column's name, or a number for each of", n, "rows"), "along", NULL)
  }
  table <- new_table(list(
    at = rep(at, ncol(amounts)), amount = as.vector(amounts),
    component = rep(in_given_order(colnames(amounts)), each = n),
    run = rep(data[["runs"]] %||% integer(n), ncol(amounts))
  ))
  series <- !is.null(found) || follow_each_other(amounts)
  unnamed <- if (!is.null(found)) "Time" else if (is.null(data[["runs"]])) "Row" else "Row in run"
  ggplot2::ggplot(table, ggplot2::aes(.data$at, .data$amount, color = .data$component)) +
    (if (series) ggplot2::geom_line(na.rm = TRUE)) +
    (if (n <= 60 || !series) ggplot2::geom_point(size = 1, na.rm = TRUE)) +
    scale_groups(table$component) +
    facet_if_several(table$run, "run") +
    ggplot2::labs(x = found$column %||% unnamed, y = "Amount", color = "Component")
}

# The mean square of the steps between unrelated samples is twice their variance.
follow_each_other <- function(amounts) {
  steps <- colMeans(diff(amounts)^2, na.rm = TRUE)
  isTRUE(sum(steps) < sum(apply(amounts, 2, stats::var, na.rm = TRUE)))
}

# Noise looks alike everywhere; a missing component shows as bands in some of the samples.
plot_residual_spectra <- function(object, newdata = NULL) {
  residuals <- stats::residuals(object, newdata)
  worst <- utils::head(order(-rowSums(residuals^2), na.last = NA), 3)
  names <- shorten((rownames(residuals) %||% seq_len(nrow(residuals)))[worst])
  largest <- with_dimnames(t(residuals[worst, , drop = FALSE]), colnames(object$spectra), names)
  axis <- line_axis(largest, object)
  if (is.null(axis) || anyNA(axis)) {
    return(plot_by_variable(largest, "Residual", 0, object) +
      ggplot2::labs(subtitle = "The samples with the largest residuals"))
  }
  lines <- function(rows) {
    at <- rep(axis, each = length(rows))
    new_table(list(
      at = at, residual = as.vector(residuals[rows, ]), line = paste(rows, axis_piece(at, axis)),
      sample = factor(rep_len(match(rows, worst), length(at)), seq_along(worst), make.unique(names))
    ))
  }
  rest <- setdiff(even_positions(nrow(residuals), 50), worst)
  ggplot2::ggplot(lines(worst), ggplot2::aes(.data$at, .data$residual, group = .data$line)) +
    ggplot2::geom_line(data = lines(rest), color = "gray80", linewidth = 0.25, na.rm = TRUE) +
    ggplot2::geom_line(ggplot2::aes(color = .data$sample), linewidth = 0.35) +
    scale_groups(in_given_order(make.unique(names))) +
    scale_x_axis(axis, object[["units"]]) +
    ggplot2::labs(y = "Residual", color = "Largest\nresiduals")
}

plot_rank <- function(object) {
  table <- rank_table(object)
  ggplot2::ggplot(table, ggplot2::aes(.data$ncomp, .data$singular_value)) +
    geom_guide(ggplot2::geom_vline, xintercept = object$ncomp) +
    geom_by_count(nrow(table)) +
    scale_y_logarithmic() +
    ggplot2::labs(
      x = "Component", y = "Singular value",
      subtitle = paste0("Suggested: ", table$ncomp[table$suggested], "; dashed: the number in use")
    )
}
