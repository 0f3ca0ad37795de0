# What a model predicts: numbers, classes, membership or nothing. An outcome turns the response into
# the engine's targets, the engine's outputs into values for the user, and both into errors.

new_outcome <- function(y) {
  if (is.factor(y)) {
    outcome <- list(names = levels(y), ordered = is.ordered(y))
    kind <- if (is_membership(y)) "cuvette_members" else "cuvette_classes"
    return(`class<-`(outcome, c(kind, "cuvette_outcome")))
  }
  `class<-`(list(names = colnames(y)), c(if (!is.null(y)) "cuvette_numbers", "cuvette_outcome"))
}

has_response <- function(model) {
  !is.null(model$outcome$names)
}

has_numbers <- function(model) {
  inherits(model$outcome, "cuvette_numbers")
}

has_classes <- function(model) {
  inherits(model$outcome, "cuvette_classes")
}

# The response as the engine sees it.
outcome_targets <- function(outcome, y) {
  UseMethod("outcome_targets")
}

#' @export
outcome_targets.cuvette_outcome <- function(outcome, y) {
  y
}

# A matrix in the user's units, or of probabilities.
outcome_values <- function(outcome, outputs) {
  UseMethod("outcome_values")
}

#' @export
outcome_values.cuvette_outcome <- function(outcome, outputs) {
  outputs
}

# The outcome with what outcome_values() needs. `outputs` are held-out ones of the `rows`.
learn_outcome <- function(outcome, model, y, rows = NULL, outputs = NULL) {
  UseMethod("learn_outcome")
}

#' @export
learn_outcome.cuvette_outcome <- function(outcome, model, y, rows = NULL, outputs = NULL) {
  outcome
}

# The outcome of a tuned model. A class that no fit could be tested on has only its training outputs
# to show where it lies.
tuned_outcome <- function(model, data, tuning) {
  held <- tuning$held_out
  seen <- tuning[["seen"]] %||% seq_along(held$rows)
  rows <- held$rows[seen]
  outputs <- held$outputs[seen, , drop = FALSE]
  if (learns_from_held_out(model)) {
    others <- which(!data$y %in% data$y[rows])
    rows <- c(rows, others)
    outputs <- rbind(outputs, if (length(others) > 0) {
      predict_prepared(model, data$x[others, , drop = FALSE])
    })
  }
  learn_outcome(model$outcome, model, data$y, rows, outputs)
}

# The types of prediction, each a function of the engine's outputs and the names of the samples.
outcome_types <- function(outcome) {
  UseMethod("outcome_types")
}

#' @export
outcome_types.cuvette_outcome <- function(outcome) {
  list(response = function(outputs, samples = NULL) `rownames<-`(outputs, samples))
}

# For the tuner, from the held-out outputs of all candidates. `held` has the `rows`, their `fold`
# and their `count` without replicates. Returns the `loss` of each row and candidate; for each
# candidate the `score` to minimize, a second one for a `tie`, and a row of the `table` to show;
# and the `outputs`.
outcome_losses <- function(outcome, model, folds, held, predicted, metric) {
  UseMethod("outcome_losses")
}
