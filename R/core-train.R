#' What every model does
#'
#' All `fit_*()` models take their data, and give their results, in the same way.
#'
#' @section Input:
#' Give a matrix or data frame `x` and a response `y`, or a formula and a data frame. A term may
#' be a matrix column (`fat ~ spectra`), a transformation (`log(weight)`) or an interaction.
#' It must depend on its own row only, so `scale(a)` and `poly(a, 2)` are refused.
#' `.` stands for all other columns but the one that holds `groups`, and a text column `sample`,
#' which names the rows. Text, infinite values and missing responses are errors: no row is ever
#' dropped. A constant column that cannot be scaled is ignored, with a warning.
#'
#' @section Tuning and validation:
#' A setting left `NULL` is chosen by cross-validation, and one that is given is kept. The error
#' that guided the choice is too hopeful; [cross_validate()] repeats the preprocessing and the
#' choice inside each fold, and gives the error to expect of new samples.
#'
#' @section Methods:
#' `print()` gives the answer and `summary()` the tables. [predict()][predict.cuvette_model],
#' [augment()][augment.cuvette_model], `tidy()` and `glance()` give values by sample, by variable
#' and for the whole model. [autoplot()][autoplot.cuvette_model] returns a ggplot, and `plot()`
#' draws it.
#'
#' @section Storage and reproducibility:
#' A model is a plain list, which [saveRDS()] stores for later versions of the package.
#' [strip_data()] removes the training data. [set.seed()] fixes every result, whatever the number
#' of threads or the future plan.
#'
#' @param x A numeric matrix or data frame, one row a sample; or a formula. Of a data frame with a
#'   matrix column `spectra`, that column is used.
#' @param y The response, one value or row for each sample; after a formula, the data frame.
#' @param data A data frame, if `x` is a formula.
#' @param ... Only `formula`, another name for `x`; and `seed`, a whole number, to repeat a fit
#'   whose `seed` field or report gives it. An unknown argument is an error.
#' @param prep A step such as [prep_snv()], or a list of steps. They are learned on the training
#'   rows and repeated on new ones.
#' @param scale Logical: autoscale the variables after `prep`?
#' @param groups A vector that marks replicates, or the name of a column that does. No split
#'   separates a group. By default, rows with the same name in a text column `sample` are
#'   replicates. Rows that are exact copies in `x` and `y` always are.
#' @param folds The splits for tuning: a scheme such as [folds_loo()], or a vector of fold
#'   numbers, which is taken as given. The default is 10 random folds, or as many as there are
#'   groups if that is fewer.
#' @name cuvette_model
#' @aliases models
NULL

# `input` is from training_input(). `settings` holds everything needed to fit again on other
# rows: prep, scale and folds where the kind has them, and its own arguments, NULL to tune.
fit_model <- function(kind, input, settings, call = rlang::caller_env()) {
  settings$prep <- as_steps(settings$prep, call)
  settings$scale <- check_flag(settings$scale %||% FALSE, "scale", call)
  settings["folds"] <- list(as_folds(settings$folds, input$data, call))
  check_steps_fit(settings$prep, input$blueprint, call)
  y <- input$data$y
  blueprint <- c(input$blueprint, list(
    responses = colnames(y), classes = levels(y), resampled = starts_with_resample(settings$prep)
  ))
  model <- structure(
    list(format_version = format_version, settings = settings, blueprint = blueprint),
    class = c(paste0("cuvette_", kind), "cuvette_model")
  )
  refit(model, input$data, input[["seed"]] %||% new_seed(), call)
}

refit <- function(model, data, seed, call = NULL) {
  kept <- model[c("format_version", "settings", "blueprint")]
  blank <- structure(kept, class = class(model))
  fields <- with_seed(seed, train_model(blank, data, call))
  structure(
    c(fields, kept, list(samples = nrow(data$x), data = data, seed = seed)),
    class = class(model)
  )
}

# ---- What each kind of model supplies ----

# The fitted fields, with the learned steps as `prep`. `model` has only settings and blueprint.
train_model <- function(model, data, call) {
  UseMethod("train_model")
}

# A numeric matrix for preprocessed rows: a column for each response, for each class (the
# highest wins), or, for a model without a response, whatever predict() should return.
predict_rows <- function(model, x) {
  UseMethod("predict_rows")
}

# A named list of the values in use for the settings that can be tuned.
chosen_settings <- function(model) {
  UseMethod("chosen_settings")
}

#' @export
chosen_settings.cuvette_model <- function(model) {
  list()
}

# ---- For train_model() ----

# Learns `prep`, then the scaling: list(steps, x).
learn_model_prep <- function(model, x, call) {
  learn_prep(c(model$settings$prep, if (model$settings$scale) list(prep_scale())), x, call)
}

# The model with its row-by-row steps already applied to its data, to spare each fold that work.
with_fixed_steps_done <- function(model, call = NULL) {
  steps <- model$settings$prep
  fixed <- seq_along(steps) <= count_fixed_steps(steps)
  model$data$x <- learn_prep(steps[fixed], model$data$x, call)$x
  model$settings$prep <- steps[!fixed]
  model
}

# ---- Kinds of response ----

has_response <- function(model) {
  !is.null(model$blueprint$responses) || has_classes(model)
}

has_classes <- function(model) {
  !is.null(model$blueprint$classes)
}
