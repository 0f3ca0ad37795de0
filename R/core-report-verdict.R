# The head of a report: what was found, and the errors that it rests on.

report_verdict <- function(object, validation, test, page) {
  if (is.null(test) && !leads_with_errors(object)) {
    return(markdown_headline(page$plain(headline(object))))
  }
  errors <- errors_by_set(object, validation, test)
  lines <- if (is.null(test)) untested_verdict(object, errors) else headline(test)
  moved <- if (!is.null(object[["transfer"]])) {
    "The errors of calibration and cross-validation are from the instrument before the transfer."
  }
  tuning <- if (isTRUE(object$tuned$chose)) tuning_terms
  terms <- if (has_numbers(object)) {
    c(error_terms, if (!is.null(test)) test_terms)
  } else if (has_classes(object)) {
    class_terms
  } else {
    member_terms
  }
  c(
    "## Verdict", "", markdown_headline(page$plain(c(lines, moved, describe_exclusions(object)))),
    page$table("Errors of calibration, cross-validation and test", errors),
    page$text(c(terms, tuning))
  )
}

# A surface, a line and a forecast have a better headline of their own.
leads_with_errors <- function(object) {
  inherits(object, "cuvette_model") && has_response(object) && !is_of_series(object) &&
    !has_trait(object, "exact")
}

untested_verdict <- function(model, errors) {
  held <- errors[startsWith(as.character(errors$samples), "Cross"), ]
  c(
    if (NROW(held) == 0) {
      paste("This model of", describe_response(model), "has not been validated")
    } else {
      strictest <- held[held$samples == held$samples[nrow(held)], ]
      paste(describe_result(strictest, model, "RMSECV"), "by cross-validation")
    },
    "This report has no test on independent samples."
  )
}

errors_by_set <- function(model, validation, test) {
  own <- lapply(drop_null(calibration_errors(model)), function(measures) {
    error_table(list(measures), model$outcome$names)
  })
  nested <- if (length(unique(validation$errors$model)) == 1) test_errors(validation)
  tuned <- isTRUE(model$tuned$chose)
  tables <- drop_null(list(
    "Calibration" = own$training,
    "Cross-validation, as tuned" = if (is.null(nested) || tuned) own$held_out,
    "Cross-validation, tuning repeated" = nested,
    "Test set" = if (isTRUE(test$independent)) test$errors
  ))
  sets <- if (tuned) names(tables) else sub(",.*", "", names(tables))
  measures <- c(
    "rmse", "bias", "r2", "rpd", "accuracy", "balanced_accuracy", "auc", "sensitivity",
    "specificity", "efficiency"
  )
  do.call(rbind, unname(Map(sets, tables, f = function(set, table) {
    name <- c(Ca = "RMSEC", Cr = "RMSECV", Te = "RMSEP")[[substr(set, 1, 2)]]
    keys <- drop_null(list(
      samples = set, response = if (nrow(table) > 1) model$outcome$names,
      measure = if (has_numbers(model)) name,
      n = table[["n"]] %||% length(unique(validation$predictions$row))
    ))
    new_table(c(lapply(keys, rep_len, nrow(table)), table[intersect(measures, names(table))]))
  })))
}
