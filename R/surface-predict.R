# A response surface at given settings: predictions, intervals and flags.

# Natural settings, with a column for blocks if the model has them. What is not given stays at its
# center, or at 0 for the average of all categories.
#' @export
new_rows.cuvette_surface <- function(model, newdata, call) {
  factors <- model$settings$factors
  names <- colnames(model$terms)
  newdata <- as_named_columns(newdata, names, call)
  # A factor that is in no term may be left out.
  needed <- names[colSums(model$terms) > 0 | names %in% names(newdata)]
  given <- as_settings(newdata, factors[needed], "newdata", call)
  check_cells(given, gaps = TRUE, "newdata", call)
  x <- given
  if (length(needed) < length(factors)) {
    rows <- if (length(needed) > 0) nrow(given) else NROW(newdata[[1]])
    x <- matrix(rep(factor_scales(factors)$center, each = rows), rows, length(factors))
    colnames(x) <- names(factors)
    x[, needed] <- given
  }
  if (!is.null(factors[["block"]]) && !is.null(newdata[["block"]])) {
    x[, "block"] <- match(as.character(newdata[["block"]]), factors$block$levels, nomatch = 0)
  }
  list(x = x, samples = if (is.data.frame(newdata)) run_names(newdata, names))
}

# A vector is one run, unless there is one factor. Columns without names are matched by position.
as_named_columns <- function(newdata, names, call) {
  if (is.list(newdata)) {
    return(newdata)
  }
  blueprint <- list(width = max(length(names), length(names(newdata))))
  x <- new_matrix(blueprint, newdata, call)
  if (length(names) == 1 && identical(names(newdata), names)) {
    x <- t(x)
  }
  if (is.null(colnames(x))) {
    colnames(x) <- names[seq_len(ncol(match_columns(x, list(width = length(names)), call)))]
  }
  as.data.frame(x)
}

#' @export
engine_predict.cuvette_surface <- function(model, x) {
  surface_at(model, code_settings(x, model$settings$factors))
}

# The variance of the fitted response at natural settings, for sigma = 1.
surface_leverage <- function(fit, x) {
  factors <- fit$settings$factors
  columns <- model_columns(code_settings(x, factors), fit$solution$powers, factors)
  if (nrow(x) == 0) numeric() else rowSums(multiply(columns, fit$solution$root)^2)
}

#' @export
interval_half_width.cuvette_surface <- function(model, data, outputs, level, interval, domain) {
  variance <- surface_leverage(model, data$x) + (interval == "prediction")
  t_quantile(model, level) * model$error$sigma * sqrt(variance)
}

#' @export
diagnose_rows.cuvette_surface <- function(model, data, training, level) {
  factors <- model$settings$factors
  leverage <- surface_leverage(model, data$x)
  # A run that the fit must pass through has no residual to judge.
  variance <- if (training) ifelse(leverage < 1 - 1e-8, 1 - leverage, NA) else 1 + leverage
  spread <- model$statistics$sigma * sqrt(variance)
  observed <- as.vector(outcome_targets(model$outcome, data[["y"]] %||% NA))
  standardized <- (observed - engine_predict(model, data$x)) / ifelse(spread > 0, spread, NA)
  list(
    .se_fit = model$error$sigma * sqrt(leverage), .leverage = leverage, .std_resid = standardized,
    .outlier = abs(standardized) > 2,
    .extrapolation = is_outside(code_settings(data$x, factors), model$region, factors)
  )
}
