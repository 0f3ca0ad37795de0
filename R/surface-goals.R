#' Say what a response should be
#'
#' A goal turns a response into a desirability from 0 (unacceptable) to 1 (all that is wanted), for
#' [find_optimum()].
#'
#' * `goal_max()` rises from 0 at `low` to 1 at `high`, and stays there.
#' * `goal_min()` is 1 up to `low`, and falls to 0 at `high`.
#' * `goal_target()` is 1 at `target`, and 0 at `low` and `high`.
#' * `goal_range()` is 1 from `low` to `high`, and 0 outside. It is a condition that the optimum
#'   must meet, and takes no weight from the other goals. If all goals are ranges, the optimum is
#'   where the responses are farthest inside them.
#'
#' Alone or beside ranges, `goal_max()` and `goal_min()` need no limits; the range of the fitted
#' surface stands in for any that is left out.
#'
#' @param low,target,high Numbers, in the units of the response as the formula writes it:
#'   logarithms for `log(yield) ~`, but the yield itself for `transform = "log"`.
#' @param weight Positive number: the exponent of the desirability. Above 1, only values close to
#'   the ideal count for much. `goal_target()` also takes two, for below and above the target.
#' @param importance Positive number: how much this response counts against the others.
#' @returns A list of class `cuvette_goal`, for the `goals` argument of [find_optimum()].
#' @references Derringer G, Suich R (1980). Simultaneous optimization of several response
#'   variables. *Journal of Quality Technology* 12, 214-219.
#' @examples
#' goal_max(70, 90)
#' goal_target(400, 500, 600, importance = 2)
#' goal_range(60, 75)
#' @export
goal_max <- function(low = NULL, high = NULL, weight = 1, importance = 1) {
  new_goal("max", low, NULL, high, weight, importance)
}

#' @rdname goal_max
#' @export
goal_min <- function(low = NULL, high = NULL, weight = 1, importance = 1) {
  new_goal("min", low, NULL, high, weight, importance)
}

#' @rdname goal_max
#' @export
goal_target <- function(low, target, high, weight = 1, importance = 1) {
  new_goal("target", low, target, high, weight, importance)
}

#' @rdname goal_max
#' @export
goal_range <- function(low, high) {
  goal <- new_goal("range", low, NULL, high, 1, 1)
  goal[c("target", "importance")] <- list((goal$low + goal$high) / 2, 0)
  goal
}

new_goal <- function(kind, low, target, high, weight, importance, call = rlang::caller_env()) {
  open <- kind %in% c("max", "min")
  low <- check_number(low, null = open, call = call)
  target <- check_number(target, null = kind != "target", call = call)
  high <- check_number(high, null = open, call = call)
  limits <- c(low = low, target = target, high = high)
  if (is.unsorted(limits, strictly = TRUE)) {
    abort_input(
      "A goal needs {paste(names(limits), collapse = ' < ')}, but has {limits}.", "argument", call
    )
  }
  weights <- if (kind == "target" && length(weight) == 2) as.list(weight) else list(weight, weight)
  weight <- vapply(weights, check_number, 1, min = 0, open = TRUE, arg = "weight", call = call)
  importance <- check_number(importance, 0, open = TRUE, call = call)
  goal <- list(kind = kind, low = low, target = target, high = high, weight = weight)
  structure(c(goal, importance = importance), class = "cuvette_goal")
}

has_limits <- function(goal) {
  !is.null(goal$low) && !is.null(goal$high)
}

# The response that is fully desirable; NULL if it was left open.
goal_ideal <- function(goal) {
  switch(goal$kind, max = goal$high, min = goal$low, goal$target)
}

is_reachable <- function(goal, reach) {
  if (goal$kind == "range") {
    return(goal$low <= reach[2] && goal$high >= reach[1])
  }
  ideal <- goal_ideal(goal) %||% mean(reach)
  slack <- 1e-9 * diff(reach)
  (goal$kind == "min" || ideal <= reach[2] + slack) &&
    (goal$kind == "max" || ideal >= reach[1] - slack)
}

# The six numbers of the C++ Goal. Limits that were left open come from the `reach` of the surface.
goal_shape <- function(goal, reach) {
  span <- max(diff(reach), 1e-9 * max(abs(reach), 1e-290))
  low <- goal$low %||% min(reach[1], if (!isTRUE(goal$high > reach[1])) goal$high - span)
  high <- goal$high %||% if (reach[2] > low) reach[2] else low + span
  # On a flat surface every setting is as good as can be.
  if (is.null(c(goal$low, goal$high)) && goal$kind == "max") {
    high <- reach[2]
    low <- high - span
  }
  limits <- switch(goal$kind,
    max = c(low, high, Inf),
    min = c(-Inf, low, high),
    c(low, goal$target, high)
  )
  c(limits, goal$weight, goal$importance)
}

#' @export
format.cuvette_goal <- function(x, ...) {
  number <- function(value) format_number(value, 7)
  limits <- c(low = unname(x$low), high = unname(x$high))
  paste0(
    c(max = "maximize", min = "minimize", range = "in range", target = "target ")[[x$kind]],
    if (x$kind == "target") number(x$target),
    if (length(limits) == 2) paste0(" (", number(x$low), " to ", number(x$high), ")"),
    if (length(limits) == 1) paste0(" (", names(limits), " = ", number(limits), ")"),
    if (any(x$weight != 1)) paste(", weight", paste(number(unique(x$weight)), collapse = " and ")),
    if (!x$importance %in% 0:1) paste(", importance", number(x$importance))
  )
}

#' @export
print.cuvette_goal <- function(x, ...) {
  write_text(paste("Goal:", format(x)))
  invisible(x)
}
