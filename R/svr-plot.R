#' @export
plot_types.cuvette_svr <- function(object) {
  c(
    list(predicted = plot_fitted),
    if (!is.null(object[["search"]])) {
      list(convergence = plot_svr_convergence, candidates = plot_svr_candidates)
    }
  )
}

#' @export
plot_types.cuvette_svm <- plot_types.cuvette_svr

score_label <- function(object) {
  name <- if (has_classes(object)) "Brier" else toupper(object$settings$metric)
  paste0("Search score (", name, ")")
}

plot_svr_convergence <- function(object) {
  scores <- matrix(object$search$score, object$settings$search$particles)
  scores[is.na(scores)] <- Inf
  bests <- matrix(apply(scores, 1, cummin), ncol(scores))
  lines <- c("Best of the swarm", "Median of the particles' bests")
  table <- new_table(list(
    iteration = rep(seq_len(nrow(bests)), 2),
    score = c(apply(bests, 1, min), apply(bests, 1, stats::median)),
    line = rep(lines, each = nrow(bests))
  ))
  ggplot2::ggplot(table, ggplot2::aes(.data$iteration, .data$score, color = .data$line)) +
    (if (nrow(bests) > 1) ggplot2::geom_step() else ggplot2::geom_point()) +
    ggplot2::scale_color_manual(NULL, values = group_colors(lines)) +
    scale_x_counts() +
    (if (all(table$score > 0)) scale_y_logarithmic()) +
    ggplot2::labs(
      x = "Iteration", y = score_label(object),
      subtitle = "The scores rank the candidates, and flatter the error to expect."
    ) +
    ggplot2::theme(legend.position = "bottom")
}

# A panel for each tuned setting. Dropped candidates have no score, and are marked along the top.
plot_svr_candidates <- function(object) {
  tuned <- tuned_svr_settings(object)
  search <- object$search
  table <- new_table(list(
    setting = rep(in_given_order(tuned), each = nrow(search)), value = unlist(search[tuned]),
    score = rep(search$score, length(tuned)), iteration = rep(search$iteration, length(tuned))
  ))
  chosen <- new_table(list(setting = in_given_order(tuned), value = unlist(object[tuned])))
  scored <- !is.na(table$score)
  ggplot2::ggplot(table[scored, ], ggplot2::aes(.data$value)) +
    geom_guide(ggplot2::geom_vline, ggplot2::aes(xintercept = .data$value), chosen) +
    ggplot2::geom_rug(data = table[!scored, ], sides = "t", color = guide_color, alpha = 0.3) +
    geom_samples(sum(scored), ggplot2::aes(y = .data$score, color = .data$iteration)) +
    scale_groups(table$iteration) +
    ggplot2::scale_x_log10(labels = function(breaks) format_number(breaks, 2), n.breaks = 4) +
    (if (all(table$score[scored] > 0)) scale_y_logarithmic()) +
    ggplot2::facet_wrap("setting", scales = "free_x") +
    ggplot2::labs(
      x = NULL, y = score_label(object), color = "Iteration",
      subtitle = "Dashed: the choice. Ticks at the top: candidates dropped early."
    ) +
    ggplot2::theme(panel.spacing = ggplot2::unit(2, "lines"))
}
