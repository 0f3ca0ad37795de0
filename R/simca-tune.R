# The components and the limit of each class, from the T2 and Q of held-out samples.

#' @export
engine_search.cuvette_simca <- function(model, data, size) {
  own_search()
}

#' @export
try_candidates.cuvette_simca <- function(model, folds, values, round) {
  settings <- model$settings
  if (is.null(settings$folds)) {
    folds$splits <- splits_for_classes(folds$splits, folds$data$y, 500)
  }
  most <- min(settings$max_ncomp, max(1, ncol(folds$data$x) - 1))
  paths <- lapply_with_progress(folds$splits, function(split) {
    fold <- quietly(fold_data(folds, split))
    # Beyond half of a class's rows, components gain little and say nothing to the reader.
    halves <- pmax(1, tabulate(fold$training$y, nlevels(fold$training$y)) %/% 2)
    counts <- settings$ncomp %||% pmin(most, halves)
    lapply(class_components(fold$training, counts, settings$scale), distance_path, fold$x)
  }, "Validating SIMCA")
  rows <- tested_rows(folds$splits)
  groups <- limit_groups(folds$data)[rows]
  classes <- levels(folds$data$y)
  found <- lapply(stats::setNames(seq_along(classes), classes), function(k) {
    path <- stack_paths(lapply(paths, `[[`, k), lengths(lapply(folds$splits, `[[`, "test")))
    validate_class(path, as.integer(folds$data$y)[rows] == k, groups, is.null(settings$ncomp))
  })
  part <- function(name) lapply(found, `[[`, name)
  chosen <- list(ncomp = unname(unlist(part("ncomp"))), spreads = part("spread"))
  curve <- class_curves(found)
  if (settings$limits == "training") {
    model$settings$ncomp <- chosen$ncomp
    found <- refit_candidates(model, folds, list(), round)
    return(c(found, list(own = list(chosen = chosen["ncomp"]), record = list(curve = curve))))
  }
  predicted <- vapply(found, function(own) {
    if (is.null(own$spread)) {
      return(rep(Inf, length(rows)))
    }
    joint_distance(own$spread, own$distances) / class_limit(own$spread, settings$level)
  }, numeric(length(rows)))
  list(
    candidates = list(), predicted = matrix(predicted, length(rows)), own = list(chosen = chosen),
    record = list(curve = curve, held = list(rows = rows, by_class = part("distances")))
  )
}

class_curves <- function(found) {
  curves <- drop_null(lapply(found, `[[`, "curve"))
  do.call(rbind, unname(Map(cbind, class = names(curves), curves)))
}

# T2 and Q with 1, 2, ... components, a column for each, and the `variance` of the components.
distance_path <- function(pca, x) {
  if (is.null(pca)) {
    return(NULL)
  }
  scores <- subspace_scores(pca, x)
  last <- residual_squares_cpp(x, pca$center, pca$factor, scores, pca$loadings, runtime())
  taken <- upper.tri(diag(ncol(scores)), diag = TRUE)
  list(
    t2 = scores^2 %*% (taken / pca$variance), q = last + scores^2 %*% !taken,
    variance = pca$variance, variables = sum(pca$factor > 0)
  )
}

# The paths of all splits, as far as each reaches. A split that lacks the class accepts nothing.
stack_paths <- function(paths, sizes) {
  variances <- lapply(drop_null(paths), `[[`, "variance")
  counts <- seq_len(if (length(variances) > 0) min(lengths(variances)) else 1)
  stack <- function(name) {
    do.call(rbind, Map(function(path, size) {
      path[[name]][, counts, drop = FALSE] %||% matrix(Inf, size, length(counts))
    }, paths, sizes))
  }
  list(
    t2 = stack("t2"), q = stack("q"), variables = max(1, unlist(lapply(paths, `[[`, "variables"))),
    trace = q_trace(unlist(variances)),
    log_variance = Reduce(`+`, lapply(variances, function(v) log(v[counts]))) / length(variances)
  )
}

# The `ncomp`, the `spread` and the `curve` of one class, and the `distances` of all tested rows.
validate_class <- function(path, member, groups, choose) {
  member <- member & is.finite(path$q[, 1])
  if (sum(member) < 3) {
    return(list(ncomp = 1L))
  }
  curve <- region_sizes(path, member)
  ncomp <- if (choose) smallest_region(curve) else nrow(curve)
  distances <- list(t2 = path$t2[, ncomp], q = path$q[, ncomp])
  list(
    ncomp = ncomp, curve = curve, distances = distances,
    spread = held_out_spread(lapply(distances, `[`, member), groups[member], path$trace)
  )
}

# The volume of an ellipsoid that reaches as far as the members do, along the components and across
# all other directions. At a given share of members, the smallest lets in the fewest strangers.
region_sizes <- function(path, member) {
  typical <- function(values) {
    apply(values[member, , drop = FALSE], 2, function(own) mean(own[is_usual(own)]))
  }
  t2 <- typical(path$t2)
  q <- typical(path$q)
  ncomp <- seq_along(q)
  left <- path$variables - ncomp
  across <- pmax(q, path$trace) / pmax(left, 1)
  size <- cumsum(path$log_variance) + ncomp * log(t2 / ncomp) + left * log(across)
  new_table(list(ncomp = ncomp, t2 = t2, q = q, log_size = size / (2 * path$variables)))
}

smallest_region <- function(curve) {
  which(curve$log_size <= min(curve$log_size) + 0.005)[1]
}

# The means and degrees of freedom of T2 and Q (Pomerantsev 2008).
textbook_spread <- function(found, trace) {
  freedom <- function(values) {
    if (stats::sd(values) <= 1e-6 * mean(values)) {
      return(1)
    }
    min(250, max(1, round(2 * mean(values)^2 / stats::var(values))))
  }
  list(
    t2_mean = mean(found$t2), t2_df = freedom(found$t2), q_mean = max(mean(found$q), trace),
    q_df = if (mean(found$q) > trace) freedom(found$q) else 1
  )
}

# The same without gross outliers, and with the quantiles of T2, of Q and of the joint distance.
held_out_spread <- function(found, groups, trace) {
  spread <- textbook_spread(lapply(found, function(own) own[is_usual(own)]), trace)
  c(spread, list(
    quantiles = member_quantiles(joint_distance(spread, found), groups),
    t2 = distance_quantiles(found$t2, groups), q = distance_quantiles(found$q, groups, trace)
  ))
}

# Real classes have longer tails than a few samples let a fit see, and ranks hold for any tail. So
# as far as the ranks reach, they move the fitted quantiles halfway.
member_quantiles <- function(distances, groups) {
  fitted <- distance_quantiles(distances, groups)
  usual <- is_usual(distances)
  ranked <- stats::quantile(distances[usual], stored_levels, type = 6, names = FALSE)
  count <- length(unique(groups[usual]))
  reached <- pmin(stored_levels, 1 - stored_levels) * (count + 1) >= 1
  cummax(ifelse(reached, sqrt(fitted * ranked), fitted))
}
