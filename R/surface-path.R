#' Follow the slope beyond the runs
#'
#' When the best settings lie outside the runs, make new runs along the path on which the fitted
#' response improves fastest, until it stops improving. Then center a new design there.
#'
#' For a linear model this is the straight path of steepest ascent or descent. With squares or
#' interactions it is the *ridge path*: the best settings at each distance from the center.
#' Distances are in coded units, so the path depends on the ranges that were chosen for the factors.
#' A design is coded by its low and high levels, and any other data frame by its ranges.
#'
#' The path ends before the first point that is beyond the `limits` of a factor or the constraints
#' of the design. To go on from there, `hold` that factor at its limit.
#'
#' @param fit A model from [fit_surface()], of at most the second order in its numeric factors.
#' @param goal `goal_max()` or `goal_min()`, or the string `"max"` or `"min"`.
#' @param distances Numbers of 0 or more: the distances from the center, in coded units.
#' @param hold A named list of factors to keep at one value. Categorical factors that are not held
#'   are averaged over, and covariates stay at their means.
#' @returns A data frame with the `distance`, the factors in natural units, and the `predicted`
#'   response, averaged over any blocks. Its attribute `direction` is the unit vector, in coded
#'   units, along which the path leaves the center, and `coded` is a matrix of the coded settings.
#' @references Draper NR (1963). "Ridge analysis" of response surfaces. *Technometrics* 5, 469-479.
#' @examples
#' fit <- fit_surface(y ~ ., catalyst, model = "linear")
#' steepest_path(fit, distances = 0:3)
#'
#' curved <- fit_surface(sulfur ~ ., sulfur, model = "quadratic")
#' steepest_path(curved, goal_min(), c(0.25, 0.5, 1))
#' @export
steepest_path <- function(fit, goal = goal_max(), distances = seq(0, 5, 0.5), hold = NULL) {
  call <- rlang::current_env()
  fit <- open_kind(fit, "surface")
  sign <- goal_sign(goal, call) * response_direction(fit)
  if (!is.numeric(distances) || !all(length(distances) > 0, is.finite(distances), distances >= 0)) {
    abort_argument(distances, "numbers of 0 or more", "distances", call)
  }
  factors <- surface_factors(fit)
  free <- path_factors(fit, factors, hold, call)
  start <- ifelse(free, factor_scales(factors)$center, middle_settings(fit))
  base <- base_settings(factors, hold, start)
  form <- local_quadratic(fit, coded_for(fit, t(base), factors), which(free))
  if (all(c(form$slope, form$curvature) == 0)) {
    abort_input("The surface is flat in the factors that are free to move.", "constant", call)
  }
  z <- code_settings(t(base), factors)[rep(1, length(distances)), , drop = FALSE]
  z[, free] <- ridge_points(sign * form$slope, sign * form$curvature, distances)
  x <- decode_settings(z, factors)
  kept <- within_reach(x, distances, fit, factors)
  shown <- !is_categorical(factors) & !is_covariate(factors) | names(factors) %in% names(hold)
  table <- new_table(c(
    list(distance = distances), settings_columns(x[, shown, drop = FALSE], factors[shown]),
    list(predicted = responses_at(fit, x, factors))
  ))
  direction <- drop(ridge_points(sign * form$slope, sign * form$curvature, 1e-12)) * 1e12
  structure(table[kept, ],
    direction = stats::setNames(direction, names(factors)[free]),
    coded = z[kept, free, drop = FALSE]
  )
}

# 1 to go up, and -1 to go down.
goal_sign <- function(goal, call) {
  kind <- if (inherits(goal, "cuvette_goal")) goal$kind else goal
  sign <- if (rlang::is_string(kind)) c(max = 1, maximize = 1, min = -1, minimize = -1)[kind]
  if (!isTRUE(sign != 0)) {
    abort_argument(goal, "goal_max() or goal_min()", "goal", call)
  }
  unname(sign)
}

path_factors <- function(fit, factors, hold, call) {
  if (!is.null(fit[["mixture"]])) {
    abort_input(c(
      "The components of a mixture cannot move freely, so they have no steepest path.",
      i = "Use {.code plot(fit, type = \"trace\")}, or {.fn find_optimum} with wider {.arg bounds}."
    ), "mixture", call)
  }
  free <- may_curve(factors) & !is_dummy(factors) & colSums(fit$terms) > 0 &
    !names(factors) %in% names(hold)
  if (!any(free)) {
    abort_input("A path needs a numeric factor in the model that is not held.", "argument", call)
  }
  if (any(rowSums(fit$terms[, free, drop = FALSE]) > 2)) {
    abort_input(c(
      "A path needs a model of at most the second order.",
      i = "Fit {.code model = \"interactions\"}, or {.arg hold} some factors."
    ), "argument", call)
  }
  free
}

# The surface about the coded point `z`, as slope'd + d' curvature d. For a quadratic, differences
# over whole units are exact.
local_quadratic <- function(fit, z, free) {
  unit <- diag(ncol(z))[free, , drop = FALSE]
  rise <- function(steps) surface_at(fit, shift_columns(steps, z[1, ])) - surface_at(fit, z)
  pairs <- expand.grid(seq_along(free), seq_along(free))
  both <- rise(unit[pairs[[1]], , drop = FALSE] + unit[pairs[[2]], , drop = FALSE])
  form <- list(
    slope = (rise(unit) - rise(-unit)) / 2,
    curvature = (both - outer(rise(unit), rise(unit), "+")) / 2
  )
  lapply(form, function(part) part * (abs(part) > 1e-13 * sum(abs(fit$solution$estimates))))
}

# A row for the highest point at each distance. It is slope / 2 (mu - curvature), with the mu above
# the largest eigenvalue that gives this distance. Where the slope has no part along that axis, mu
# may reach the eigenvalue, and the axis makes up the rest.
ridge_points <- function(slope, curvature, distances) {
  axes <- eigen(curvature, symmetric = TRUE)
  along <- drop(crossprod(axes$vectors, slope)) / 2
  gaps <- axes$values[1] - axes$values
  size <- sqrt(sum(along^2))
  points <- vapply(distances, function(distance) {
    if (distance == 0 || size == 0) {
      return(replace(0 * along, 1, distance))
    }
    at <- function(log_gap) along / (exp(log_gap) + gaps)
    excess <- function(log_gap) log(sum(at(log_gap)^2)) / 2 - log(distance)
    ends <- log(size / distance) + c(-25, 0.1)
    if (excess(ends[1]) <= 0) {
      point <- at(ends[1])
      return(replace(point, 1, sqrt(distance^2 - sum(point[-1]^2))))
    }
    at(stats::uniroot(excess, ends, tol = 1e-13)$root)
  }, along)
  t(axes$vectors %*% matrix(points, length(slope)))
}

# Which points come before the first that cannot be run.
within_reach <- function(x, distances, fit, factors) {
  limits <- vapply(factors, `[[`, numeric(2), "limits")
  beyond <- t(x) < limits[1, ] | t(x) > limits[2, ]
  barred <- colSums(beyond) > 0 | breaks_constraints(x, fit$region[["constraints"]], factors)
  if (any(barred)) {
    first <- which(barred)[which.min(distances[barred])]
    names <- names(factors)[beyond[, first]]
    inform_fit(c(
      "The path ends before distance {distances[first]}, which cannot be run.",
      i = if (length(names) > 0) "It is beyond the limits of {.val {names}}."
    ), "limits")
  }
  distances < min(distances[barred], Inf)
}
