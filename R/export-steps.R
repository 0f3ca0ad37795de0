# Each learned step as a flow. `data` has the probe rows as they reach the step.

step_flow <- function(step, x, data) {
  UseMethod("step_flow")
}

#' @export
step_flow.cuvette_prep <- function(step, x, data) {
  kind <- sub("^cuvette_prep_", "", class(step)[1])
  if (!isTRUE(step$external) && kind %in% linear_steps) {
    return(flow_by_identity(step, x, data))
  }
  advice <- step_stand_ins[kind]
  abort_export(format(step), if (is.na(advice)) {
    "Apply it to the spectra beforehand, and fit the model to the result."
  } else {
    advice
  })
}

linear_steps <- c("savgol", "window", "resample", "bin")

step_stand_ins <- c(
  baseline = "It iterates on each spectrum. A derivative from {.fn prep_savgol} also removes a
              baseline, and can be exported."
)

#' @export
step_flow.cuvette_prep_scale <- function(step, x, data) {
  flow_standardized(step, x)
}

#' @export
step_flow.cuvette_prep_pca <- function(step, x, data) {
  flow_scores(step$pca, x)
}

#' @export
step_flow.cuvette_prep_snv <- function(step, x, data) {
  rows <- centered_rows(x)
  rows$x / (rows$length / sqrt(flow_width(x) - 1))
}

# Each row about its mean, and its `length`, which is NaN for a flat one.
centered_rows <- function(x) {
  # About its first value, a flat row is exactly 0.
  shifted <- x - flow_columns(x, 1)
  centered <- shifted - flow_row_mean(shifted)
  length <- sqrt(flow_row_sum(centered^2))
  rounding <- 16 * .Machine$double.eps * sqrt(flow_width(x)) * abs(flow_row_mean(x))
  list(x = centered, length = flow_only_if(rounding < length, length))
}

#' @export
step_flow.cuvette_prep_msc <- function(step, x, data) {
  rows <- centered_rows(x)
  reference <- step$reference - mean(step$reference)
  size <- sqrt(sum(reference^2))
  correlation <- flow_times(rows$x, reference / size) / rows$length
  share <- flow_where(correlation < step$least_correlation, 1, correlation)
  rows$x / (share * rows$length / size) + mean(step$reference)
}

#' @export
step_flow.cuvette_prep_normalize <- function(step, x, data) {
  size <- switch(step$settings$method,
    sum = flow_row_sum(x),
    max = flow_row_max(abs(x)),
    length = sqrt(flow_row_sum(x^2))
  )
  x / flow_only_if(1e-12 * flow_row_sum(abs(x)) < abs(size), size)
}

#' @export
step_flow.cuvette_prep_absorbance <- function(step, x, data) {
  result <- 2 * step$percent - log10(flow_only_if(flow_row_max(-x) < 0, x))
  if (!is.null(step$settings$percent)) {
    return(result)
  }
  percent <- 2 < flow_row_mean(x)
  if (step$percent) flow_where(percent, result, NaN) else flow_where(percent, NaN, result)
}

#' @export
step_flow.cuvette_prep_transfer <- function(step, x, data) {
  flow_combined(x, step$terms) + (step$offset %||% 0)
}

#' @export
step_flow.cuvette_prep_epo <- function(step, x, data) {
  flow_without(x, step$directions)
}
