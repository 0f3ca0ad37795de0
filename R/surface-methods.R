#' @rdname anova.cuvette_surface
#' @export
coef.cuvette_surface <- function(object, units = "coded", ...) {
  check_no_dots(...)
  coefficients_in(open_model(object), units)$estimates
}

# list(estimates, root) of the intercept and the terms, where the cross product of the rows of root
# is their covariance at unit error variance.
coefficients_in <- function(fit, units, call = rlang::caller_env()) {
  own <- fit$solution$term >= 0
  root <- fit$solution$root[own, , drop = FALSE]
  if (check_choice(units, c("coded", "natural"), call = call) == "coded") {
    return(list(estimates = fit$coefficients, root = root))
  }
  factors <- fit$settings$factors
  natural <- natural_columns(fit$solution$powers[own, , drop = FALSE], factors)
  estimates <- drop(natural$map %*% fit$coefficients)
  list(
    estimates = stats::setNames(estimates, term_labels(natural$powers, factors, TRUE)),
    root = multiply(natural$map, root)
  )
}

t_quantile <- function(fit, level) {
  stats::qt((1 + level) / 2, fit$error$df)
}

#' @rdname anova.cuvette_surface
#' @export
tidy.cuvette_surface <- function(x, units = "coded", level = 0.95, ...) {
  x <- open_model(x)
  check_no_dots(...)
  found <- coefficients_in(x, units)
  estimates <- found$estimates
  se <- x$error$sigma * unit_errors(found)
  half <- se * t_quantile(x, check_number(level, 0, 1, open = TRUE))
  statistic <- test_ratio(estimates, se)
  table <- new_table(list(
    term = names(estimates), estimate = estimates, std.error = se, statistic = statistic,
    p.value = 2 * stats::pt(-abs(statistic), x$error$df),
    conf.low = estimates - half, conf.high = estimates + half
  ))
  if (units == "coded") {
    # Only a product of two-level contrasts goes from -1 to 1.
    many <- is_categorical(surface_factors(x)) & level_counts(surface_factors(x)) > 2
    signed <- rowSums(x$terms > 1) + rowSums(x$terms[, many, drop = FALSE]) == 0
    term <- x$solution$term[x$solution$term >= 0]
    table$effect <- ifelse(c(FALSE, signed)[term + 1], 2 * unname(estimates), NA_real_)
    table$aliases <- if (!is.null(x$aliases)) {
      vapply(table$term, function(term) toString(x$aliases$term[x$aliases$alias == term]), "",
        USE.NAMES = FALSE
      )
    }
  }
  table
}

#' @rdname anova.cuvette_surface
#' @importFrom stats confint
#' @export
confint.cuvette_surface <- function(object, parm = NULL, level = 0.95, units = "coded", ...) {
  table <- tidy(object, units = units, level = level, ...)
  limits <- cbind(table$conf.low, table$conf.high)
  dimnames(limits) <- list(table$term, paste(signif(50 + c(-50, 50) * level, 6), "%"))
  if (!all(parm %in% if (is.numeric(parm)) seq_along(table$term) else table$term)) {
    abort_argument(parm, "names or positions of coefficients", "parm", rlang::current_env())
  }
  limits[parm %||% TRUE, , drop = FALSE]
}

#' @rdname anova.cuvette_surface
#' @importFrom stats vcov
#' @export
vcov.cuvette_surface <- function(object, units = "coded", ...) {
  check_no_dots(...)
  object <- open_model(object)
  found <- coefficients_in(object, units)
  covariance <- object$error$sigma^2 * multiply(found$root, found$root, "ab'")
  structure(covariance, dimnames = rep(list(names(found$estimates)), 2))
}

#' @rdname anova.cuvette_surface
#' @importFrom stats sigma
#' @export
sigma.cuvette_surface <- function(object, ...) {
  check_no_dots(...)
  open_model(object)$error$sigma
}

#' @export
model_statistics.cuvette_surface <- function(model) {
  columns <- which(model$solution$term > 0)
  test <- if (length(columns) > 0) columns_source(columns, model) else c(f = NA_real_, p = NA_real_)
  c(model$statistics, drop_null(list(
    statistic = test[["f"]], p.value = test[["p"]], lambda = model[["lambda"]]
  )))
}

#' @export
headline.cuvette_surface <- function(x) {
  blocks <- length(x$settings$factors[["block"]]$levels)
  kind <- c(if (!is.null(x$removed)) "reduced", x$model, "model")
  c(
    paste0(
      "Response surface of ", describe_response(x), ": ", paste(kind, collapse = " "), " with ",
      counted(nrow(x$terms), "term"), ", from ", counted(x$samples, "run"),
      if (blocks > 0) paste(" in", blocks, "blocks"), "."
    ),
    describe_transform(x),
    describe_canonical(x), describe_significant(x), describe_statistics(x$statistics),
    if (has_data(x)) c(describe_misfit(x), describe_hidden(x)),
    if (!is.null(x$aliases)) paste0("Left out as aliased: ", toString(x$aliases$term, 70), "."),
    if (length(x$failed) > 0) paste0("Left out as failed: ", listing("run", x$failed), ".")
  )
}

describe_error <- function(fit) {
  if (fit$error$method == "Lenth") "Lenth's method" else paste("the", fit$error$method)
}

describe_significant <- function(fit) {
  if (fit$error$method == "none") {
    return("The model is saturated and has no estimate of error, so nothing can be tested.")
  }
  p <- term_p_values(fit$solution, fit$error)
  labels <- term_labels(fit$terms, surface_factors(fit))[intersect(order(p), which(p < 0.05))]
  paste0(
    "Significant at 5%",
    if (fit$error$method != "residual") paste(" by", describe_error(fit)),
    ": ", if (length(labels) > 0) toString(labels, width = 200) else "no term", "."
  )
}

describe_statistics <- function(statistics) {
  if (statistics$df.residual > 0) {
    paste0(
      "S ", format_number(statistics$sigma), " on ", statistics$df.residual, " df; R2 ",
      format_percent(statistics$r.squared), ", adjusted ", format_percent(statistics$adj.r.squared),
      if (!is.na(statistics$press)) paste(", predicted", format_percent(statistics$pred.r.squared)),
      "."
    )
  }
}

describe_misfit <- function(fit) {
  p <- vapply(misfit_sources(fit), `[[`, 1, "p")
  p <- p[which(p < 0.05)]
  advice <- c(
    Curvature = "the model needs squares", "Lack of fit" = "the model misses more than noise"
  )
  sprintf("%s is significant (p = %s): %s.", names(p), format_number(p, 2), advice[names(p)])
}

#' @export
summary_tables.cuvette_surface <- function(model) {
  coded <- tidy(model)
  coded <- without_empty_columns(coded[!startsWith(names(coded), "conf.")])
  natural <- coef(model, units = "natural")
  factors <- surface_factors(model)
  scales <- lapply(factor_scales(factors), `[`, !is_categorical(factors))
  # As text with more digits, since these cancel each other when the equation is used.
  digits <- function(values) sprintf("%.10g", values)
  new_summary(model,
    coefficients = captioned("Coefficients in coded units", coded),
    natural = captioned("Coefficients in natural units", new_table(list(
      term = names(natural), estimate = digits(natural)
    ))),
    coding = captioned("Coding: (value - center) / half_range", new_table(list(
      factor = names(scales$center), center = digits(scales$center),
      half_range = digits(scales$half)
    ))),
    anova = captioned("Analysis of variance", if (has_data(model)) anova(model)),
    statistics = captioned("Fit", without_empty_columns(new_table(model$statistics))),
    lenth = captioned("Lenth's method, for effects", as.data.frame(model$lenth)),
    canonical = captioned("Canonical axes, in coded units", canonical_table(model)),
    unusual = captioned("Unusual runs", if (has_data(model)) unusual_runs(model)),
    removed = captioned("Terms removed", model$removed)
  )
}

# A standardized residual beyond 2, or more than three times the average leverage; the worst 20.
unusual_runs <- function(fit) {
  runs <- augment(fit)
  rows <- which(runs$.outlier | runs$.leverage > 3 * mean(runs$.leverage))
  rows <- sort(utils::head(rows[order(-abs(runs$.std_resid[rows]))], 20))
  runs <- runs[rows, setdiff(names(runs), c(".outlier", ".extrapolation"))]
  stats::setNames(runs, c("run", substring(names(runs)[-1], 2)))
}
