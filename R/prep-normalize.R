#' Give each sample the same size
#'
#' Divides each row by its own size. Use it when only the proportions within a sample matter, and
#' not its dilution or the amount injected.
#'
#' A row with a missing cell has no known size, and neither has one whose size is zero, such as
#' the sum of a centered spectrum. Either is an error in training, and gives `NA` with a warning in
#' new data. Dividing by a negative sum turns a row upside down, so use `"length"` for signals of
#' both signs.
#'
#' @param method String. `"sum"` makes each row add up to 1, `"max"` makes its largest absolute
#'   value 1, and `"length"` makes its squares add up to 1.
#' @inherit prep_window return
#' @family preprocessing
#' @examples
#' head(preprocess(olive_oils[-1], prep_normalize("sum")))
#' @export
prep_normalize <- function(method = "sum") {
  method <- check_choice(method, row_sizes)
  step_of("normalize", list(method = method))
}

row_sizes <- c("sum", "max", "length")

#' @export
apply_step.cuvette_prep_normalize <- function(step, data) {
  method <- step$settings$method
  result <- normalize_cpp(data$x, match(method, row_sizes) - 1L, runtime())
  reject_rows(step, result$failed, paste("a value is missing, or the", method, "is zero"))
  with_values(data, result$x)
}
