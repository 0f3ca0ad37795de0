#' Preprocess spectra or a table
#'
#' Runs a chain of preprocessing steps and returns the result, to look at or to use elsewhere.
#' To model the result, give the steps to the model's `prep` argument instead: the model then
#' repeats them on new samples, and validation learns them again in each fold.
#'
#' The axis of the spectra is read from the column names (`900`, `"900 nm"` or `X900`). Without
#' such names it is 1, 2, 3 and so on.
#'
#' @param x A numeric matrix or data frame, one row a sample; or a vector, for one spectrum. Of a
#'   data frame with a matrix column `spectra`, that column is used.
#' @param prep A step such as [prep_snv()], or a list of steps to run in order.
#' @param newdata Optional samples to process with what the steps learned from `x`.
#' @returns The processed numeric matrix: of `newdata` if it is given, else of `x`.
#' @family preprocessing
#' @examples
#' steps <- list(prep_window(880, 1020), prep_savgol(15, derivative = 1), prep_snv())
#' processed <- preprocess(meat, steps)
#' processed[1:3, 1:4]
#' @export
preprocess <- function(x, prep, newdata = NULL) {
  steps <- as_steps(prep)
  if (is.numeric(x) && is.null(dim(x))) {
    x <- matrix(x, nrow = 1, dimnames = list(NULL, names(x)))
  }
  input <- matrix_input(x, NULL, NULL, NULL, rlang::current_env())
  check_steps_fit(steps, list(mixed = input$mixed, columns = colnames(input$x)))
  check_cells(input$x, gaps = TRUE)
  learned <- learn_prep(steps, input$x)
  result <- learned$x
  if (!is.null(newdata)) {
    blueprint <- list(
      columns = colnames(input$x), width = ncol(input$x), resampled = starts_with_resample(steps)
    )
    input <- new_input(blueprint, newdata)
    result <- apply_prep(learned$steps, input$x)
  }
  if (!identical(rownames(result), input$samples)) {
    rownames(result) <- input$samples
  }
  result
}

# A step is its settings. learn_step() adds what apply_step() needs from the training rows.
#   learns    whether that depends on the rows; if not, validation runs the step only once.
#   spectral  whether the step treats a row as one spectrum.
new_step <- function(kind, ..., learns = FALSE, spectral = TRUE) {
  structure(
    list(settings = list(...), learns = learns, spectral = spectral),
    class = c(paste0("cuvette_prep_", kind), "cuvette_prep")
  )
}

learn_step <- function(step, x, call) {
  UseMethod("learn_step")
}

#' @export
learn_step.cuvette_prep <- function(step, x, call) {
  step
}

# Takes and returns a double matrix. A row that cannot be processed comes back as NA, after a
# call of reject_rows().
apply_step <- function(step, x) {
  UseMethod("apply_step")
}

# An error in training, and a warning at prediction, where the other rows are still wanted.
reject_rows <- function(step, rows, reason) {
  if (length(rows) > 0) {
    message <- "{format(step)} cannot process {listing('row', rows)}: {reason}."
    cli::cli_warn(message, class = c("cuvette_warning_rows", "cuvette_warning"))
  }
}

as_steps <- function(prep, call = rlang::caller_env()) {
  steps <- if (inherits(prep, "cuvette_prep")) list(prep) else prep %||% list()
  if (!is.list(steps) || !all(vapply(steps, inherits, NA, "cuvette_prep"))) {
    abort_argument(prep, "a step such as prep_snv(), or a list of steps", "prep", call)
  }
  unname(steps)
}

check_steps_fit <- function(steps, blueprint, call = rlang::caller_env()) {
  spectral <- Filter(function(step) step$spectral, steps)
  stray <- if (length(spectral) > 0) off_axis(blueprint$columns)
  if (length(spectral) > 0 && (isTRUE(blueprint$mixed) || length(stray) > 0)) {
    abort_input(c(
      "{format(spectral[[1]])} would treat the spectra and the other predictors as one spectrum.",
      x = if (length(stray) > 0) "Not on the axis: {listing('column', stray)}.",
      i = "Use the spectra alone, or process them first with {.fn preprocess}."
    ), "prep", call)
  }
}

# Returns the learned `steps` and the processed `x`.
learn_prep <- function(steps, x, call = rlang::caller_env()) {
  force(call)
  withCallingHandlers(
    for (i in seq_along(steps)) {
      steps[[i]] <- learn_step(steps[[i]], x, call)
      x <- apply_step(steps[[i]], x)
    },
    cuvette_warning_rows = function(w) abort_input("{conditionMessage(w)}", "prep", call)
  )
  list(steps = steps, x = x)
}

apply_prep <- function(steps, x) {
  for (step in steps) {
    x <- apply_step(step, x)
  }
  x
}

# How many steps at the start of a chain treat each row by itself.
count_fixed_steps <- function(steps) {
  sum(cumsum(vapply(steps, `[[`, NA, "learns")) == 0)
}

#' @export
format.cuvette_prep <- function(x, ...) {
  settings <- vapply(drop_null(x$settings), function(value) {
    if (length(value) > 4) paste(length(value), "values") else deparse1(value, control = NULL)
  }, "")
  arguments <- if (length(settings) > 0) paste(names(settings), "=", settings, collapse = ", ")
  paste0(sub("^cuvette_", "", class(x)[1]), "(", arguments, ")")
}

#' @export
print.cuvette_prep <- function(x, ...) {
  writeLines(format(x))
  invisible(x)
}

starts_with_resample <- function(steps) {
  length(steps) > 0 && inherits(steps[[1]], "cuvette_prep_resample")
}
