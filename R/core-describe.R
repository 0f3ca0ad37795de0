# What the headlines and summaries of models share, and the methods of a kind that has none.

# The `title` with the held-out error, how that was found, the data, and the kind's `details`.
model_headline <- function(model, title, details = NULL) {
  c(
    paste(c(title, describe_held_out(model)), collapse = ": "), describe_tuning(model),
    describe_training(model), details,
    describe_transfer(model) %||% if (has_response(model)) describe_training_error(model)
  )
}

describe_errors <- function(errors, numeric_name) {
  if ("rmse" %in% colnames(errors)) {
    return(paste(numeric_name, toString(format_number(errors[, "rmse"]), width = 60)))
  }
  paste("balanced accuracy", format_percent(errors[, "balanced_accuracy"]))
}

describe_held_out <- function(model) {
  errors <- model$tuned$errors
  if (!is.null(errors)) {
    # An uneven prior lowers the balanced accuracy of the best of models, but not its AUC.
    auc <- if (!is.null(model$settings[["prior"]])) stats::na.omit(errors[, "auc"])
    paste0(
      if (has_classes(model)) "cross-validated ", describe_errors(errors, "RMSECV"),
      sprintf(", AUC %.3f", auc)
    )
  }
}

describe_tuning <- function(model) {
  tuned <- model[["tuned"]]
  if (is.null(tuned)) {
    return(NULL)
  }
  expected <- if (has_classes(model)) {
    format_percent(max(0, tuned$errors[, "balanced_accuracy"] - tuned$optimism))
  } else {
    toString(format_number(tuned$errors[, "rmse"] * tuned$optimism, 3), 60)
  }
  r2 <- if (has_numbers(model)) toString(sprintf("%.3f", tuned$errors[, "r2"]), 60)
  c(
    paste0("Samples were held out by ", tuned$folds, sprintf(", and give an R2 of %s", r2), "."),
    if (tuned$chose) {
      paste0("These folds also chose the settings, so expect about ", expected, " for new samples.")
    },
    if (has_no_skill(model)) "That is no better than always predicting the mean.",
    if (length(tuned$edges) > 0) {
      paste0("At the edge of the search range: ", toString(tuned$edges), ".")
    }
  )
}

has_no_skill <- function(model) {
  has_numbers(model) && isTRUE(all((1 - model$tuned$errors[, "r2"]) * model$tuned$optimism^2 >= 1))
}

describe_training <- function(model) {
  steps <- vapply(model[["chain"]] %||% model$settings$prep, format, "")
  steps <- c(steps, if (model$settings$scale) "autoscaling")
  replicates <- model[["replicates"]]
  noun <- if (isTRUE(replicates$count < model$samples)) "row" else "sample"
  c(
    paste0(
      "Fitted to ", counted(model$samples, noun), " and ",
      counted(model$blueprint$width, "variable"), "."
    ),
    if (noun == "row") describe_replicates(replicates),
    describe_exclusions(model),
    if (length(steps) > 0) {
      chosen <- if (!is.null(model$choices$prep)) ", chosen by cross-validation"
      paste0("Preprocessing", chosen, ": ", paste(steps, collapse = ", then "), ".")
    },
    describe_kept_variables(model), describe_transform(model),
    describe_prior(model$settings[["prior"]])
  )
}

describe_replicates <- function(replicates) {
  groups <- paste("kept together, in", counted(replicates$count, "group"))
  switch(replicates$by,
    given = paste0("Replicates are ", groups, "."),
    names = paste0("Rows that are replicates by their names are ", groups, "."),
    response = paste0(
      "Rows with an equal response and nearly equal values were taken for replicates, and are ",
      groups, r_advice("; groups = FALSE parts them"), "."
    )
  )
}

describe_transform <- function(model) {
  power <- model[["lambda"]]
  if (!is.null(power)) {
    scale <- c("logarithm", "square root", "inverse")[match(power, transform_powers)]
    paste0(
      "The fit is to the ", if (is.na(scale)) paste("power", format_number(power, 3)) else scale,
      " of the response", if (is.character(model$settings$transform)) ", chosen by Box-Cox",
      "; predictions are in the original units."
    )
  }
}

describe_response <- function(model) {
  names <- model$outcome$names
  if (has_classes(model)) counted(length(names), "class", "classes") else toString(names, 60)
}

# The response as the engine sees it.
fitted_scale <- function(model) {
  power <- model[["lambda"]] %||% 1
  name <- describe_response(model)
  if (power == 0) paste0("log(", name, ")") else paste0(name, if (power != 1) paste0("^", power))
}

describe_training_error <- function(model) {
  if (!has_data(model)) {
    return("The training data were removed.")
  }
  paste0(
    "Training ", describe_errors(training_measures(model, auc = FALSE), "error (RMSEC)"),
    if (is.null(model[["tuned"]])) r_advice("; cross_validate() gives the figure for new samples"),
    "."
  )
}

# A summary of a model with a response: its errors, and then the tables of its kind.
model_summary <- function(model, ...) {
  errors <- function(found) if (!is.null(found)) error_table(list(found), model$outcome$names)
  new_summary(
    model,
    held_out = captioned("Errors of the held-out samples", errors(model$tuned$errors)),
    held_out_classes = captioned("Held-out samples by class", held_out_classes(model)),
    training = captioned("Training errors", errors(if (has_data(model)) training_measures(model))),
    choices = captioned("Candidates for preprocessing and transform", model[["choices"]]), ...
  )
}

held_out_classes <- function(model) {
  held <- model[["held_out"]]
  if (has_classes(model) && !is.null(held$values)) {
    class_rates(table(model$data$y[held$rows], winning_class(held$values, model$outcome)))
  }
}

#' @export
headline.cuvette_model <- function(x) {
  if (has_trait(x, "linear")) {
    return(regression_headline(x))
  }
  settings <- vapply(chosen_settings(x), function(value) toString(format_number(value)), "")
  model_headline(x, paste0(
    "A ", model_kind(x), " model", if (has_response(x)) paste(" of", describe_response(x)),
    if (length(settings) > 0) paste(" with", toString(paste(names(settings), settings)))
  ))
}

#' @export
summary.cuvette_model <- function(object, ...) {
  check_no_dots(...)
  summary_tables(open_model(object))
}

# The result of new_summary().
summary_tables <- function(model) {
  UseMethod("summary_tables")
}

#' @export
summary_tables.cuvette_model <- function(model) {
  if (has_trait(model, "linear")) {
    return(regression_summary(model))
  }
  if (!has_response(model)) {
    return(new_summary(model, model = captioned("Model", glance(model))))
  }
  model_summary(model, validation = captioned("Candidates", model[["validation"]]))
}

#' @export
tidy.cuvette_model <- function(x, table = NULL, ...) {
  check_no_dots(...)
  model <- open_model(x)
  tables <- c(tidy_tables(model), if (has_trait(model, "latent")) list(loadings = loadings_table))
  tables[[check_choice(table %||% names(tables)[1], unique(names(tables)), "table")]](model)
}

# A named list of functions of the model, the default first.
tidy_tables <- function(model) {
  UseMethod("tidy_tables")
}

#' @export
tidy_tables.cuvette_model <- function(model) {
  if (has_trait(model, "linear")) {
    return(list(terms = regression_table, jackknife = jackknife_table))
  }
  list(terms = importance_table)
}

#' @export
coef.cuvette_model <- function(object, ...) {
  check_no_dots(...)
  model_coefficients(open_model(object))
}

model_coefficients <- function(model) {
  UseMethod("model_coefficients")
}

#' @export
model_coefficients.cuvette_model <- function(model) {
  if (!has_trait(model, "linear")) {
    abort_input("This kind of model has no coefficients; see {.fn tidy}.", "type", NULL)
  }
  result <- coefficient_matrix(model)
  if (ncol(result) == 1) result[, 1] else result
}
