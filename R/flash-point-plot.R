#' @export
plot_types.cuvette_flash_points <- function(object) {
  list(estimates = plot_flash_points)
}

# In rising order, named while the names fit.
plot_flash_points <- function(object) {
  table <- as.data.frame(object)
  table$label <- shorten(molecule_labels(table))
  table <- table[order(table$flash_point, na.last = NA), ]
  table$rank <- seq_len(nrow(table))
  table$domain <- factor(table$in_domain, c(TRUE, FALSE), c("Inside", "Outside"))
  named <- nrow(table) <= 30
  ggplot2::ggplot(table, ggplot2::aes(.data$flash_point, .data$rank, color = .data$domain)) +
    ggplot2::geom_linerange(
      ggplot2::aes(xmin = .data$lower, xmax = .data$upper),
      alpha = if (named) 0.8 else 0.25
    ) +
    geom_samples(nrow(table), ggplot2::aes(color = .data$domain)) +
    scale_groups(table$domain) +
    (if (named) ggplot2::scale_y_continuous(breaks = table$rank, labels = table$label)) +
    ggplot2::labs(
      x = paste0("Estimated flash point (K)", with_intervals(object)),
      y = if (!named) "Molecules in rising order", color = "Model's domain",
      caption = "Not a measurement; not for safety classification"
    )
}
