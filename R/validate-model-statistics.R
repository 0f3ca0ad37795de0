# The statistics of a test set. `groups` has the replicates of each row that counts.

test_statistics <- function(model, predictions, groups, level) {
  groups <- groups[match(predictions$row, sort(unique(predictions$row)))]
  if (has_members(model)) {
    found <- unclass(member_errors(predictions$observed, predictions$accepted, NULL))
    tables <- c("classes", "confusion")
    return(c(list(errors = new_table(found[!names(found) %in% tables])), found[tables]))
  }
  if (has_classes(model)) {
    return(class_test(predictions, groups, level))
  }
  names <- model$outcome$names
  held_out <- calibration_errors(model)$held_out
  rows <- lapply(seq_along(names), function(k) {
    own <- if (length(names) == 1) TRUE else predictions$response == names[k]
    if (!any(own)) {
      abort_input("{.arg newdata} has no reference value of {.val {names[k]}}.", "missing", NULL)
    }
    expected <- expected_errors(model, c(held_out[k, "rmse"], NA)[[1]], k)
    count <- model$replicates$count %||% model$samples
    number_test(predictions[own, ], groups[own], level, expected, count)
  })
  errors <- error_table(rows, names[1])
  list(errors = new_table(c(list(response = names), errors)))
}

# What a transfer leaves against reference values holds the model's own error already.
expected_errors <- function(model, rmsecv, k) {
  tuned <- model[["tuned"]]
  own <- rmsecv * if (isTRUE(tuned$chose)) rep_len(tuned$optimism, k)[k] else 1
  left <- model[["transfer"]]$after[k] %||% 0
  both <- if (isTRUE(model[["transfer"]]$references)) max(own, left) else sqrt(own^2 + left^2)
  c(rmsecv = rmsecv, expected = both)
}

# `expected` is from expected_errors(), and rests on `count` samples.
number_test <- function(table, groups, level, expected, count) {
  plain <- numeric_errors(table$observed, table$predicted)
  errors <- table$predicted - table$observed
  means <- rowsum(cbind(table$observed, table$predicted, errors^2), groups) /
    as.vector(rowsum(rep(1, nrow(table)), groups))
  n <- nrow(means)
  differences <- means[, 2] - means[, 1]
  t(c(
    plain[c("n", "rmse", "bias", "sep")], observed_line(table$observed, table$predicted)[1:2],
    bias_p_value = two_sided(mean(differences), stats::sd(differences) / sqrt(n), n - 1),
    slope_p_value = observed_line(means[, 1], means[, 2])[["p_value"]],
    plain[c("rpd", "r2", "mae", "max_error")],
    coverage = mean(table$lwr <= table$observed & table$observed <= table$upr),
    rmse_limits(plain[["rmse"]], means[, 3], level), expected,
    sep_p_value = if (n > 1) {
      stats::pf((plain[["sep"]] / expected[["expected"]])^2, n - 1, count, lower.tail = FALSE)
    } else {
      NA
    }
  ))
}

observed_line <- function(observed, predicted) {
  x <- predicted - mean(predicted)
  y <- observed - mean(observed)
  slope <- if (sum(x^2) > 0) sum(x * y) / sum(x^2) else NA
  df <- length(x) - 2
  c(
    slope = slope, intercept = mean(observed) - slope * mean(predicted),
    p_value = two_sided(slope - 1, sqrt(sum((y - slope * x)^2) / max(df, 1) / sum(x^2)), df)
  )
}

two_sided <- function(estimate, se, df) {
  if (df < 1 || is.na(estimate)) {
    return(NA_real_)
  }
  if (estimate == 0) 1 else 2 * stats::pt(-abs(estimate / se), df)
}

# From the chi-squared distribution, with fewer degrees of freedom where the `squares` of the errors
# have heavier tails than those of normal ones.
rmse_limits <- function(rmse, squares, level) {
  df <- length(squares) * min(1, 2 * mean(squares)^2 / stats::var(squares), na.rm = TRUE)
  limits <- rmse * sqrt(df / stats::qchisq((1 + c(level, -level)) / 2, df))
  stats::setNames(limits, c("rmse_lwr", "rmse_upr"))
}

class_test <- function(predictions, groups, level) {
  found <- class_errors(predictions$observed, predictions$predicted, predictions$prob)
  n <- length(unique(groups))
  right <- found$accuracy * n
  list(
    errors = new_table(c(unclass(found)[c("n", "accuracy", "balanced_accuracy", "auc")], list(
      accuracy_lwr = stats::qbeta((1 - level) / 2, right, n - right + 1),
      accuracy_upr = stats::qbeta((1 + level) / 2, right + 1, n - right)
    ))),
    classes = found$classes, confusion = found$confusion
  )
}

# The one figure by which a model of classes is judged, under its name. Without strangers, or
# without members, SIMCA has no efficiency.
class_score <- function(errors) {
  measures <- c("balanced_accuracy", "efficiency", "sensitivity", "specificity")
  scores <- unlist(errors[intersect(measures, names(errors))])
  scores[order(is.na(scores))[1]]
}
