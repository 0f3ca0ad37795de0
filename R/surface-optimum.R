#' Find the best settings
#'
#' Searches fitted surfaces for the settings that best meet a [goal][goal_max] for each response.
#' Several responses are weighed by the geometric mean of their desirabilities, so one that is
#' unacceptable spoils the whole. Confirm the result with a run.
#'
#' The search stays in the *studied region*: within the range of the runs in each factor, and no
#' farther from the center, in coded units, than the farthest run. That is the cube of a factorial,
#' and leaves out the corners that a central composite or Box-Behnken design never visits. If two
#' factors are correlated beyond 0.3, as in unplanned data, the distance is Mahalanobis's, so that
#' the search keeps to the combinations that were seen.
#'
#' Particle swarms explore the region, and local searches refine what they find. Where the
#' desirability is zero they follow the distance to the limits, so a small acceptable zone is found
#' too. If there is none, or if a target is out of reach, you get a warning and the nearest
#' settings. The result does not depend on the seed.
#'
#' @param fits A model from [fit_surface()], or a named list of them. An unnamed one goes by the
#'   name of its response.
#' @param goals A goal, or a list with one for each fit, matched by name if it has names.
#' @param bounds A named list of `c(lowest, highest)` in natural units, to narrow the search or to
#'   take it beyond the runs. A bound that is infinite stays as it was. If a bound or a held value
#'   is beyond the runs, the whole box is searched.
#' @param hold A named list of factors to keep at one value.
#' @param region String: `"studied"`, or `"box"` to include all corners of the factors' ranges.
#' @returns A list of class `cuvette_optimum`:
#' * `settings`: a named vector in natural units, or a list if a factor is categorical. A factor
#'   that is in no term stays at its center.
#' * `predicted`: the responses there, by name.
#' * `desirability`: the overall value, from 0 to 1.
#' * `responses`: a data frame of each `response`, its `goal`, its `predicted` value with the 95%
#'   prediction interval `lwr` to `upr`, its `desirability`, the `lowest` and `highest` values
#'   within the search, and whether its ideal is `reachable` there.
#' * `inside`: whether the settings are in the studied region.
#' * `on_boundary`: whether the limit on the distance from the center stopped the search.
#'
#' Plot types: `"profile"`, each response along each factor through the optimum, and
#' `"overlay"`, the contours of all limits over two `factors` with the acceptable zone shaded. The
#' other factors stay at the optimum, or as in `hold`.
#' @inherit goal_max references
#' @examples
#' fit <- fit_surface(yield ~ ph + catalyst, ph_catalyst, model = "quadratic")
#' find_optimum(fit, goal_max())
#' find_optimum(fit, goal_max(), hold = list(ph = 5))$settings
#'
#' best <- find_optimum(
#'   list(
#'     abrasion = fit_surface(abrasion ~ ., tire_tread, model = "quadratic"),
#'     elongation = fit_surface(elongation ~ ., tire_tread, model = "quadratic")
#'   ),
#'   list(abrasion = goal_max(120, 170), elongation = goal_target(400, 500, 600))
#' )
#' best
#' plot(best, type = "overlay")
#' @export
find_optimum <- function(fits, goals, bounds = NULL, hold = NULL, region = "studied") {
  call <- rlang::current_env()
  fits <- as_surfaces(fits, call)
  rlang::check_required(goals)
  goals <- as_goals(goals, names(fits), call)
  factors <- shared_factors(fits, call)
  box <- search_box(fits, factors, bounds, hold, call)
  rounded <- check_choice(region, c("studied", "box")) == "studied" && !box$widened
  problem <- search_problem(fits, factors, box, rounded)
  extremes <- lapply(seq_along(fits), function(i) {
    up <- response_direction(fits[[i]])
    rbind(find_extreme_cpp(problem, i, -up, runtime()), find_extreme_cpp(problem, i, up, runtime()))
  })
  reach <- Map(responses_at, fits, extremes, list(factors))
  shapes <- Map(goal_shape, goals, reach)
  x <- if (length(fits) == 1 && goals[[1]]$kind != "target") {
    extremes[[1]][1 + (goals[[1]]$kind == "max"), ]
  } else {
    find_most_desirable_cpp(problem, shapes, runtime())
  }
  names(x) <- names(factors)
  optimum <- new_optimum(x, fits, goals, shapes, reach, factors, box)
  optimum$on_boundary <- is_on_boundary(optimum, problem$ellipsoids)
  warn_optimum(optimum)
  optimum
}

as_surfaces <- function(fits, call) {
  fits <- if (rlang::is_bare_list(fits) && length(fits) > 0) fits else list(fits)
  fits <- lapply(fits, open_kind, "surface", "fits", call)
  unnamed <- rlang::names2(fits) == ""
  names(fits)[unnamed] <- vapply(fits[unnamed], function(fit) fit$outcome$names, "")
  repeated <- names(fits)[duplicated(names(fits))]
  if (length(repeated) > 0) {
    abort_input("{.arg fits} has {.val {repeated}} twice: give each a name.", "argument", call)
  }
  fits
}

as_goals <- function(goals, responses, call) {
  goals <- if (rlang::is_bare_list(goals)) goals else list(goals)
  for (goal in goals) {
    if (!inherits(goal, "cuvette_goal")) {
      abort_argument(goal, "from goal_max(), goal_min() or goal_target()", "goals", call)
    }
  }
  if (length(goals) != length(responses) || !setequal(names(goals) %||% responses, responses)) {
    abort_input(c(
      "{.arg goals} needs one goal for each fit: {.val {responses}}.",
      x = if (is.null(names(goals))) "It has {length(goals)}." else "It has {.val {names(goals)}}."
    ), "argument", call)
  }
  goals <- if (is.null(names(goals))) stats::setNames(goals, responses) else goals[responses]
  open <- responses[!vapply(goals, has_limits, NA)]
  if (length(goals) > 1 && length(open) > 0) {
    abort_input(
      "To weigh responses against each other, give {.arg low} and {.arg high} for {.val {open}}.",
      "argument", call
    )
  }
  goals
}

# The factors of all fits, each as the first fit that has it knows it.
shared_factors <- function(fits, call) {
  all <- unlist(unname(lapply(fits, surface_factors)), recursive = FALSE)
  factors <- all[!duplicated(names(all))]
  for (i in seq_along(all)) {
    levels <- list(all[[i]]$levels, factors[[names(all)[i]]]$levels)
    if (is.character(unlist(levels)) && !identical(levels[[1]], levels[[2]])) {
      abort_input("The fits have different levels of {.val {names(all)[i]}}.", "levels", call)
    }
  }
  factors
}

# Values of factors as the user gives them, as a named vector of settings.
held_settings <- function(hold, factors, call) {
  hold <- check_by_factor(hold, names(factors), "hold", call)
  if (any(lengths(hold) != 1) || anyNA(hold) || any(vapply(hold, is.infinite, NA))) {
    abort_argument(hold, "one value for each factor that it names", "hold", call)
  }
  if (length(hold) > 0) as_settings(hold, factors[names(hold)], "hold", call)[1, ]
}

# list(ends, studied, widened): matrices of settings with the lower and the upper ends of the search
# and of what all fits have studied, and whether the first goes beyond the second.
search_box <- function(fits, factors, bounds, hold, call) {
  overlap <- function(a, b) rbind(pmax(a[1, ], b[1, ]), pmin(a[2, ], b[2, ]))
  studied <- matrix(c(-Inf, Inf), 2, length(factors), dimnames = list(NULL, names(factors)))
  for (fit in fits) {
    own <- studied_ends(fit)
    names <- colnames(fit$terms)
    studied[, names] <- overlap(studied[, names, drop = FALSE], own[, names, drop = FALSE])
  }
  ends <- overlap(studied, vapply(factors, `[[`, numeric(2), "limits"))
  bounds <- check_ranges(bounds, factors, "bounds", call)
  for (name in names(bounds)) {
    ends[, name] <- ifelse(is.finite(bounds[[name]]), bounds[[name]], ends[, name])
  }
  held <- held_settings(hold, factors, call)
  ends[, names(held)] <- rep(held, each = 2)
  check_limits(ends, factors, "Keep {.arg bounds} and {.arg hold} within them.", call)
  empty <- names(factors)[ends[1, ] > ends[2, ]]
  if (length(empty) > 0) {
    abort_input(c(
      "No setting of {.val {empty}} is within both {.arg bounds} and the runs of every fit.",
      i = "Give both of its bounds."
    ), "argument", call)
  }
  slack <- 1e-6 * factor_scales(factors)$half
  widened <- any(ends[1, ] < studied[1, ] - slack | ends[2, ] > studied[2, ] + slack)
  list(ends = ends, studied = studied, widened = widened)
}

# What the C++ search takes: each surface over all factors, without its blocks.
search_problem <- function(fits, factors, box, rounded) {
  surfaces <- lapply(fits, function(fit) {
    at <- match(colnames(fit$terms), names(factors))
    own <- fit$solution$term >= 0
    powers <- matrix(0L, sum(own), length(factors))
    powers[, at] <- fit$solution$powers[own, seq_along(at)]
    scales <- factor_scales(surface_factors(fit))
    list(
      powers = powers, coefficients = fit$coefficients, power = fit$outcome[["power"]] %||% 1,
      center = replace(numeric(length(factors)), at, scales$center),
      scale = replace(numeric(length(factors)), at, 1 / scales$half)
    )
  })
  ellipsoids <- lapply(fits[rounded], natural_ellipsoid, factors)
  ends <- box$ends
  idle <- Reduce(`+`, lapply(surfaces, function(surface) colSums(surface$powers))) == 0
  center <- pmin(pmax(factor_scales(factors)$center, ends[1, ]), ends[2, ])
  list(
    surfaces = surfaces, ellipsoids = unique(Filter(length, ellipsoids)),
    categorical = is_categorical(factors),
    lower = ifelse(idle, center, ends[1, ]), upper = ifelse(idle, center, ends[2, ])
  )
}

# At a corner of the box, it is the box that stopped the search.
is_on_boundary <- function(optimum, ellipsoids) {
  ends <- optimum$box$ends
  free <- !is_categorical(optimum$factors) & ends[2, ] > ends[1, ] & !at_bound(optimum)
  distances <- vapply(ellipsoids, region_distance, 1, z = t(optimum$position))
  any(free) && any(abs(distances - 1) < 1e-5)
}

# Coded for one fit, from a matrix of settings of `factors`, in the average block.
coded_for <- function(fit, x, factors) {
  own <- x[, match(colnames(fit$terms), names(factors)), drop = FALSE]
  z <- code_settings(own, surface_factors(fit))
  if (ncol(z) < length(fit$settings$factors)) cbind(z, 0) else z
}

responses_at <- function(fit, x, factors) {
  pmin(outcome_values(fit$outcome, surface_at(fit, coded_for(fit, x, factors))), 1e150)
}

overall_desirability <- function(desirabilities, goals) {
  importance <- vapply(goals, `[[`, 1, "importance")
  Reduce(`*`, Map(`^`, desirabilities, importance / sum(importance)))
}

# The name that the user gave a fit must not hide that it is of 1/time, say.
response_labels <- function(fits) {
  own <- vapply(fits, function(fit) fit$outcome$names, "")
  written <- vapply(fits, function(fit) length(fit$blueprint$response$calls) > 0, NA)
  unname(ifelse(written & own != names(fits), paste0(names(fits), " (", own, ")"), names(fits)))
}

goal_labels <- function(goals, fits) {
  own <- vapply(fits, function(fit) fit$outcome$names, "")
  labels <- vapply(goals, format, "")
  ifelse(response_labels(fits) == names(fits), labels, paste0(own, ": ", labels))
}

new_optimum <- function(x, fits, goals, shapes, reach, factors, box) {
  settings <- lapply(settings_columns(t(x), factors), as.vector)
  intervals <- do.call(rbind, lapply(fits, function(fit) {
    unlist(predict(fit, settings, interval = "prediction"))
  }))
  predicted <- stats::setNames(intervals[, "fit"], names(fits))
  desirabilities <- unlist(Map(desirability_cpp, predicted, shapes))
  reachable <- unlist(Map(is_reachable, goals, reach))
  outside <- vapply(fits, function(fit) {
    is_outside(coded_for(fit, t(x), factors), fit$region, fit$settings$factors)
  }, NA)
  structure(
    list(
      settings = if (any(is_categorical(factors))) settings else unlist(settings),
      predicted = predicted, desirability = unname(overall_desirability(desirabilities, goals)),
      responses = new_table(list(
        response = names(fits), goal = goal_labels(goals, fits), predicted = predicted,
        lwr = intervals[, "lwr"], upr = intervals[, "upr"], desirability = desirabilities,
        lowest = vapply(reach, min, 1), highest = vapply(reach, max, 1), reachable = reachable
      )),
      inside = !any(outside), position = x, box = box[c("ends", "studied")], factors = factors,
      fits = lapply(fits, strip_data), goals = goals, shapes = shapes
    ),
    class = c("cuvette_optimum", "cuvette_result")
  )
}
