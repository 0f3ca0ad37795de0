kind_labels <- c(
  pls = "PLS", pcr = "PCR", gp = "Gaussian process", local_pls = "Local PLS", lda = "LDA",
  svm = "SVM", svr = "SVR"
)

# The best first. Errors are those of print(): in the user's units, and of the plain mean.
candidate_table <- function(tried, weights, held, model) {
  text <- function(describe) vapply(tried, describe, "")
  errors <- vapply(tried, candidate_error, 0, held, model)
  table <- new_table(list(
    kind = text(function(own) own$plan$kind),
    prep = text(function(own) short_chain(own$plan$chain)),
    settings = text(describe_candidate), error = errors, weight = weights,
    failure = text(function(own) own[["failure"]] %||% NA_character_)
  ))
  names(table)[4] <- if (has_classes(model)) "error_rate" else "rmse"
  # Plain PLS is what a user would have fitted: to spectra as they are, and to a scaled table.
  plain <- if ("autoscaling" %in% table$prep) "autoscaling" else "none"
  table$plain <- table$kind == "pls" & table$prep == plain
  `rownames<-`(table[order(errors), ], NULL)
}

candidate_error <- function(candidate, held, model) {
  values <- candidate[["values"]]
  if (is.null(values)) {
    return(NA_real_)
  }
  if (is.factor(held$y)) {
    return(1 - error_measures(held$y, values, FALSE)[, "balanced_accuracy"])
  }
  overall_rmse(outcome_values(model$outcome, values), outcome_values(model$outcome, held$y))
}

# Of several responses, in their standard deviations.
overall_rmse <- function(predicted, y) {
  sqrt(mean(scale_columns(predicted - y, response_factors(NULL, y))^2))
}

short_chain <- function(steps) {
  labels <- vapply(steps, function(step) {
    settings <- step$settings
    filter <- c("smoothing", "1st derivative", "2nd derivative")[settings$derivative + 1]
    switch(sub("cuvette_prep_", "", class(step)[1]),
      savgol = paste0(filter, " (", settings$window, " points)"),
      snv = "SNV",
      scale = "autoscaling",
      normalize = "quotient",
      log = "logarithm"
    )
  }, "")
  if (length(labels) == 0) "none" else paste(labels, collapse = ", ")
}

describe_candidate <- function(candidate) {
  arguments <- candidate$plan$arguments
  chosen <- candidate$tuning$chosen
  toString(c(
    if (!is.null(chosen$neighbors)) counted(chosen$neighbors, "neighbor"),
    if (!is.null(chosen$ncomp)) counted(chosen$ncomp, "component"),
    if (isTRUE(arguments$scale)) "autoscaled",
    if (isTRUE(arguments$relevance)) "relevance tuned",
    if ("trend" %in% names(arguments)) "linear trend",
    if (!is.null(arguments$transform)) "square root of y"
  ))
}

candidate_labels <- function(table) {
  paste0(
    kind_labels[table$kind], ifelse(table$prep == "none", "", paste(" after", table$prep)),
    ifelse(table$settings == "", "", paste0("; ", table$settings))
  )
}

# The rows of the members, in their order.
member_rows <- function(model) {
  table <- model$candidates
  table[order(-table$weight)[seq_along(model$weights)], ]
}

# The held-out error of the mean, as in its table of candidates.
mean_error <- function(model) {
  errors <- model$tuned$errors
  if (has_classes(model)) {
    return(1 - errors[[1, "balanced_accuracy"]])
  }
  if (nrow(errors) == 1) errors[[1, "rmse"]] else sqrt(mean(1 - errors[, "r2"]))
}

describe_gain <- function(model) {
  plain <- model$candidates[model$candidates$plain, 4]
  if (!isTRUE(plain > 0)) {
    return(if (isTRUE(plain == 0)) "Plain PLS makes no error on the same folds.")
  }
  if (has_classes(model)) {
    return(paste0("Plain PLS-DA has ", format_percent(1 - plain), " on the same folds."))
  }
  gain <- round(100 * (1 - mean_error(model) / plain))
  change <- paste0(abs(gain), "% ", if (gain > 0) "lower" else "higher")
  if (nrow(model$tuned$errors) > 1) {
    return(paste0("Over all responses, the error is ", change, " than that of plain PLS."))
  }
  paste0(
    "Plain PLS has an RMSECV of ", format_number(plain), " on the same folds",
    if (gain != 0 && !has_no_skill(model)) paste("; the automatic model's is", change), "."
  )
}

# The weights were found without letting such samples decide, but they still swell the error.
describe_misses <- function(model) {
  if (!has_numbers(model) || !has_data(model)) {
    return(NULL)
  }
  held <- model$held_out
  errors <- abs(held$values - take_rows(model$data$y, held$rows))
  far <- errors > by_column(30 * column_medians_cpp(errors, runtime()), errors) &
    errors > by_column(response_spread(model$data$y), errors)
  rows <- sort(unique(held$rows[rowSums(far) > 0]))
  if (length(rows) > 0) {
    samples <- listing("sample", model$data$samples[rows] %||% rows)
    paste0("Check the spectra and reference values: the model misses ", samples, " by far.")
  }
}

#' @export
headline.cuvette_auto <- function(x) {
  members <- member_rows(x)
  failed <- sum(!is.na(x$candidates$failure))
  lines <- model_headline(x, paste("Automatic model of", describe_response(x)), c(
    paste0(
      "The search treated the data as ", if (isTRUE(x[["spectra"]])) "spectra" else "a table",
      " and tried ", counted(nrow(x$candidates), "candidate"),
      if (failed > 0) paste0(", of which ", failed, " could not be fitted"),
      ". The model is a weighted mean of ", nrow(members), ":"
    ),
    utils::head(paste0("- ", round(100 * members$weight), "% ", candidate_labels(members)), 5),
    if (nrow(members) > 5) {
      rest <- round(100 * sum(members$weight[-(1:5)]))
      paste0("- ", rest, "% others", r_advice(", which summary() lists"))
    }
  ))
  append(lines, c(describe_gain(x), describe_misses(x)), 1 + length(describe_tuning(x)))
}

ranked_candidates <- function(model) {
  without_empty_columns(model$candidates[names(model$candidates) != "plain"])
}

#' @export
summary_tables.cuvette_auto <- function(model) {
  table <- ranked_candidates(model)
  caption <- "Candidates, the best first. The lowest errors are too hopeful, being picked from many"
  model_summary(model, candidates = captioned(caption, table))
}

#' @export
tidy_tables.cuvette_auto <- function(model) {
  list(terms = importance_table, candidates = ranked_candidates)
}

#' @export
model_coefficients.cuvette_auto <- function(model) {
  members <- member_rows(model)
  stats::setNames(members$weight, candidate_labels(members))
}

#' @export
plot_types.cuvette_auto <- function(object) {
  list(candidates = plot_candidate_errors, importance = plot_importance)
}

# A row for each chain of steps, the one with the best candidate on top.
plot_candidate_errors <- function(object) {
  table <- object$candidates[is.na(object$candidates$failure), ]
  table$error <- table[[4]]
  table$prep <- in_given_order(table$prep)
  table$kind <- droplevels(factor(table$kind, names(kind_labels), kind_labels))
  table$role <- factor(1 + (table$weight == 0), 1:2, c("Used", "Left out"))
  measure <- if (has_classes(object)) {
    "Cross-validated error rate"
  } else if (length(object$outcome$names) > 1) {
    "RMSECV (standard deviations)"
  } else {
    paste("RMSECV of", shorten(object$outcome$names))
  }
  ggplot2::ggplot(table, ggplot2::aes(.data$error, .data$prep, color = .data$kind)) +
    geom_guide(ggplot2::geom_vline, xintercept = mean_error(object)) +
    ggplot2::geom_point(ggplot2::aes(shape = .data$role), size = 2.2) +
    scale_groups(table$kind) +
    ggplot2::scale_shape_manual(values = c(Used = 16, "Left out" = 1)) +
    ggplot2::scale_y_discrete(limits = rev) +
    (if (has_classes(object)) ggplot2::expand_limits(x = 0) else ggplot2::scale_x_log10()) +
    ggplot2::guides(
      color = ggplot2::guide_legend(order = 1), shape = ggplot2::guide_legend(order = 2)
    ) +
    ggplot2::labs(
      x = paste0(measure, if (!has_classes(object)) ", log scale"), y = "Preprocessing",
      color = "Model", shape = "In the mean",
      subtitle = "Dashed: the error of the weighted mean."
    )
}
