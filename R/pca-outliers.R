# The limits of a robust PCA, which outliers must not widen, and the outlier map.

robust_limits <- function(subspace, q, level) {
  roots <- q^(1 / 3)
  list(
    t2 = stats::qchisq(level, length(subspace$variance)),
    q = max(root_quantile(stats::median(roots), stats::mad(roots), level), q_rounding(subspace))
  )
}

#' @export
training_limits.cuvette_pca <- function(model, subspace, distances, groups, level) {
  if (is_robust(model)) robust_limits(subspace, distances$q, level) else NextMethod()
}

# New samples are measured against the training samples that are no clear outliers.
#' @export
find_part.cuvette_pca <- function(model, part) {
  if (!is_robust(model) || !part %in% c("alarm", "limits")) {
    return(NextMethod())
  }
  subspace <- engine_subspace(model)
  data <- prepared_input(model, NULL, NULL)
  data$groups <- limit_groups(model$data)
  held <- if (part == "limits") quietly(held_out_distances(model, model$ncomp))
  if (length(held$q) >= 5) {
    usual <- usual_rows(subspace, held)
    return(list(
      t2 = distance_quantiles(held$t2[usual], held$groups[usual]),
      q = distance_quantiles(held$q[usual], held$groups[usual], q_rounding(subspace))
    ))
  }
  usual <- usual_rows(subspace, subspace_distances(subspace, data$x))
  spread <- training_spread(model, subspace, data_rows(data, usual))
  if (part == "limits") {
    return(expected_limits(spread, stored_levels))
  }
  list(subspace = NULL, limits = unlist(expected_limits(spread, 0.99)), reach = spread$reach)
}

# The limits are so wide that the tail of the ordinary samples stays whole. A median absolute
# deviation is as uncertain as the standard deviation of 37% as many values.
usual_rows <- function(subspace, distances) {
  k <- length(subspace$variance)
  reach <- stats::qt(1e-4, 0.37 * length(distances$q), lower.tail = FALSE)
  q <- robust_limits(subspace, distances$q, stats::pnorm(min(reach, 7)))$q
  widening <- max(1, stats::median(distances$t2) / stats::qchisq(0.5, k))
  which(distances$q <= q & distances$t2 <= widening * stats::qchisq(1 - 1e-5, k))
}

outlier_types <- c("regular", "good leverage", "orthogonal outlier", "bad leverage")

outlier_type <- function(t2, q, limits) {
  beyond <- function(values, limit) !is.na(limit) & values > limit
  factor(outlier_types[1 + beyond(t2, limits[[1]]) + 2 * beyond(q, limits[[2]])], outlier_types)
}

# The fields of a robust model that describe its training samples.
describe_outliers <- function(fit, data) {
  found <- subspace_distances(fit, data$x)
  limits <- robust_limits(fit, found$q, robust_level)
  list(
    cutoffs = c(score = sqrt(limits$t2), orthogonal = sqrt(limits$q)),
    distances = new_table(list(
      sample = data$samples %||% seq_along(found$q), score_distance = sqrt(found$t2),
      orthogonal_distance = sqrt(found$q), type = outlier_type(found$t2, found$q, limits)
    ))
  )
}

# The rows of `$distances` that are beyond a cutoff, the furthest first.
outlying_samples <- function(model) {
  table <- model[["distances"]]
  if (!is.null(table)) {
    excess <- pmax(table[[2]] / model$cutoffs[[1]], table[[3]] / model$cutoffs[[2]])
    table[intersect(order(-excess), which(table$type != "regular")), ]
  }
}

describe_outlying <- function(model) {
  found <- outlying_samples(model)
  if (is.null(found)) {
    return(NULL)
  }
  if (nrow(found) == 0) {
    return("No sample is beyond the 97.5% cutoffs of the outlier map.")
  }
  paste0(
    "Beyond the 97.5% cutoffs of the outlier map, furthest first: ",
    listing("sample", found$sample, 10), ". Expect about 5% of ordinary samples there."
  )
}

plot_outliers <- function(object, newdata = NULL, level = 0.975, color = NULL, labels = NULL) {
  axes <- c("Score distance (within the model)", "Orthogonal distance (from the model)")
  # With all components kept, the orthogonal distances are rounding.
  rounding <- q_rounding(engine_subspace(object))
  place <- function(table) {
    `colnames<-`(sqrt(cbind(table$.t2, table$.q * (table$.q > rounding))), axes)
  }
  found <- plot_diagnosis(object, newdata, level, {{ color }}, {{ labels }}, place)
  limits <- sqrt(c(found$table$.t2_limit[1], found$table$.q_limit[1]))
  corners <- new_table(list(
    x = c(Inf, -Inf, Inf), y = c(-Inf, Inf, Inf), label = outlier_types[-1],
    hjust = c(1.05, -0.05, 1.05), vjust = c(-0.5, 1.5, 1.5)
  ))
  found$plot +
    geom_guide(ggplot2::geom_vline, xintercept = limits[1], na.rm = TRUE) +
    geom_guide(ggplot2::geom_hline, yintercept = limits[2], na.rm = TRUE) +
    ggplot2::geom_text(
      ggplot2::aes(label = .data$label, hjust = .data$hjust, vjust = .data$vjust), corners,
      color = guide_color, size = 3, fontface = "italic"
    ) +
    ggplot2::expand_limits(x = c(0, 1.25 * limits[1]), y = 0) +
    ggplot2::scale_y_continuous(expand = ggplot2::expansion(0.09)) +
    limits_subtitle(level, newdata)
}
