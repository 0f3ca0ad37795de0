# How the test of a model is told and drawn.

#' @export
headline.cuvette_test_set <- function(x) {
  errors <- x$errors
  rows <- length(unique(x$predictions$row))
  numbers <- has_numbers(x$model)
  result <- describe_result(errors, x$model, if (x$independent) "RMSEP" else "RMSEC")
  tested <- counted(x$samples, if (x$independent) "test sample" else "training sample")
  c(
    paste0(
      if (!x$independent) "Not a test. ", result, " on ", tested,
      if (rows > x$samples) paste0(" (", rows, " rows)"), describe_required(x)
    ),
    if (numbers) c(number_findings(x), describe_recovery(x$predictions)),
    if (has_classes(x$model)) class_findings(x),
    if (has_members(x$model)) paste0(describe_acceptance(errors), ".") else describe_test_flags(x),
    if (x$samples < 20) "With fewer than 20 samples, these figures are rough and the tests weak.",
    describe_left_out(x$left_out)
  )
}

# `name` is that of the root mean square error.
describe_result <- function(errors, model, name) {
  if (has_numbers(model)) {
    values <- paste(format_number(errors$rmse, 3), "for", model$outcome$names)
    return(paste(name, toString(values, 200)))
  }
  score <- class_score(errors)
  paste(plain_headers(names(score)), format_percent(score))
}

describe_required <- function(test) {
  if (is.null(test$required) || !test$independent) {
    return(NULL)
  }
  numbers <- has_numbers(test$model)
  required <- (if (numbers) format_number else format_percent)(test$required)
  if (is.na(test$passed)) {
    obstacle <- obstacle_to_verdict(test)
    return(paste(": the required", toString(required), "cannot be judged", obstacle))
  }
  if (test$passed) {
    unsure <- numbers && any(test$errors$rmse_upr > test$required, na.rm = TRUE)
    limits <- if (unsure) toString(format_number(test$errors$rmse_upr, 3))
    doubt <- if (unsure) paste(", though its upper confidence limit is", limits)
    return(paste0(": meets the required ", toString(required), doubt))
  }
  if (length(required) > 1) {
    required <- paste(required, "for", test$errors$response)[!meets_required(test)]
  }
  paste(": does not meet the required", toString(required))
}

describe_recovery <- function(table) {
  if (any(is.finite(table[["recovery"]]))) {
    rmse <- sqrt(mean((table$found - table$amount)^2, na.rm = TRUE))
    ends <- format_number(range(table$recovery, finite = TRUE), 3)
    paste0(
      "These figures are of the signal. The amounts found have an RMSEP of ",
      format_number(rmse, 3), ", and recoveries of ", ends[1], "% to ", ends[2], "%."
    )
  }
}

number_findings <- function(test) {
  errors <- test$errors
  table <- test$predictions
  findings <- lapply(seq_len(nrow(errors)), function(k) {
    own <- if (nrow(errors) == 1) TRUE else table$response == errors$response[k]
    response_findings(errors[k, ], test$level, stats::median((table$upr - table$lwr)[own]))
  })
  if (nrow(errors) == 1) {
    return(findings[[1]])
  }
  paste0(errors$response, ": ", vapply(findings, paste, "", collapse = " "))
}

# Unusual samples get wide intervals, so their coverage means little without their `width`.
response_findings <- function(errors, level, width) {
  finding <- function(name, label, yes, no) {
    p <- errors[[paste0(name, "_p_value")]]
    if (!is.na(p)) {
      value <- format_number(errors[[name]], 3)
      verdict <- if (p < 1 - level) yes else no
      sprintf("The %s of %s %s (%s).", label, value, verdict, format_p_value(p))
    }
  }
  basis <- if (isTRUE(all.equal(errors$expected, errors$rmsecv))) "RMSECV" else "expected error"
  above <- paste("above the", basis, "of", format_number(errors$expected, 3))
  c(
    finding("bias", "bias", "is significant", "is not significant"),
    finding("slope", "slope", "differs from 1", "does not differ significantly from 1"),
    finding("sep", "SEP", paste("is", above), paste("is not significantly", above)),
    paste0(
      "The ", 100 * level, "% intervals (median width ", format_number(width, 3), ") hold ",
      format_percent(errors$coverage), " of the reference values."
    )
  )
}

format_p_value <- function(p) {
  if (p < 0.001) "p < 0.001" else if (p > 0.99) "p > 0.99" else paste("p =", format_number(p, 2))
}

class_findings <- function(test) {
  errors <- test$errors
  unknown <- setdiff(test$predictions$observed, test$model$outcome$names)
  classes <- test$classes
  lost <- setdiff(classes$class[classes$sensitivity %in% 0], unknown)
  untested <- untested_classes(test)
  c(
    sprintf(
      "The accuracy is %s, with %s%% limits of %s and %s.", format_percent(errors$accuracy),
      100 * test$level, format_percent(errors$accuracy_lwr), format_percent(errors$accuracy_upr)
    ),
    if (length(lost) > 0) paste0("Never found: ", toString(lost, 200), "."),
    if (length(unknown) > 0) paste0("Not known to the model: ", toString(unknown, 200), "."),
    if (length(untested) > 0) paste0("Not in the test set: ", toString(untested, 200), ".")
  )
}

describe_test_flags <- function(test) {
  table <- test$predictions[!duplicated(test$predictions$row), ]
  unlike <- sum(table$outlier | table$extrapolation)
  doubted <- if (has_numbers(test$model)) sum(table$fault == "reference") else 0
  c(
    if (unlike > 0) paste0("Flagged as unlike the training data: ", counted(unlike, "row"), "."),
    if (doubted > 0) {
      paste0("Check the reference values: a large error in ", counted(doubted, "ordinary row"), ".")
    }
  )
}

describe_left_out <- function(table) {
  counts <- table(table$reason)
  if (length(counts) > 0) {
    rows <- vapply(counts, counted, "", "row")
    paste0("Left out: ", toString(paste0(rows, " (", names(counts), ")")), ".")
  }
}

#' @export
headline_table.cuvette_test_set <- function(x) {
  x[["confusion"]] %||%
    x$errors[c("response", "n", "rmse", "bias", "sep", "slope", "intercept", "rpd", "r2")]
}

#' @export
summary.cuvette_test_set <- function(object, ...) {
  check_no_dots(...)
  table <- object$predictions
  flagged <- table$outlier | table$extrapolation | (table[["fault"]] %||% "none") != "none"
  flagged <- shown_predictions(table[utils::head(which(flagged), 100), ])
  new_summary(
    object,
    errors = captioned("Errors of the test samples", object$errors),
    classes = captioned("Test samples by class", object[["classes"]]),
    confusion = captioned("Test samples by observed and predicted class", object[["confusion"]]),
    flagged = captioned("Flagged test samples", flagged),
    left_out = captioned("Rows left out of the test", utils::head(object$left_out, 100))
  )
}

shown_predictions <- function(table) {
  table[!names(table) %in% c("row", "prob", "accepted", "t2_limit", "q_limit")]
}

#' @export
tidy.cuvette_test_set <- function(x, ...) {
  check_no_dots(...)
  x$predictions
}

#' @export
glance.cuvette_test_set <- function(x, ...) {
  check_no_dots(...)
  x$errors
}

#' @export
plot_types.cuvette_test_set <- function(object) {
  predicted <- function(object) plot_predictions(object$predictions, object$model$outcome$names)
  roc <- function(object) plot_roc(replace(object$predictions, "model", "Test samples"))
  c(
    if (has_numbers(object$model)) {
      list(predicted = plot_test_predictions, residuals = plot_test_residuals)
    } else {
      several <- has_classes(object$model) && sum(object$classes$n > 0) > 1
      list(confusion = predicted, roc = if (several) roc)
    },
    list(influence = if (!is.null(object$predictions[["q"]])) plot_test_influence)
  )
}

plot_test_predictions <- function(object) {
  errors <- object$errors
  measure <- if (object$independent) "RMSEP" else "RMSEC"
  plot <- plot_predictions(object$predictions, errors$response, if (nrow(errors) > 1) measure)
  if (nrow(errors) > 1 || !isTRUE(errors$slope != 0)) {
    return(plot)
  }
  shown <- lapply(errors[c("rmse", "bias", "slope")], format_number, 3)
  plot +
    ggplot2::geom_abline(
      slope = 1 / errors$slope, intercept = -errors$intercept / errors$slope, color = accent_color
    ) +
    ggplot2::labs(
      subtitle = sprintf("%s %s, bias %s, n = %s", measure, shown$rmse, shown$bias, errors$n),
      caption = paste("Solid: measured regressed on predicted, slope", shown$slope)
    )
}

plot_test_residuals <- function(object) {
  table <- object$predictions
  table$error <- table$observed - table$predicted
  name <- if (nrow(object$errors) == 1) shorten(object$errors$response, 40)
  table$response <- in_given_order(table[["response"]] %||% rep(name, nrow(table)))
  outside <- which(table$observed < table$lwr | table$observed > table$upr)
  beyond <- abs(table$error[outside]) / (table$upr - table$lwr)[outside]
  ggplot2::ggplot(table, ggplot2::aes(.data$predicted, .data$error)) +
    ggplot2::geom_linerange(
      ggplot2::aes(ymin = .data$lwr - .data$predicted, ymax = .data$upr - .data$predicted),
      color = "gray85"
    ) +
    geom_guide(ggplot2::geom_hline, yintercept = 0) +
    geom_samples(nrow(table)) +
    geom_labels(
      ggplot2::aes(label = shorten(.data$sample)), table[utils::head(outside[order(-beyond)], 8), ]
    ) +
    facet_if_several(table$response, "response", scales = "free") +
    ggplot2::labs(
      x = paste("Predicted", name), y = residual_label,
      subtitle = paste0("Gray: the ", 100 * object$level, "% prediction intervals")
    )
}

plot_test_influence <- function(object) {
  table <- object$predictions[!duplicated(object$predictions$row), ]
  measures <- c("t2", "q", "t2_limit", "q_limit")
  names(table)[match(measures, names(table))] <- paste0(".", measures)
  if (has_no_q(open_model(object$model), table)) {
    named <- layer_named(t2_alone, furthest_out(table), table, 0)
    plot <- plot_score_pair(t2_alone(table))
    return(plot + named + layer_t2_alone(table) + limits_subtitle(0.99, table))
  }
  ggplot2::ggplot(table, ggplot2::aes(.data$.t2, .data$.q)) +
    geom_samples(nrow(table)) +
    geom_guide(ggplot2::geom_vline, xintercept = unique(table$.t2_limit), na.rm = TRUE) +
    geom_guide(ggplot2::geom_hline, yintercept = unique(table$.q_limit), na.rm = TRUE) +
    geom_labels(ggplot2::aes(label = shorten(.data$sample)), furthest_out(table)) +
    ggplot2::labs(x = t2_label, y = q_label) +
    limits_subtitle(0.99, table)
}
