# The problem that find_optimum() hands to the search in C++.

# The factors of all fits, each as the first fit that has it knows it.
shared_factors <- function(fits, call) {
  all <- unlist(unname(lapply(fits, surface_factors)), recursive = FALSE)
  factors <- all[!duplicated(names(all))]
  for (i in seq_along(all)) {
    levels <- list(all[[i]]$levels, factors[[names(all)[i]]]$levels)
    if (is.character(unlist(levels)) && !identical(levels[[1]], levels[[2]])) {
      abort_input("The fits have different levels of {.val {names(all)[i]}}.", "levels", call)
    }
    factors[[names(all)[i]]]$usual <- factors[[names(all)[i]]][["usual"]] %||% all[[i]][["usual"]]
  }
  shown_factors(factors)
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
  covariate <- is_covariate(factors)
  bounds <- check_ranges(bounds, factors[!covariate], "bounds", call)
  for (name in names(bounds)) {
    ends[, name] <- ifelse(is.finite(bounds[[name]]), bounds[[name]], ends[, name])
  }
  ends[, covariate] <- rep(unlist(lapply(factors, `[[`, "usual")), each = 2)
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
  beyond <- ends[1, ] < studied[1, ] - slack | ends[2, ] > studied[2, ] + slack
  list(ends = ends, studied = studied, widened = any(beyond & !covariate))
}

# What holds wherever the search goes: the constraints of the designs, and the user's own.
search_constraints <- function(fits, factors, constraints, call) {
  own <- linear_constraints(constraints, names(factors)[!is_categorical(factors)], call)
  planned <- lapply(unname(fits), function(fit) fit$region[["constraints"]])
  join_constraints(c(planned, list(own)), names(factors))
}

# Each surface over all factors, without its blocks, and the region. A discrete factor is searched
# by the number of its level.
search_problem <- function(fits, factors, box, studied, constraints, call) {
  surfaces <- lapply(fits, search_surface, factors)
  totals <- lapply(unname(fits), function(fit) total_constraints(fit[["mixture"]]))
  planes <- join_constraints(c(list(constraints), totals), names(factors))
  hulls <- unique(drop_null(lapply(unname(fits[studied]), function(fit) fit$region[["hull"]])))
  problem <- list(
    surfaces = surfaces, categorical = is_categorical(factors), a = planes$a, b = planes$b,
    ellipsoids = unique(Filter(length, lapply(fits[studied], natural_ellipsoid, factors))),
    hulls = lapply(hulls, function(points) {
      list(points = points, factors = match(colnames(points), names(factors)))
    }),
    lower = box$ends[1, ], upper = box$ends[2, ], levels = rep(list(numeric()), length(factors)),
    middle = pmin(pmax(factor_scales(factors)$center, box$ends[1, ]), box$ends[2, ])
  )
  tied <- colSums(planes$a != 0) > 0 | names(factors) %in% unlist(lapply(hulls, colnames))
  unused <- Reduce(`+`, lapply(surfaces, function(surface) colSums(surface$powers))) == 0
  for (j in which(is_discrete(factors) & problem$lower < problem$upper)) {
    levels <- allowed_levels(factors[[j]], names(factors)[j], box$ends[, j], call)
    problem$levels[[j]] <- levels
    problem$middle[j] <- which.min(abs(levels - problem$middle[j]))
    problem$lower[j] <- 1
    problem$upper[j] <- length(levels)
  }
  idle <- unused & !tied
  problem$lower[idle] <- problem$upper[idle] <- problem$middle[idle]
  problem$loose <- unused & tied & !is_component(factors) & !is_discrete(factors)
  problem
}

search_surface <- function(fit, factors) {
  at <- match(colnames(fit$terms), names(factors))
  own <- fit$solution$term >= 0
  powers <- matrix(0L, sum(own), length(factors))
  powers[, at] <- fit$solution$powers[own, seq_along(at)]
  scales <- factor_scales(surface_factors(fit))
  list(
    powers = powers, coefficients = fit$solution$estimates[own],
    power = fit$outcome[["power"]] %||% 1,
    center = replace(numeric(length(factors)), at, scales$center),
    scale = replace(numeric(length(factors)), at, 1 / scales$half)
  )
}

allowed_levels <- function(factor, name, ends, call) {
  levels <- factor$levels[factor$levels >= ends[1] & factor$levels <= ends[2]]
  if (length(levels) == 0) {
    abort_input(
      "{.arg bounds} leave none of the levels of {.val {name}}: {factor$levels}.", "argument", call
    )
  }
  levels
}

# The result of a search, which is empty if nothing is allowed. A factor that is in no term goes as
# near to its center as the region lets it.
found_settings <- function(x, problem, call) {
  if (length(x) == 0) {
    rules <- describe_rules(problem)
    abort_input(c(
      "No settings are within the region and meet {.arg constraints}, {.arg bounds} and
       {.arg hold}.",
      i = if (length(rules) > 0) "The constraints are {.code {rules}}.",
      i = if (length(problem$hulls) + length(problem$ellipsoids) > 0) {
        "With {.code region = \"box\"}, the search goes beyond the combinations that were run."
      }
    ), "region", call)
  }
  if (any(problem$loose)) {
    problem$lower[!problem$loose] <- problem$upper[!problem$loose] <- x[!problem$loose]
    nearer <- nearest_allowed_cpp(problem, ifelse(problem$loose, problem$middle, x))
    x <- if (length(nearer) > 0) nearer else x
  }
  x
}

# A setting that is at an end of the search but for rounding is put there.
without_dust <- function(x, ends) {
  for (side in 1:2) {
    near <- abs(x - ends[side, ]) < 1e-10 * (ends[2, ] - ends[1, ])
    x[near] <- ends[side, near]
  }
  x
}

# Whether the edge of the studied region stopped the search. At a corner of the box, the box did.
is_on_boundary <- function(optimum, problem) {
  ends <- optimum$box$ends
  x <- optimum$position
  free <- !is_categorical(optimum$factors) & ends[2, ] > ends[1, ] & !at_bound(optimum)
  on_ellipsoid <- abs(vapply(problem$ellipsoids, region_distance, 1, z = t(x)) - 1) < 1e-5
  # Small steps that keep within the box, and keep the total of a mixture.
  blended <- free & is_component(optimum$factors)
  steps <- diag(1e-4 * (ends[2, ] - ends[1, ]), length(x))
  steps[, blended] <- steps[, blended] - rowMeans(steps[, blended, drop = FALSE])
  near <- shift_columns(rbind(steps, -steps)[c(free, free), , drop = FALSE], x)
  on_hull <- vapply(problem$hulls, function(hull) {
    any(hull_distances_cpp(hull$points, near[, hull$factors, drop = FALSE], runtime()) > 1e-7)
  }, NA)
  any(free) && any(on_ellipsoid, on_hull)
}

# The constraints that hold with equality at the settings `x`.
active_constraints <- function(constraints, x, factors) {
  sizes <- drop(abs(constraints$a) %*% factor_scales(factors)$half)
  active <- constraints$b - drop(constraints$a %*% x) < 1e-6 * sizes
  describe_rules(lapply(constraints, take_rows, which(active)))
}
