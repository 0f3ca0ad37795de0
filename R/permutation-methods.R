permutation_label <- function(test) {
  label <- paste("cross-validated", measure_label(test, test$measure))
  paste0(label, if (length(test$responses) > 1) " (standard deviations)")
}

#' @export
headline.cuvette_permutation <- function(x) {
  times <- length(x$permuted)
  as_good <- round(x$p_value * (times + 1)) - 1
  shown <- if (x$measure == "rmse") format_number else format_percent
  what <- if (x$groups == x$samples) "samples" else paste(x$groups, "groups of replicates")
  c(
    paste0(
      if (x$exact) "Exact permutation" else "Permutation", " test: p = ",
      format_number(x$p_value, 3)
    ),
    paste0(
      "The ", permutation_label(x), " is ", shown(x$statistic), ", by ", format(x$folds), "."
    ),
    paste0(
      "Of ", counted(times, "fit"), " to a shuffled response, ",
      if (as_good == 0) "none" else as_good, " did as well; their median is ",
      shown(stats::median(x$permuted, na.rm = TRUE)), "."
    ),
    paste0("The shuffles were ", if (x$whole_groups) "of the " else "within and among ", what, "."),
    if (x$exact && x$lowest_p > 0.01) {
      paste0("With so few samples, p cannot be below ", format_number(x$lowest_p, 3), ".")
    }
  )
}

#' @export
tidy.cuvette_permutation <- function(x, ...) {
  check_no_dots(...)
  new_table(list(
    measure = x$measure, statistic = x$statistic, p.value = x$p_value, times = length(x$permuted)
  ))
}

#' @export
glance.cuvette_permutation <- tidy.cuvette_permutation

#' @export
summary.cuvette_permutation <- function(object, ...) {
  check_no_dots(...)
  shares <- c(lowest = 0, lower_5 = 0.05, median = 0.5, upper_5 = 0.95, highest = 1)
  spread <- lapply(shares, stats::quantile, x = object$permuted, na.rm = TRUE)
  new_summary(
    object,
    test = captioned("Test", tidy(object)),
    permuted = captioned("After shuffling", new_table(spread))
  )
}

#' @export
plot_types.cuvette_permutation <- function(object) {
  list(histogram = plot_permutations)
}

plot_permutations <- function(object) {
  label <- permutation_label(object)
  bins <- min(40, max(10, length(unique(object$permuted))))
  ggplot2::ggplot(new_table(list(value = object$permuted)), ggplot2::aes(.data$value)) +
    ggplot2::geom_histogram(bins = bins, fill = main_color, na.rm = TRUE) +
    ggplot2::geom_vline(xintercept = object$statistic, color = accent_color, linewidth = 1) +
    ggplot2::scale_y_continuous(breaks = whole_breaks) +
    ggplot2::labs(
      x = paste0("C", substring(label, 2)), y = "Fits to a shuffled response",
      subtitle = paste0("Line: the real response (p = ", format_number(object$p_value, 3), ")")
    )
}
