# Each learned step as a flow. `data` has the probe rows as they reach the step.

step_flow <- function(step, x, data) {
  UseMethod("step_flow")
}

#' @export
step_flow.cuvette_prep <- function(step, x, data) {
  kind <- step_kind(step)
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

linear_steps <- c("savgol", "window", "resample", "bin", "select", "splice")

# These leave a gap where it is, and spread it no further.
cellwise_steps <- c("window", "scale", "log")

step_kind <- function(step) {
  sub("^cuvette_prep_", "", class(step)[1])
}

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
  # About its first value, a flat row is exactly 0.
  shifted <- x - flow_columns(x, 1)
  centered <- shifted - flow_row_mean(shifted)
  sd <- sqrt(flow_row_sum(centered^2) / (flow_width(x) - 1))
  centered / flow_only_if(16 * .Machine$double.eps * abs(flow_row_mean(x)) < sd, sd)
}

#' @export
step_flow.cuvette_prep_msc <- function(step, x, data) {
  scatter_flow(step, x, matrix(1 / sqrt(flow_width(x)), flow_width(x)))
}

#' @export
step_flow.cuvette_prep_emsc <- function(step, x, data) {
  scatter_flow(step, x, emsc_basis(step, TRUE))
}

# Each row gets the size of the reference, and the reference's part along the `unwanted` directions.
scatter_flow <- function(step, x, unwanted) {
  kept <- as.vector(unwanted %*% crossprod(unwanted, step$reference))
  shape <- step$reference - kept
  shape_size <- sqrt(sum(shape^2))
  left <- flow_without(x, unwanted)
  size <- sqrt(flow_row_sum(left^2))
  along <- flow_times(left, shape / shape_size)
  slope <- flow_where(along < step$least_correlation * size, size, along) / shape_size
  left / flow_only_if(1e-12 * sqrt(flow_row_sum(x^2)) < size, slope) + kept
}

#' @export
step_flow.cuvette_prep_normalize <- function(step, x, data) {
  if (step$settings$method == "quotient") {
    quotients <- x * ifelse(is.na(step$reference), 0, 1 / step$reference)
    return(flow_if_complete(x, x / flow_positive_median(quotients)))
  }
  size <- switch(step$settings$method,
    sum = flow_row_sum(x),
    max = flow_row_max(abs(x)),
    length = sqrt(flow_row_sum(x^2))
  )
  x / flow_only_if(1e-12 * flow_row_sum(abs(x)) < abs(size), size)
}

#' @export
step_flow.cuvette_prep_log <- function(step, x, data) {
  positive <- flow_where(0 < x, x, x * 0 + step$zero)
  if (!isTRUE(step[["lenient"]])) {
    positive <- flow_where(flow_any(x < 0), NaN, positive)
  }
  log(positive, step$settings[["base"]] %||% exp(1))
}

# Only where gaps reach the step just as they do in R. Otherwise their rows stay NaN.
#' @export
step_flow.cuvette_prep_impute <- function(step, x, data) {
  if (!x$graph$gaps || !is.null(step[["pca"]])) {
    return(x)
  }
  seen <- abs(x) < Inf
  flow_where(seen, x, flow_only_if(flow_any(seen), step$values))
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
