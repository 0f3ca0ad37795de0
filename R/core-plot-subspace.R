# The plots of a subspace besides its scores and loadings: distances, residuals and contributions.

# Samples at the `place()` of their rows of augment(), with new ones as crosses. Unless `labels` are
# given, the samples that `stand_out()` are named. The `table` is that of the new samples, if any.
plot_diagnosis <- function(object, newdata, level, color, labels, place,
                           stand_out = furthest_out,
                           table = augment(object, newdata, level = level)) {
  new <- if (!is.null(newdata)) table
  if (!has_data(object) && !is.null(new)) {
    plot <- plot_score_pair(place(new))
    return(list(plot = plot + layer_named(place, stand_out(new), new, 0), table = new))
  }
  marks <- sample_marks(object, {{ color }}, {{ labels }})
  # The colors of the response would hide the crosses.
  if (!is.null(new) && rlang::quo_is_null(rlang::enquo(color))) {
    marks["color"] <- list(NULL)
  }
  own <- if (is.null(new)) table else augment(object, level = level)
  plot <- plot_score_pair(place(own), marks$color, marks$color_label)
  named <- if (is.null(marks$labels)) {
    layer_named(place, stand_out(table), table, if (is.null(new)) 0 else nrow(own))
  } else {
    layer_sample_labels(plot$data, marks$labels, own$sample)
  }
  crosses <- if (!is.null(new)) layer_new_samples(place(new), nrow(own))
  list(plot = plot + crosses + named, table = table)
}

# Names the `shown` rows of a `table`, whose rows count on from `before`.
layer_named <- function(place, shown, table, before) {
  at <- place(table)
  x <- if (ncol(at) == 1) before + seq_len(nrow(at)) else at[, 1]
  points <- new_table(list(x = x, y = at[, ncol(at)], label = character(length(x))))
  rows <- match(rownames(shown), rownames(table))
  points$label[rows] <- shorten(shown$sample)
  geom_labels(
    ggplot2::aes(label = .data$label), points[union(rows, seq_along(x)), ],
    max.overlaps = if (length(rows) <= 6) Inf
  )
}

limits_subtitle <- function(level, newdata) {
  whose <- if (is.null(newdata)) "training" else "new"
  ggplot2::labs(subtitle = paste0("Dashed: ", 100 * level, "% limits for ", whose, " samples"))
}

t2_label <- "Hotelling's T\u00b2 (distance within the model)"
q_label <- "Q (distance from the model)"
residual_label <- "Residual (measured - predicted)"

plot_influence <- function(object, newdata = NULL, level = 0.99, color = NULL, labels = NULL,
                           log = NULL) {
  if (is.null(subspace_of(object))) {
    abort_refit("T2 and Q")
  }
  rounding <- q_rounding(subspace_of(object))
  place <- function(table) {
    q <- off_zero(table$.q, table$.q_limit) * any(table$.q > rounding, na.rm = TRUE)
    `colnames<-`(cbind(t2_alone(table), q), c(t2_label, q_label))
  }
  table <- augment(object, newdata, level = level)
  no_q <- has_no_q(object, table)
  plot <- plot_diagnosis(
    object, newdata, level, {{ color }}, {{ labels }}, if (no_q) t2_alone else place, table = table
  )$plot
  log <- log %||% any(limit_excess(table) > 5, na.rm = TRUE)
  check_flag(log, call = NULL)
  if (no_q) {
    return(plot + layer_t2_alone(table, log) + limits_subtitle(level, newdata))
  }
  # A logarithmic axis has no place for a cloud at 0.
  flat <- all(plot$data$y == 0, na.rm = TRUE)
  plot +
    geom_guide(ggplot2::geom_vline, xintercept = table$.t2_limit[1], na.rm = TRUE) +
    geom_guide(ggplot2::geom_hline, yintercept = table$.q_limit[1], na.rm = TRUE) +
    scales_with_room(c(log, log && !flat)) +
    limits_subtitle(level, newdata)
}

# A sample at the very center would stretch a logarithmic axis without end.
off_zero <- function(values, limit) {
  pmax(values, if (is.finite(limit[1])) 1e-6 * limit[1] else 0)
}

# Whether Q is mere rounding, for the training samples and for a `table` from augment().
has_no_q <- function(model, table) {
  subspace <- subspace_of(model)
  !is.null(subspace) &&
    all(c(part_of(model, "alarm")$reach[2], table$.q) <= q_rounding(subspace), na.rm = TRUE)
}

note_no_q <- function() {
  ggplot2::labs(caption = "Q is 0, since the components describe the training samples fully.")
}

# Without a Q, the samples would lie along the edge of an empty panel, so T2 stands against the row.
t2_alone <- function(table) {
  matrix(off_zero(table$.t2, table$.t2_limit), dimnames = list(NULL, "Hotelling's T\u00b2"))
}

layer_t2_alone <- function(table, log = FALSE) {
  list(
    geom_guide(ggplot2::geom_hline, yintercept = unique(table$.t2_limit), na.rm = TRUE),
    if (log) scale_y_logarithmic(), note_no_q()
  )
}

# Those of a numeric response where it is known, and else those of x.
plot_residuals <- function(object, newdata = NULL, level = 0.99, color = NULL, labels = NULL,
                           response = NULL) {
  if (has_numbers(object) && (is.null(newdata) || !is.null(observed_response(object, newdata)))) {
    names <- object$outcome$names
    k <- match(check_choice(response %||% names[1], names, "response", call = NULL), names)
    name <- shorten(names[k], 40)
    place <- function(table) {
      values <- cbind(as.matrix(table$.fitted)[, k], as.matrix(table$.resid)[, k])
      `colnames<-`(values, c(paste("Predicted", name), residual_label))
    }
    largest <- function(table) table[utils::head(order(-abs(place(table)[, 2])), 3), ]
    found <- plot_diagnosis(object, newdata, level, {{ color }}, {{ labels }}, place, largest)
    return(found$plot + geom_guide(ggplot2::geom_hline, yintercept = 0))
  }
  check_unused(c(response = !is.null(response)), "these are the residuals of x", NULL)
  place <- function(table) matrix(table$.q, dimnames = list(NULL, q_label))
  high <- function(table) furthest_out(table, ".q")
  found <- plot_diagnosis(object, newdata, level, {{ color }}, {{ labels }}, place, high)
  found$plot +
    # Without a second value, the axis would reach below 0.
    (if (has_no_q(object, found$table)) list(note_no_q(), ggplot2::expand_limits(y = 1))) +
    geom_guide(ggplot2::geom_hline, yintercept = found$table$.q_limit[1], na.rm = TRUE) +
    limits_subtitle(level, newdata)
}

plot_contributions <- function(object, sample = NULL, newdata = NULL, signed = length(sample) > 1) {
  table <- augment(object, newdata)
  oddest <- order(-limit_excess(table), -table$.t2)[1]
  if (check_flag(signed, call = NULL)) {
    sample <- sample %||% (seq_len(nrow(table)) == oddest)
    rows <- unique(unlist(rows_of_samples(sample, table$sample, NULL, "sample")))
    values <- lapply(c(T2 = "t2", Q = "q"), function(statistic) {
      variable_contributions(object, newdata, statistic, signed = TRUE)[rows, , drop = FALSE]
    })
    return(plot_signed_contributions(values, table$sample[rows], object))
  }
  row <- chosen_row(sample, table$sample, oddest)
  x <- prepared_input(object, newdata, NULL)$x[row, , drop = FALSE]
  plot_row_contributions(object, engine_subspace(object), x, shorten(table$sample[row], 50))
}

plot_row_contributions <- function(object, subspace, x, name) {
  values <- vapply(c("t2", "q"), subspace_contributions, x[1, ], subspace = subspace, x = x)
  values <- matrix(values, ncol = 2)
  totals <- paste(c("T\u00b2 =", "Q ="), format_number(zapsmall(colSums(values), 12), 3))
  dimnames(values) <- list(model_variables(object), totals)
  # With all components kept, Q is rounding.
  shown <- c(TRUE, isTRUE(sum(values[, 2]) > q_rounding(subspace)))
  plot_by_variable(values[, shown, drop = FALSE], "Contribution", along = object) +
    ggplot2::labs(subtitle = paste0("Sample ", name, if (!all(shown)) paste(":", totals[1])))
}

chosen_row <- function(sample, names, default) {
  row <- if (is.null(sample)) default else if (length(sample) == 1) find_sample(sample, names)
  if (length(row) == 0 || is.na(row)) {
    abort_argument(sample, "the name or row number of one sample", "sample", NULL)
  }
  row
}

find_sample <- function(sample, names) {
  match(sample, sample_keys(names, is.numeric(sample)))
}

# `values` has a matrix for each statistic, with a row for each of the `samples`.
plot_signed_contributions <- function(values, samples, along) {
  means <- do.call(cbind, lapply(values, colMeans, na.rm = TRUE))
  colnames(means) <- sub("T2", "T\u00b2", colnames(means), fixed = TRUE)
  ends <- shorten(samples[c(1, length(samples))])
  plot_by_variable(means, "Signed contribution", along = along) +
    ggplot2::labs(subtitle = if (length(samples) == 1) {
      paste("Sample", ends[1])
    } else {
      paste0("Mean of ", length(samples), " samples, from ", ends[1], " to ", ends[2])
    })
}
