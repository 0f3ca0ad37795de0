# A response surface at given settings: predictions, intervals and flags.

# Natural settings, with a column for blocks if the model has them. What is not given stays at its
# center, or at 0 for the average of all categories.
#' @export
new_rows.cuvette_surface <- function(model, newdata, call) {
  factors <- model$settings$factors
  names <- colnames(model$terms)
  newdata <- as_named_columns(newdata, names, call)
  # A factor that is in no term may be left out, and a categorical covariate is then like a block.
  averaged <- (is_covariate(factors) & is_categorical(factors))[names]
  needed <- names[colSums(model$terms) > 0 & !averaged | names %in% names(newdata)]
  given <- as_settings(newdata, factors[needed], "newdata", call)
  check_cells(given, gaps = TRUE, "newdata", call)
  x <- given
  if (length(needed) < length(factors)) {
    rows <- if (length(needed) > 0) nrow(given) else NROW(newdata[[1]])
    x <- matrix(rep(middle_settings(model, factors), each = rows), rows, length(factors))
    colnames(x) <- names(factors)
    x[, needed] <- given
  }
  if (!is.null(factors[["block"]]) && !is.null(newdata[["block"]])) {
    x[, "block"] <- match(as.character(newdata[["block"]]), factors$block$levels, nomatch = 0)
  }
  samples <- if (is.data.frame(newdata)) run_names(newdata, names)
  list(x = as_recipes(x, factors, call), samples = samples)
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

# The fitted response at natural settings, as rows for contrast_errors().
surface_contrasts <- function(fit, x) {
  factors <- fit$settings$factors
  columns <- model_columns(code_settings(x, factors), fit$solution$powers, factors)
  if (nrow(x) == 0) columns else multiply(columns, fit$solution$root)
}

#' @export
interval_half_width.cuvette_surface <- function(model, data, outputs, level, interval, domain) {
  u <- surface_contrasts(model, data$x)
  error_margin(contrast_errors(model$error, u, interval == "prediction"), level)
}

#' @export
diagnose_rows.cuvette_surface <- function(model, data, training, level) {
  factors <- model$settings$factors
  u <- surface_contrasts(model, data$x)
  measures <- if (training) run_influence(model, data) else new_run_measures(model, data, u)
  outside <- !training && nrow(u) > 0
  c(list(.se_fit = contrast_errors(model$error, u)$se), measures, list(
    .outlier = abs(measures$.std_resid) > 2,
    .extrapolation = if (outside) {
      is_outside(code_settings(data$x, factors), model$region, factors)
    } else {
      logical(nrow(u))
    }
  ))
}

new_run_measures <- function(fit, data, u) {
  leverage <- rowSums(u^2)
  spread <- fit$statistics$sigma * sqrt(1 + leverage + (fit$error[["ratio"]] %||% 0))
  observed <- as.vector(outcome_targets(fit$outcome, data[["y"]] %||% NA))
  residuals <- observed - engine_predict(fit, data$x)
  list(.leverage = leverage, .std_resid = residuals / ifelse(spread > 0, spread, NA))
}
