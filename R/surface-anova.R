#' Tables and predictions of a response surface
#'
#' The methods of a model from [fit_surface()]. `summary()` prints the tables of all of them, the
#' canonical analysis, and the unusual runs.
#'
#' In the analysis of variance, `ss` is sequential: blocks, linear terms, squares, interactions.
#' `adj_ss` is what a source adds when it enters last, and is what is tested. Curvature and lack of
#' fit are tested against pure error (see [fit_surface()]), and all else against the error of the
#' model.
#'
#' [predict()][predict.cuvette_model] and [augment()][augment.cuvette_model] take a data frame,
#' matrix, list or named vector with the factors by name, in natural units. Predictions are for the
#' block that `newdata` names if the model knows it, and otherwise for the average block. The
#' intervals are those of least squares: a `"confidence"` interval holds the mean response, and a
#' `"prediction"` interval the result of one new run.
#'
#' @param object,x A model from [fit_surface()].
#' @param by String: a row for each `"group"` of terms, or for each `"term"`.
#' @param units String: `"coded"` or `"natural"`. A model that lacks some parts of its interactions
#'   or squares gains those terms in natural units.
#' @param parm Names or positions of coefficients. The default is all.
#' @param level Number between 0 and 1: the level of the intervals.
#' @param ... Not used.
#' @returns
#' * `anova()`: a data frame of `source`, `df`, `ss`, `adj_ss`, `ms`, `f` and `p`, with the sources
#'   as row names.
#' * `coef()`: a named vector, the intercept first.
#' * `tidy()`: a data frame of `term`, `estimate`, `std.error`, `statistic` (t), `p.value`,
#'   `conf.low` and `conf.high`; in coded units also `effect`, and `aliases` if terms were left out.
#' * `confint()`, `vcov()` and `sigma()`: as for [lm()], from the error that tests the terms.
#' * `glance()`: one row of `nobs`, `sigma` (S), `r.squared`, `adj.r.squared`, `pred.r.squared`,
#'   `press`, `df.residual`, and the `statistic` (F) and `p.value` of the model.
#' * `predict()`: a vector, or with an interval a data frame of `fit`, `lwr` and `upr`.
#' * `augment()`: a data frame of `sample` (the run), `.observed`, `.fitted`, `.resid`, `.se_fit`,
#'   `.leverage`, `.std_resid` (the residual over its standard deviation), `.outlier` (that is
#'   beyond 2) and `.extrapolation` (outside the studied region). With a `transform`, `.se_fit` and
#'   `.std_resid` are on the scale of the fit.
#' @examples
#' fit <- fit_surface(sulfur ~ ., sulfur, model = "quadratic")
#' anova(fit)
#' tidy(fit, units = "natural")
#' predict(fit, c(temperature = 355, flow = 130, pressure = 49), interval = "prediction")
#' subset(augment(fit), .outlier)
#' @importFrom stats anova
#' @export
anova.cuvette_surface <- function(object, by = "group", ...) {
  check_no_dots(...)
  object <- open_model(object)
  by <- check_choice(by, c("group", "term"))
  y <- fitted_response(object)
  rows <- c(
    regression_sources(object, by), list(Residual = residual_source(object)),
    misfit_sources(object), list(Total = source_row(length(y) - 1, sum((y - mean(y))^2)))
  )
  rows <- do.call(rbind, rows)
  rows["Total", "ms"] <- NA
  sources <- rownames(rows)
  table <- new_table(c(list(source = sources), lapply(asplit(rows, 2), as.vector)), sources)
  structure(table, class = c("cuvette_anova", "data.frame"))
}

#' @export
print.cuvette_anova <- function(x, digits = 4, ...) {
  print_table(x, digits)
  invisible(x)
}

# `error` is the list(sigma, df) to test against.
source_row <- function(df, ss, adj_ss = ss, error = no_error) {
  ms <- if (df > 0) adj_ss / df else NA
  f <- test_ratio(ms, error$sigma^2)
  p <- stats::pf(f, df, error$df, lower.tail = FALSE)
  c(df = df, ss = ss, adj_ss = adj_ss, ms = ms, f = f, p = p)
}

columns_source <- function(columns, fit) {
  solution <- fit$solution
  # Lenth's error is calibrated for one effect at a time.
  error <- if (fit$error$method == "Lenth" && length(columns) > 1) no_error else fit$error
  source_row(
    length(columns), sum(solution$projections[columns]^2), adjusted_ss(solution, columns), error
  )
}

regression_sources <- function(fit, by) {
  term <- fit$solution$term
  sources <- if (by == "group") {
    term_groups(fit$terms)
  } else {
    in_given_order(term_labels(fit$terms, surface_factors(fit)))
  }
  sets <- c(
    list(Blocks = which(term < 0), Regression = which(term > 0)),
    split(which(term > 0), sources[term[term > 0]])
  )
  lapply(sets[lengths(sets) > 0], columns_source, fit)
}

residual_source <- function(fit) {
  source_row(fit$statistics$df.residual, fit$solution$rss)
}

# The parts of the residual: curvature, lack of fit and pure error, as far as there are any.
misfit_sources <- function(fit) {
  point <- match(fit$data$point, unique(fit$data$point))
  y <- fitted_response(fit)
  # From each point's first result, so that equal results differ by exactly 0.
  y <- y - y[match(point, point)]
  means <- rowsum(y, point, reorder = FALSE) / tabulate(point)
  pure <- c(df = length(y) - max(point), ss = sum((y - means[point])^2))
  error <- error_from(pure[["ss"]], pure[["df"]])
  error_known <- pure[["df"]] > 0
  curvature <- fitted_curvature(fit) %||% list(df = 0, ss = 0)
  rest <- c(fit$statistics$df.residual, fit$solution$rss) - pure - c(curvature$df, curvature$ss)
  drop_null(list(
    Curvature = if (curvature$df > 0) {
      source_row(curvature$df, curvature$ss, error = if (error_known) error else curvature$error)
    },
    "Lack of fit" = if (rest[[1]] > 0 && (error_known || curvature$df > 0)) {
      source_row(rest[[1]], max(0, rest[[2]]), error = error)
    },
    "Pure error" = if (error_known) source_row(pure[["df"]], pure[["ss"]])
  ))
}
