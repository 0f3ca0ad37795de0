#' Confirm an optimum with new runs
#'
#' An optimum is a prediction. `confirmation_runs()` plans runs at its settings, for
#' [write_runs()] to take to the bench. `confirm_optimum()` then checks whether the mean of their
#' results is within the prediction interval for a mean of that many runs. If it is not, the model
#' does not hold there.
#'
#' The interval is for the settings that were actually used, so you may round them or record a
#' missed set-point. With a `transform`, the mean is taken on the scale of the fit. After a split
#' plot, set the hard-to-change factors afresh for each run.
#'
#' @param optimum The result of [find_optimum()].
#' @param runs For `confirmation_runs()`, a whole number of runs. For `confirm_optimum()`, a design
#'   or data frame with the factors and a column for each response that was measured.
#' @param level Number between 0 and 1: the level of the intervals.
#' @returns `confirmation_runs()` gives a [design][as_design] with an empty column for each response
#'   and covariate. Its settings are rounded to a thousandth of each factor's range or finer, in a
#'   way that keeps the constraints and the total of a mixture.
#'
#'   `confirm_optimum()` gives a data frame with a row for each `response`: the number of results
#'   `n`, their `mean`, the `predicted` value with its interval `lwr` to `upr`, and whether the
#'   prediction is `confirmed`.
#' @examples
#' fit <- fit_surface(yield ~ ph + catalyst, ph_catalyst, model = "quadratic")
#' best <- find_optimum(fit, goal_max())
#' runs <- confirmation_runs(best, 3)
#' runs
#' runs$yield <- c(75.1, 77.9, 76.4)
#' confirm_optimum(best, runs)
#' @export
confirmation_runs <- function(optimum, runs = 3) {
  optimum <- open_optimum(optimum)
  runs <- check_count(runs, max = 1000)
  set <- !is_covariate(optimum$factors)
  factors <- lapply(optimum$factors[set], function(factor) factor[names(factor) != "blend"])
  x <- bench_settings(optimum)[set]
  measured <- lapply(optimum$fits, function(fit) term_variables(fit$blueprint$response))
  measured <- setdiff(c(names(optimum$factors)[!set], unlist(measured)), names(factors))
  columns <- c(
    list(run = seq_len(runs), std_order = seq_len(runs)),
    settings_columns(t(x)[rep(1, runs), , drop = FALSE], factors),
    stats::setNames(rep(list(rep(NA_real_, runs)), length(measured)), measured)
  )
  new_design(columns, factors, "Confirmation runs")
}

open_optimum <- function(optimum, call = rlang::caller_env()) {
  if (!inherits(optimum, "cuvette_optimum")) {
    abort_argument(optimum, "the result of find_optimum()", "optimum", call)
  }
  open_stored(optimum)
}

# The optimum with as few digits as keep it within its bounds and constraints. Some
# factors may have to be rounded the other way.
bench_settings <- function(optimum) {
  x <- optimum$position
  factors <- optimum$factors
  ends <- optimum$box$ends
  rules <- join_constraints(list(optimum[["constraints"]]), names(factors))
  free <- !is_categorical(factors) & !is_discrete(factors) & x > ends[1, ] & x < ends[2, ]
  blended <- which(is_component(factors) & free)
  for (digits in 3:9) {
    places <- digits - floor(log10(2 * factor_scales(factors)$half))
    rounded <- ifelse(free, round(x, places), x)
    broken <- drop(rules$a %*% rounded) > rules$b
    away <- -sign(colSums(rules$a[broken, , drop = FALSE])) * free
    wrong <- away * (rounded - x) < 0
    rounded[wrong] <- round(x + away * 0.5 / 10^places, places)[wrong]
    largest <- blended[which.max(x[blended])]
    rounded[largest] <- signif(rounded[largest] + sum(x[blended] - rounded[blended]), 12)
    slack <- 1e-13 * drop(abs(rules$a) %*% abs(x))
    if (all(rounded >= ends[1, ], rounded <= ends[2, ], rules$a %*% rounded <= rules$b + slack)) {
      return(rounded)
    }
  }
  x
}

#' @rdname confirmation_runs
#' @export
confirm_optimum <- function(optimum, runs, level = 0.95) {
  call <- rlang::current_env()
  optimum <- open_optimum(optimum)
  level <- check_number(level, 0, 1, open = TRUE)
  if (!is.data.frame(runs)) {
    abort_argument(runs, "a design or a data frame with the results", "runs", call)
  }
  rows <- drop_null(lapply(optimum$fits, confirm_response, runs, level, call))
  if (length(rows) == 0) {
    abort_input("{.arg runs} has no results for {.val {names(optimum$fits)}}.", "missing", call)
  }
  stack_responses(rows)
}

confirm_response <- function(fit, runs, level, call) {
  observed <- observed_response(fit, runs)
  done <- which(!is.na(observed))
  if (length(done) == 0) {
    return(NULL)
  }
  x <- new_rows(fit, runs[setdiff(names(runs), "block")], call)$x[done, , drop = FALSE]
  check_cells(x, arg = "runs", call = call)
  fitted <- mean(engine_predict(fit, x))
  u <- t(colMeans(surface_contrasts(fit, x)))
  half <- error_margin(contrast_errors(fit$error, u, 1 / length(done)), level)
  found <- mean(outcome_targets(fit$outcome, observed[done]))
  new_table(c(
    list(n = length(done)),
    lapply(list(mean = found, predicted = fitted), outcome_values, outcome = fit$outcome),
    outcome_bounds(fit$outcome, fitted - half, fitted + half),
    list(confirmed = abs(found - fitted) <= half)
  ))
}
