# The way that a sequential simplex has taken.

numeric_results <- function(design) {
  Filter(function(name) {
    is.numeric(design[[name]]) && !all(is.na(design[[name]]))
  }, result_columns(design))
}

in_run_order <- function(design, columns) {
  table <- new_table(c(list(run = design[["run"]] %||% seq_len(nrow(design))), columns))
  table[order(table$run), ]
}

plot_simplex_path <- function(object, factors = NULL) {
  all <- names(design_factors(object))
  pair <- choose_factors(factors, all, 2, 2)
  table <- in_run_order(object, list(x = object[[pair[1]]], y = object[[pair[2]]]))
  ggplot2::ggplot(table, ggplot2::aes(.data$x, .data$y)) +
    ggplot2::geom_path(color = guide_color, linewidth = 0.3) +
    ggplot2::geom_point(color = main_color) +
    geom_labels(ggplot2::aes(label = .data$run), table) +
    ggplot2::labs(x = pair[1], y = pair[2], subtitle = "Runs in their order") +
    note_shown(2, length(all))
}

plot_simplex_progress <- function(object, response = NULL) {
  known <- numeric_results(object)
  response <- check_choice(response %||% known[1], known, "response", NULL)
  table <- in_run_order(object, list(value = object[[response]]))
  ggplot2::ggplot(table[!is.na(table$value), ], ggplot2::aes(.data$run, .data$value)) +
    ggplot2::geom_path(color = guide_color, linewidth = 0.3) +
    ggplot2::geom_point(color = main_color) +
    scale_x_counts() +
    ggplot2::labs(x = "Run", y = response)
}
