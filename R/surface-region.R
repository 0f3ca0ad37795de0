# The studied region: where a fit may be trusted. It is the box from `lower` to `upper`, in coded
# units, cut by whichever of these it has:
#   center, axes  the ellipsoid |axes (z - center)| <= 1, over the coded numeric factors
#   constraints   list(a, b), for a x <= b in natural units
#   hull          runs in natural units, whose convex hull it is
# `middle` holds the natural settings at which plots keep the factors that they do not vary.

# list(shape, constraints): what the plan of the runs says of their region. A design may have
# "declared" it, and be `whole` if no run failed. A symmetric one stands for the "round" part of its
# box that it reaches. Other runs cover their "hull" and no more.
region_plan <- function(table, runs, factors) {
  numeric <- factors[!is_categorical(factors)]
  set <- numeric[!is_covariate(numeric)]
  known <- if (is_design(table)) design_factors(table)
  planned <- is_design(table) && all(names(set) %in% names(known))
  declared <- is_design(table) && declares_region(table)
  constraints <- if (declared) own_constraints(table, intersect(names(numeric), names(known)))
  if (planned && declared) {
    return(list(shape = "declared", constraints = constraints, whole = nrow(runs$x) == nrow(table)))
  }
  shape <- if (length(set) < 2) "round" else covered_shape(table, runs, set, planned, constraints)
  list(shape = shape, constraints = constraints)
}

covered_shape <- function(table, runs, set, planned, constraints) {
  # A design keeps the place of a run that failed.
  x <- if (planned) planned_settings(table, set) else (runs$planned %||% runs$x)[, names(set)]
  z <- code_settings(x[is.finite(rowSums(x)), , drop = FALSE], set)
  round <- is.null(constraints) && !any(is_component(set)) && (planned || is_fraction(z))
  if (round && is_symmetric(z)) "round" else "hull"
}

declares_region <- function(design) {
  length(drop_null(design_region(design))) > 0 || grepl("optimal", attr(design, "plan")$kind)
}

# Whether each pair of factors reaches about as far into each of its four corners.
is_symmetric <- function(z) {
  all(vapply(seq_len(ncol(z) - 1), function(j) {
    later <- t(z[, -seq_len(j), drop = FALSE])
    own <- rep(z[, j], each = nrow(later))
    reach <- lapply(list(own + later, own - later, later - own, -own - later), function(along) {
      along[lowest_cells(-along)]
    })
    all(do.call(pmin, reach) >= 0.9 * do.call(pmax, reach))
  }, NA))
}

# A few levels, and fewer points than the cube has corners: a plan that leaves corners out in order
# to save runs.
is_fraction <- function(z) {
  some <- z[even_positions(nrow(z), 500), , drop = FALSE]
  all(vapply(seq_len(ncol(z)), function(j) length(unique(some[, j])), 1) <= 5) &&
    length(unique(first_copies(z))) < 0.85 * 2^ncol(z)
}

# The constraints of a design on the factors `names`. One that the model leaves out may take
# whichever of its levels leaves the most room.
own_constraints <- function(design, names) {
  factors <- design_factors(design)
  region <- design_region(design)
  mixture <- if (!all(region$mixture$components %in% names)) region$mixture
  all <- join_constraints(list(region$constraints, total_constraints(mixture)), names(factors))
  for (name in setdiff(names(factors)[!is_categorical(factors)], names)) {
    all <- eliminate_factor(all, name, factor_ends(factors))
  }
  own <- rowSums(all$a[, names, drop = FALSE] != 0) > 0
  if (any(own)) list(a = all$a[own, names, drop = FALSE], b = all$b[own])
}

# Fourier-Motzkin elimination: a setting of the factor exists where each of its lower bounds is
# below each upper one. The pairs can multiply, so only the 500 that cut deepest are kept.
eliminate_factor <- function(constraints, name, ends) {
  rows <- cbind(constraints$b, constraints$a)
  at <- 1 + match(name, colnames(constraints$a))
  unit <- as.double(seq_len(ncol(rows)) == at)
  bounds <- function(side, end) {
    own <- rows[side * rows[, at] > 0, , drop = FALSE]
    rbind(own / abs(own[, at]), side * replace(unit, 1, end))
  }
  upper <- bounds(1, ends[2, name])
  lower <- bounds(-1, ends[1, name])
  pairs <- expand.grid(seq_len(nrow(upper)), seq_len(nrow(lower)))
  upper <- upper[pairs[[1]], , drop = FALSE]
  sums <- upper + lower[pairs[[2]], , drop = FALSE]
  sums[abs(sums) < 1e-12 * abs(upper)] <- 0
  sums <- unique(sums[rowSums(sums[, -1, drop = FALSE] != 0) > 0, , drop = FALSE])
  a <- sums[, -1, drop = FALSE]
  depth <- (a %*% colMeans(ends) - sums[, 1]) / abs(a) %*% (ends[2, ] - ends[1, ])
  deepest <- sort(utils::head(order(-depth), 500))
  rows <- rbind(rows[rows[, at] == 0, , drop = FALSE], sums[deepest, , drop = FALSE])
  list(a = rows[, -1, drop = FALSE], b = unname(rows[, 1]))
}

total_constraints <- function(mixture) {
  if (!is.null(mixture)) {
    a <- matrix(c(1, -1), 2, length(mixture$components), dimnames = list(NULL, mixture$components))
    list(a = a, b = c(1, -1) * mixture$total)
  }
}

# One list(a, b) with a column for each of `names`, from several that may be NULL.
join_constraints <- function(sets, names) {
  rows <- lapply(drop_null(sets), function(set) {
    a <- matrix(0, length(set$b), length(names), dimnames = list(NULL, names))
    a[, colnames(set$a)] <- set$a
    cbind(set$b, a)
  })
  none <- matrix(0, 0, length(names) + 1, dimnames = list(NULL, c("", names)))
  rows <- unique(do.call(rbind, c(list(none), rows)))
  list(a = rows[, -1, drop = FALSE], b = unname(rows[, 1]))
}

studied_region <- function(z, x, factors, plan) {
  ends <- vapply(seq_len(ncol(z)), function(j) range(z[, j]), numeric(2))
  numeric <- !is_categorical(factors)
  set <- numeric & !is_covariate(factors)
  shape <- plan$shape
  if (shape == "declared") {
    levels <- vapply(shown_factors(factors[set]), function(own) range(own$levels), numeric(2))
    # No run widens what was declared, but it ends where the results do if some runs failed.
    levels <- code_settings(levels, factors[set])
    reached <- pmin(pmax(t(ends[, set, drop = FALSE]), levels[1, ]), levels[2, ])
    ends[, set] <- if (isFALSE(plan[["whole"]])) t(reached) else levels
  }
  region <- list(lower = ends[1, ], upper = ends[2, ], middle = factor_scales(factors)$center)
  region$constraints <- plan[["constraints"]]
  if (shape == "round") {
    region$center <- numeric(sum(numeric))
    region$axes <- diag(as.double(set[numeric]), sum(numeric))
    region$axes <- region$axes / max(region_distance(z[, numeric, drop = FALSE], region), 1e-10)
  } else if (shape == "hull" || !is.null(region[["constraints"]]) || any(is_component(factors))) {
    points <- x[, set, drop = FALSE]
    points <- points[unique(first_copies(points)), , drop = FALSE]
    region$hull <- if (shape == "hull") points
    region$middle[set] <- signif(colMeans(points), 14)
  }
  for (j in which(is_discrete(factors))) {
    region$middle[j] <- factors[[j]]$levels[which.min(abs(factors[[j]]$levels - region$middle[j]))]
  }
  region$middle[is_covariate(factors)] <- unlist(lapply(factors, `[[`, "usual"))
  region
}

# For some or all of the factors of a fit.
middle_settings <- function(fit, factors = surface_factors(fit)) {
  (fit$region[["middle"]] %||% factor_scales(factors)$center)[names(factors)]
}

# `z` has the numeric factors only. The boundary is at 1.
region_distance <- function(z, region) {
  sqrt(colSums((region$axes %*% (t(z) - region$center))^2))
}

is_outside <- function(z, region, factors) {
  slack <- 1e-6
  numeric <- !is_categorical(factors)
  beyond <- t(z) < region$lower - slack | t(z) > region$upper + slack
  outside <- colSums(beyond[numeric, , drop = FALSE]) > 0
  if (!is.null(region[["axes"]])) {
    outside <- outside | region_distance(z[, numeric, drop = FALSE], region) > 1 + slack
  }
  scales <- factor_scales(factors)
  x <- shift_columns(scale_columns(z, scales$half), scales$center)
  colnames(x) <- names(factors)
  outside <- outside | breaks_constraints(x, region[["constraints"]], factors)
  open <- which(!outside)
  if (!is.null(region[["hull"]]) && length(open) > 0) {
    points <- x[open, colnames(region$hull), drop = FALSE]
    outside[open] <- hull_distances_cpp(region$hull, points, runtime()) > slack
  }
  outside
}

breaks_constraints <- function(x, constraints, factors) {
  if (length(constraints$b) == 0) {
    return(logical(nrow(x)))
  }
  names <- colnames(constraints$a)
  slack <- 1e-6 * drop(abs(constraints$a) %*% factor_scales(shown_factors(factors[names]))$half)
  colSums(tcrossprod(constraints$a, x[, names, drop = FALSE]) > constraints$b + slack) > 0
}

# The numbers of the runs without a result that are nearer to the settings `x` than any with one.
nearer_failures <- function(fit, x, factors) {
  table <- fit[["data"]][["table"]]
  if (length(fit$failed) == 0 || is.null(table)) {
    return(NULL)
  }
  own <- shown_factors(surface_factors(fit))
  own <- own[!is_covariate(own)]
  apart <- t(code_settings(as_settings(table, own), own)) -
    code_settings(t(x[match(names(own), names(factors))]), own)[1, ]
  apart[is_categorical(own), ] <- 2 * (apart[is_categorical(own), ] != 0)
  distances <- colSums(apart^2)
  run <- if (is.numeric(table[["run"]])) table[["run"]] else seq_len(nrow(table))
  run[which(distances < 0.9 * min(distances[!run %in% fit$failed]))]
}

# The corners of the box, as two rows of settings.
studied_ends <- function(fit) {
  decode_settings(rbind(fit$region$lower, fit$region$upper), fit$settings$factors)
}

# The ellipsoid in natural units, over all of `factors`; NULL if it holds the whole box.
natural_ellipsoid <- function(fit, factors) {
  region <- fit$region
  if (is.null(region[["axes"]])) {
    return(NULL)
  }
  numeric <- !is_categorical(fit$settings$factors)
  farthest <- pmax(region$upper[numeric] - region$center, region$center - region$lower[numeric])
  if (sum((abs(region$axes) %*% farthest)^2) <= 1 + 1e-10) {
    return(NULL)
  }
  scales <- factor_scales(fit$settings$factors[numeric])
  at <- match(names(scales$center), names(factors))
  axes <- matrix(0, length(at), length(factors))
  axes[, at] <- t(t(region$axes) / scales$half)
  center <- scales$center + scales$half * region$center
  list(center = replace(numeric(length(factors)), at, center), axes = axes)
}
