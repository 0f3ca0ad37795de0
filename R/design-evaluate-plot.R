#' @export
plot_types.cuvette_evaluation <- function(object) {
  drop_null(list(
    power = if (!all(is.na(object$power$power))) plot_power_curves,
    variance = plot_variance_shares,
    map = if (length(map_choices(object$space)) > 1) plot_variance_map,
    correlations = function(object) plot_overlaps(object$correlations)
  ))
}

# Terms of nearly equal power share a curve. Of more than eight curves, the extremes are kept.
plot_power_curves <- function(object) {
  terms <- data.frame(object$power, noncentrality = object$noncentrality)
  terms <- terms[order(-signif(terms$noncentrality, 8)), ]
  terms <- terms[!is.na(terms$power), ]
  curves <- split(terms, in_given_order(paste(
    terms$df, round(terms$error_df), round(20 * log(terms$noncentrality))
  )))
  shown <- curves[even_positions(length(curves), 8)]
  effects <- seq(0, 2 * object$test$effect, length.out = 81)
  table <- do.call(rbind, lapply(shown, function(curve) {
    last <- curve[nrow(curve), ]
    names <- shorten(curve$term, 22)
    several <- length(names) > 1 && nchar(toString(names)) > 26
    data.frame(
      term = if (several) paste(names[1], "and", length(names) - 1, "more") else toString(names),
      effect = effects,
      power = test_power(last$noncentrality * effects^2, last$df, last$error_df, object$test$alpha)
    )
  }))
  table$term <- in_given_order(table$term)
  ggplot2::ggplot(table, ggplot2::aes(.data$effect, .data$power, color = .data$term)) +
    geom_guide(ggplot2::geom_hline, yintercept = object$test$power) +
    geom_guide(ggplot2::geom_vline, xintercept = object$test$effect) +
    ggplot2::geom_line() +
    ggplot2::scale_color_manual(values = group_colors(levels(table$term))) +
    ggplot2::scale_y_continuous(limits = 0:1, breaks = 0:5 / 5) +
    ggplot2::labs(
      x = "Effect (standard deviations)", y = "Power", color = "Term",
      subtitle = "Dashed: the effect of interest, and the power that is wanted",
      caption = if (length(shown) < length(curves)) "Terms with curves between these are left out."
    )
}

plot_variance_shares <- function(object) {
  variances <- object$variances
  variances[length(variances)] <- object$efficiency[["max_variance"]]
  table <- new_table(list(share = seq(0, 1, length.out = length(variances)), variance = variances))
  ggplot2::ggplot(table, ggplot2::aes(.data$share, .data$variance)) +
    geom_guide(ggplot2::geom_hline, yintercept = object$efficiency[["average_variance"]]) +
    ggplot2::geom_line(color = main_color) +
    ggplot2::expand_limits(y = 0) +
    ggplot2::labs(
      x = "Share of the region with a lower variance", y = "Prediction variance / error variance",
      caption = "The dashed line is the average."
    )
}

# The components if there are three or more, and otherwise the numeric factors that can vary freely.
map_choices <- function(space) {
  numeric <- !is_categorical(space$factors)
  names(space$factors)[if (sum(space$mixture) > 2) space$mixture else numeric & !space$mixture]
}

plot_variance_map <- function(object, factors = NULL) {
  space <- object$space
  components <- space$region$mixture$components
  ternary <- length(components) > 2 && all(factors %in% components)
  free <- setdiff(names(space$factors)[!is_categorical(space$factors)], components)
  shown <- choose_factors(factors, if (ternary) components else free, 2 + ternary, 2 + ternary)
  center <- region_center(space)
  allowed <- function(x) in_region(x, space$factors, space$region)
  map <- new_map(shown, center, space$factors, factor_ends(space$factors), allowed, 61)
  if (map$lost) {
    abort_input("The region is too narrow in {.val {shown}} for a map.", "plot", NULL)
  }
  map$value <- sqrt(prediction_variances(object$model, object$covariance, to_space(map$x, space)))
  runs <- from_space(object$runs$z, space)
  # Axial points lie beyond the region.
  map$ends <- apply(rbind(map$ends, runs[, shown[1:2]]), 2, range)
  draw_bands(list(map), 8, "Standard error of\nthe prediction,\nin standard\ndeviations") +
    map_frame(map, region = "region of the design") +
    geom_marks(map_runs(map, runs))
}

# In natural units, with the first of any categories.
region_center <- function(space) {
  z <- colMeans(space_sample(space, 4000)) * space$tied
  z[is_categorical(space$factors)] <- 1
  from_space(t(z), space)[1, ]
}
