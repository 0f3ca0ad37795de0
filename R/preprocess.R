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
  call <- rlang::current_env()
  steps <- untuned_steps(prep, call)
  input <- unmodeled_input(x, call)
  learned <- learn_prep(steps, input$data, call)
  data <- learned$data
  if (!is.null(newdata)) {
    blueprint <- with_first_step(input$blueprint, learned$steps)
    data <- apply_prep(learned$steps, match_new_data(blueprint, newdata, call))
  }
  result <- data$x
  if (!identical(rownames(result), data$samples)) {
    rownames(result) <- data$samples
  }
  result
}

untuned_steps <- function(prep, call) {
  steps <- as_steps(prep, call)
  for (step in steps) {
    if (step$learns == "y" || length(step$tune) > 0) {
      abort_input(c(
        "{format(step)} is tuned or learns from the response, so it needs a model with one.",
        i = "Fix its settings, such as {.arg window}, or give it to a model with a response."
      ), "prep", call)
    }
  }
  steps
}

# Unlike a model, a step can take a single row, or one that is empty.
unmodeled_input <- function(x, call) {
  if (is.numeric(x) && is.null(dim(x))) {
    x <- matrix(x, nrow = 1, dimnames = list(NULL, names(x)))
  }
  table <- if (is.data.frame(x)) x
  label <- if (!is.null(table)) name_column(table)
  found <- table_predictors(list(x = x), label, FALSE, call)
  check_cells(found$x, gaps = TRUE, "x", call)
  data <- c(found["x"], predictor_axis(found, table, call), list(samples = sample_names(x, label)))
  blueprint <- list(columns = colnames(data$x), width = ncol(data$x))
  list(data = data, blueprint = c(blueprint, data[c("axis", "units")]))
}
