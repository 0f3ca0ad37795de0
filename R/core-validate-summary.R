# Summaries of a validation.

is_classification <- function(validation) {
  is.factor(validation$predictions$observed)
}

main_measure <- function(validation) {
  accepted <- validation$predictions[["accepted"]]
  if (!is.null(accepted)) {
    return(if (ncol(accepted) > 1) "efficiency" else "sensitivity")
  }
  if (is_classification(validation)) "balanced_accuracy" else "rmse"
}

# Applies `summarize` to the rows of each combination of those `by` columns that the table has,
# in order of appearance. It returns a named list of single values.
summarize_by <- function(table, by, summarize) {
  by <- intersect(by, names(table))
  key <- Reduce(function(key, column) {
    key <- key * (nrow(table) + 1) + match(column, column)
    match(key, key)
  }, table[by], 0)
  rows <- unname(split(seq_len(nrow(table)), key))
  values <- lapply(rows, function(i) summarize(lapply(table, take_rows, i)))
  columns <- lapply(stats::setNames(nm = names(values[[1]])), function(name) {
    unlist(lapply(values, `[[`, name))
  })
  new_table(c(lapply(table[by], `[`, vapply(rows, `[`, 1L, 1)), columns))
}

pooled_errors <- function(validation, by = "repetition") {
  summarize_by(validation$predictions, c("model", "response", by), function(rows) {
    if (!is.null(rows[["accepted"]])) {
      return(as.list(member_measures(rows$observed, rows$accepted)))
    }
    if (is.factor(rows$observed)) {
      return(as.list(class_measures(rows$observed, rows$predicted, rows[["prob"]])))
    }
    as.list(numeric_errors(rows$observed, rows$predicted))
  })
}

# The mean of each measure by model, with the spread of the main ones among the rows of `spread`.
average_errors <- function(errors, spread = errors) {
  by <- c("model", "response")
  measures <- setdiff(names(errors), c(by, "split", "repetition", "n"))
  main <- intersect(c("rmse", "mae", "accuracy", "sensitivity"), measures)
  means <- summarize_by(errors, by, function(rows) {
    replace(lapply(rows[measures], mean), measures == "max_error", max(0, rows[["max_error"]]))
  })
  spreads <- summarize_by(spread, by, function(rows) lapply(rows[main], stats::sd))
  at <- match(row_keys(means), row_keys(spreads))
  means[paste0(main, "_sd")] <- lapply(spreads[main], `[`, at)
  first <- c(intersect(by, names(means)), rbind(main, paste0(main, "_sd")))
  means[union(first, names(means))]
}

row_keys <- function(table) {
  paste(table$model, table[["response"]], sep = "\r")
}

test_errors <- function(validation) {
  pooled <- pooled_errors(validation)
  table <- average_errors(pooled, if (max(pooled$repetition) > 1) pooled else validation$errors)
  if (max(pooled$repetition) > 1) {
    # A small test set shows neither the spread of the response nor every class.
    whole <- pooled_errors(validation, NULL)
    shared <- intersect(c("sep", "rpd", "r2", "cor2", "balanced_accuracy", "auc"), names(whole))
    table[shared] <- whole[shared]
  }
  if (paired_measure(validation) == "mae") {
    table$rmse_sd <- NA_real_
  }
  table
}

# The RMSE of a split with one test sample is only its absolute error, and a small split lacks some
# of the classes.
paired_measure <- function(validation) {
  if (!is.null(validation$predictions[["accepted"]])) {
    return(main_measure(validation))
  }
  single <- all(validation$errors$n == 1)
  if (is_classification(validation)) "accuracy" else if (single) "mae" else "rmse"
}

# Every pair of a few models; of many, each against the best.
model_pairs <- function(validation) {
  models <- unique(validation$errors$model)
  if (length(models) <= 4) {
    return(if (length(models) > 1) utils::combn(models, 2, simplify = FALSE))
  }
  best <- glance(validation)$model
  lapply(setdiff(models, best), c, best)
}

paired_differences <- function(validation) {
  measure <- paired_measure(validation)
  errors <- validation$errors
  do.call(rbind, lapply(model_pairs(validation), function(pair) {
    table <- errors[errors$model == pair[1], ]
    table$versus <- pair[2]
    table$difference <- table[[measure]] - errors[errors$model == pair[2], measure]
    table$overlap <- table$n / validation$training$n[errors$model == pair[1]]
    summarize_by(table, c("model", "versus", "response"), function(rows) {
      d <- rows$difference
      se <- stats::sd(d) * sqrt(1 / length(d) + mean(rows$overlap))
      half <- if (length(d) > 1) stats::qt(0.975, length(d) - 1) * se else NA
      list(
        difference = mean(d), sd = stats::sd(d), lower = mean(d) - half, upper = mean(d) + half,
        wins = sum(if (is_classification(validation)) d > 0 else d < 0), splits = length(d)
      )
    })
  }))
}

settings_ranges <- function(settings) {
  names <- setdiff(names(settings), c("model", "split"))
  do.call(rbind, lapply(names, function(name) {
    used <- settings[!is.na(settings[[name]]), ]
    used$setting <- name
    summarize_by(used, c("model", "setting"), function(rows) {
      values <- sort(rows[[name]])
      at <- c(lowest = 1, median = ceiling(length(values) / 2), highest = length(values))
      stats::setNames(as.list(format_number(values[at])), names(at))
    })
  }))
}

# To a chemist a test error is an RMSEP, which only a test set that is set aside gives.
errors_title <- function(validation) {
  set_aside <- validation$folds$scheme %in% c("split", "holdout")
  if (set_aside) "Test errors" else "Cross-validated errors"
}

#' @export
headline.cuvette_validation <- function(x) {
  tuned <- "Preprocessing and tuning were repeated inside each split."
  grouped <- x$groups < x$samples
  tested <- counted(length(unique(x$predictions$row)), if (grouped) "row" else "sample")
  warnings <- x[["warnings"]]
  c(
    paste0(errors_title(x), " on ", tested, ", by ", format(x$folds)), tuned,
    if (grouped) paste("Replicates stayed together, in", x$groups, "groups."),
    sprintf(
      "%s, in %d of %d splits: %s", warnings$model, warnings$splits, max(x$errors$split),
      warnings$warning
    )
  )
}

#' @export
headline_table.cuvette_validation <- function(x) {
  table <- test_errors(x)
  without_empty_columns(table[setdiff(names(table), c("mae_sd", "max_error", "sep", "cor2"))])
}

#' @export
summary.cuvette_validation <- function(object, ...) {
  check_no_dots(...)
  object <- open_stored(object)
  repeated <- max(object$errors$repetition) > 1
  measure <- measure_labels[[paired_measure(object)]]
  predictions <- object$predictions
  training <- object$training[setdiff(names(object$training), c("bias", "sep", "rpd"))]
  new_summary(
    object,
    test = captioned(
      paste0(errors_title(object), " (sd: between ", if (repeated) "repeats" else "splits", ")"),
      test_errors(object)
    ),
    training = captioned("Training errors (sd: between splits)", average_errors(training)),
    differences = captioned(
      paste("Mean over splits of the difference in", measure, "(model less versus), 95% interval"),
      paired_differences(object)
    ),
    settings = captioned("Settings used in the splits", settings_ranges(object$settings)),
    classes = if (is_classification(object)) {
      captioned("Test predictions of each class", rates_by_model(predictions))
    },
    confusion = if (is_classification(object)) {
      captioned("Test predictions by observed class", confusion_table(predictions))
    }
  )
}

rates_by_model <- function(predictions) {
  rows <- split(predictions, in_given_order(predictions$model))
  do.call(rbind, unname(Map(function(own, model) {
    accepted <- own[["accepted"]]
    cbind(model = model, if (is.null(accepted)) {
      class_rates(confusion_counts(own))
    } else {
      member_rates(own$observed, accepted)
    })
  }, rows, names(rows))))
}

# A row for each model and observed class, and a column for each predicted class.
confusion_table <- function(predictions) {
  rows <- split(predictions, in_given_order(predictions$model))
  do.call(rbind, unname(Map(function(own, model) {
    counts <- unclass(confusion_counts(own))
    keys <- list(model = rep(model, nrow(counts)), observed = rownames(counts))
    new_table(c(keys, matrix_columns(counts)))
  }, rows, names(rows))))
}

#' @export
tidy.cuvette_validation <- function(x, ...) {
  check_no_dots(...)
  test_errors(open_stored(x))
}

#' @export
augment.cuvette_validation <- function(x, ...) {
  check_no_dots(...)
  x$predictions
}

# The best model; for several responses, on the first.
#' @export
glance.cuvette_validation <- function(x, ...) {
  table <- tidy(x, ...)
  table <- table[(table[["response"]] %||% "") == (table[["response"]][1] %||% ""), ]
  best <- order(table[[main_measure(x)]], decreasing = is_classification(x))[1]
  new_table(as.list(table[best, ]))
}
