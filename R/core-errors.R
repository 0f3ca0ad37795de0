#' Measure the errors of predictions
#'
#' Compares predictions with reference values, for example those of a test set.
#'
#' With e = predicted - observed:
#' * `mae`, `rmse`, `max_error`: the mean absolute, root mean square and largest absolute e.
#' * `bias`: the mean of e. `sep`: the standard deviation of e, the error left without the bias.
#' * `rpd`: the standard deviation of the observed values divided by `sep`.
#' * `r2`: 1 - sum(e^2) / sum((observed - mean(observed))^2). It is negative for predictions
#'   that are worse than the mean.
#' * `cor2`: the squared correlation, which many papers call R2. It is blind to bias and slope.
#'
#' Pairs with a missing value are left out, with a message.
#'
#' @param observed,predicted Numeric vectors of equal length, matrices with a column for each
#'   response, or class labels (factors or text).
#' @returns For numbers, a data frame with `n` and the measures above, a row for each response.
#'   For classes, a list of `n`, `accuracy`, and the `confusion` table, observed classes in rows.
#' @examples
#' prediction_errors(1:4, 1:4 + 2)
#' prediction_errors(c("a", "a", "b"), c("a", "b", "b"))
#' @export
prediction_errors <- function(observed, predicted) {
  call <- rlang::current_env()
  if (NROW(observed) != NROW(predicted) || NCOL(observed) != NCOL(predicted)) {
    abort_input(
      "{.arg observed} has {NROW(observed)} x {NCOL(observed)} values, but {.arg predicted} has
       {NROW(predicted)} x {NCOL(predicted)}.", "size"
    )
  }
  if (is_class_labels(observed) != is_class_labels(predicted)) {
    abort_input("{.arg observed} and {.arg predicted} must both be numbers or classes.", "type")
  }
  kept <- stats::complete.cases(observed, predicted)
  if (!any(kept)) {
    abort_input("There is no complete pair of {.arg observed} and {.arg predicted}.", "missing")
  }
  if (!all(kept)) {
    inform_fit("Leaving out {listing('row', which(!kept))}: a value is missing.", "missing")
  }
  if (is_class_labels(observed)) {
    return(class_errors(observed[kept], predicted[kept]))
  }
  observed <- as_numeric_matrix(observed, "observed", call)
  predicted <- as_numeric_matrix(predicted, "predicted", call)
  if (!is.null(colnames(observed)) && setequal(colnames(observed), colnames(predicted))) {
    predicted <- predicted[, colnames(observed), drop = FALSE]
  }
  check_cells(observed, gaps = TRUE, "observed")
  check_cells(predicted, gaps = TRUE, "predicted")
  measures <- error_measures(take_rows(observed, kept), take_rows(predicted, kept))
  error_table(list(measures), variable_names(observed))
}

class_errors <- function(observed, predicted) {
  classes <- union(levels(as.factor(observed)), levels(as.factor(predicted)))
  confusion <- table(observed = factor(observed, classes), predicted = factor(predicted, classes))
  n <- sum(confusion)
  structure(
    list(n = n, accuracy = sum(diag(confusion)) / n, confusion = confusion),
    class = c("cuvette_class_errors", "cuvette_result")
  )
}

#' @export
headline.cuvette_class_errors <- function(x) {
  paste0("Accuracy ", format_percent(x$accuracy), " on ", counted(x$n, "sample"))
}

#' @export
headline_table.cuvette_class_errors <- function(x) {
  x$confusion
}

# A matrix with a row for each response. `predicted` is from predict_rows().
error_measures <- function(observed, predicted) {
  if (is.factor(observed)) {
    right <- max.col(predicted, "first") == as.integer(observed)
    return(cbind(n = length(right), accuracy = mean(right)))
  }
  if (ncol(observed) == 1) {
    return(t(numeric_errors(observed, predicted)))
  }
  t(sapply(seq_len(ncol(observed)), function(k) numeric_errors(observed[, k], predicted[, k])))
}

numeric_errors <- function(observed, predicted) {
  n <- length(observed)
  e <- predicted - observed
  bias <- sum(e) / n
  observed <- observed - sum(observed) / n
  predicted <- predicted - sum(predicted) / n
  squares <- sum(e * e)
  # What a single sample, or equal ones, cannot show is NA.
  total <- sum(observed * observed)
  total[total == 0] <- NA
  sep <- if (n > 1) sqrt(sum((e - bias)^2) / (n - 1)) else NA
  e <- abs(e)
  c(
    n = n, mae = sum(e) / n, rmse = sqrt(squares / n), max_error = max(e), bias = bias, sep = sep,
    rpd = sqrt(total / (n - 1)) / sep, r2 = 1 - squares / total,
    cor2 = sum(observed * predicted)^2 / total / sum(predicted * predicted)
  )
}

# Stacks a list of error_measures(). `keys` are columns with a value for each element.
error_table <- function(measures, responses, keys = list()) {
  each <- nrow(measures[[1]])
  stacked <- do.call(rbind, measures)
  columns <- lapply(stats::setNames(nm = colnames(stacked)), function(name) stacked[, name])
  columns$n <- as.integer(columns$n)
  response <- if (each > 1) list(response = rep(responses, length(measures)))
  new_table(c(lapply(keys, rep, each = each), response, columns))
}

# Observed and predicted side by side, one response under another. `keys` have a value a row.
prediction_table <- function(observed, predicted, keys = list()) {
  if (is.factor(observed)) {
    values <- list(observed = observed, predicted = winning_class(predicted, levels(observed)))
    return(new_table(c(keys, values)))
  }
  m <- ncol(observed)
  response <- if (m > 1) list(response = rep(colnames(observed), each = nrow(observed)))
  values <- list(observed = as.vector(observed), predicted = as.vector(predicted))
  new_table(c(lapply(keys, rep, times = m), response, values))
}
