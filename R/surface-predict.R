# A response surface at given settings: predictions, intervals and flags.

# list(z, samples): coded settings, with a column for blocks if the model has them.
surface_rows <- function(fit, newdata, call = rlang::caller_env()) {
  check_model(fit, call = call)
  factors <- fit$settings$factors
  if (is.null(newdata)) {
    data <- training_data(fit, call)
    return(list(z = code_settings(data$x, factors), samples = data$samples))
  }
  newdata <- as_named_columns(newdata, colnames(fit$terms), call)
  # A factor that is in no term may be left out.
  needed <- colnames(fit$terms)[colSums(fit$terms) > 0 | colnames(fit$terms) %in% names(newdata)]
  given <- code_settings(as_settings(newdata, factors[needed], "newdata", call), factors[needed])
  check_cells(given, gaps = TRUE, "newdata", call)
  rows <- if (length(needed) > 0) nrow(given) else NROW(newdata[[1]])
  z <- matrix(0, rows, length(factors), dimnames = list(NULL, names(factors)))
  z[, needed] <- given
  if (!is.null(factors[["block"]]) && !is.null(newdata[["block"]])) {
    z[, "block"] <- match(as.character(newdata[["block"]]), factors$block$levels, nomatch = 0)
  }
  list(z = z, samples = sample_names(newdata))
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

# The variance of the fitted response at coded settings, for sigma = 1.
surface_leverage <- function(fit, z) {
  x <- model_columns(z, fit$solution$powers, fit$settings$factors)
  if (nrow(x) == 0) numeric() else rowSums(multiply(x, fit$solution$root)^2)
}

#' @rdname anova.cuvette_surface
#' @export
predict.cuvette_surface <- function(object, newdata = NULL, interval = "none", level = 0.95, ...) {
  check_no_dots(...)
  interval <- check_choice(interval, c("none", "confidence", "prediction"))
  level <- check_number(level, 0, 1, open = TRUE)
  rows <- surface_rows(object, newdata)
  values <- surface_at(object, rows$z)
  values[is.na(values)] <- NA
  if (interval == "none") {
    return(stats::setNames(values, rows$samples))
  }
  variance <- surface_leverage(object, rows$z) + (interval == "prediction")
  half <- t_quantile(object, level) * object$error$sigma * sqrt(variance)
  new_table(list(fit = values, lwr = values - half, upr = values + half), rows$samples)
}

#' @rdname anova.cuvette_surface
#' @export
augment.cuvette_surface <- function(x, newdata = NULL, ...) {
  check_no_dots(...)
  rows <- surface_rows(x, newdata)
  training <- is.null(newdata)
  observed <- if (training) x$data$y else observed_response(x, newdata)
  values <- response_columns(x, surface_at(x, rows$z), observed)
  leverage <- surface_leverage(x, rows$z)
  # A run that the fit must pass through has no residual to judge.
  variance <- if (training) ifelse(leverage < 1 - 1e-8, 1 - leverage, NA) else 1 + leverage
  spread <- x$statistics$sigma * sqrt(variance)
  standardized <- (values$.resid %||% NA) / ifelse(spread > 0, spread, NA)
  new_table(c(
    list(sample = rows$samples %||% if (training) x$data$run else seq_along(leverage)), values,
    list(
      .se_fit = x$error$sigma * sqrt(leverage), .leverage = leverage, .std_resid = standardized,
      .outlier = !is.na(standardized) & abs(standardized) > 2,
      .extrapolation = is_outside(rows$z, x$region, x$settings$factors)
    )
  ))
}
