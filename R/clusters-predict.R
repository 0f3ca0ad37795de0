# Clusters for new samples, and values for each object.

#' @export
predict.cuvette_clusters <- function(object, newdata = NULL, ...) {
  check_no_dots(...)
  object <- open_model(object)
  if (is.null(newdata)) {
    cluster_tree(object)
    return(object$cluster)
  }
  check_predicts(object)
  data <- prepared_input(object, newdata)
  check_domain(object, data)
  stats::setNames(as.vector(predict_prepared(object, data$x)), data$samples)
}

has_points <- function(model) {
  !is.null(model$settings[["distance"]])
}

can_predict <- function(model) {
  has_points(model) && model$settings$of == "samples"
}

check_predicts <- function(model, call = rlang::caller_env()) {
  if (!can_predict(model)) {
    origin <- if (has_points(model)) "are of variables" else "came from distances"
    abort_input(paste0("These clusters ", origin, ": new samples cannot join them."), "type", call)
  }
}

# The objects as they were clustered, a row each.
cluster_points <- function(model) {
  model[["points"]] %||% quietly(object_points(clustered_data(model, NULL), model$settings, NULL))
}

nearest_cluster <- function(model, points, x) {
  metric <- metric_codes[[model$settings$distance]]
  if (isTRUE(model$settings[["gaps"]])) {
    nearest <- nearest_with_gaps_cpp(points, x, metric, runtime("Assigning"))
    return(unname(model$cluster)[replace(nearest, nearest == 0, NA)])
  }
  usable <- is.finite(rowSums(x))
  nearest <- nearest_rows_cpp(points, x[usable, , drop = FALSE], metric, runtime("Assigning"))
  replace(rep(NA_integer_, nrow(x)), usable, model$cluster[nearest])
}

#' @export
engine_predict.cuvette_clusters <- function(model, x) {
  nearest_cluster(model, cluster_points(model), in_cluster_space(model, x))
}

in_cluster_space <- function(model, x) {
  apply_prep(model$space, list(x = x))$x
}

# NA where no member has a value.
cluster_means <- function(x, cluster) {
  if (!anyNA(x)) {
    return(rowsum(x, cluster) / tabulate(cluster))
  }
  counts <- rowsum(1 * !is.na(x), cluster)
  rowsum(x, cluster, na.rm = TRUE) / replace(counts, counts == 0, NA)
}

# Scaled up to all variables, where some are missing.
squares_to_centroid <- function(x, centroids, cluster) {
  squares <- ncol(x) * rowMeans((x - centroids[cluster, , drop = FALSE])^2, na.rm = TRUE)
  unname(replace(squares, is.nan(squares), NA))
}

# A column for each cluster and then one for all, of `limits_of()` the members. A cluster too small
# to tell gets the limits of all objects.
by_cluster_and_all <- function(cluster, limits_of, fewest) {
  pooled <- limits_of(seq_along(cluster))
  own <- lapply(split(seq_along(cluster), cluster), function(rows) {
    if (length(rows) < fewest) pooled else limits_of(rows)
  })
  unname(do.call(cbind, c(own, list(pooled))))
}

# For the squared distance of the members to their centroid.
member_limits <- function(squares, cluster, level) {
  by_cluster_and_all(cluster, function(rows) {
    own <- squares[rows]
    pmax(mean(own), matched_quantile(mean(own), stats::var(own), level))
  }, 5)
}

# The same for a new sample, which has not drawn the centroid toward itself.
#' @export
own_limits.cuvette_clusters <- function(model) {
  points <- cluster_points(model)
  groups <- limit_groups(model$data)
  size <- tabulate(model$cluster[!duplicated(groups)], model$k)[model$cluster]
  squares <- squares_to_centroid(points, cluster_means(points, model$cluster), model$cluster)
  deleted <- squares * (size / pmax(1, size - 1))^2
  list(distance = by_cluster_and_all(model$cluster, function(rows) {
    rows <- if (any(size[rows] > 1)) rows[size[rows] > 1] else rows
    distance_quantiles(deleted[rows], groups[rows])
  }, 10))
}

# `limits` has one for each cluster, and then one for all.
centroid_flags <- function(squares, cluster, limits, centroids) {
  rounding <- 1e-24 * max(rowSums(centroids^2, na.rm = TRUE))
  beyond <- function(limit) squares > (1 + 1e-8) * limit + rounding
  list(
    .distance = sqrt(squares), .outlier = beyond(limits[cluster]),
    .extrapolation = beyond(limits[length(limits)])
  )
}

#' @export
diagnose_rows.cuvette_clusters <- function(model, data, training, level) {
  points <- cluster_points(model)
  centroids <- cluster_means(points, model$cluster)
  x <- in_cluster_space(model, data$x)
  cluster <- nearest_cluster(model, points, x)
  limits <- apply(part_of(model, "limits")$distance, 2, at_level, level)
  squares <- squares_to_centroid(x, centroids, cluster)
  c(list(.cluster = cluster), centroid_flags(squares, cluster, limits, centroids))
}

#' @export
augment.cuvette_clusters <- function(x, newdata = NULL, level = 0.99, ...) {
  if (!is.null(newdata)) {
    check_predicts(x)
    return(NextMethod())
  }
  check_no_dots(...)
  x <- open_model(x)
  level <- check_number(level, 0, 1, open = TRUE)
  columns <- list(object_names(x), .cluster = x$cluster, .silhouette = assess_cuts(x, x$k)$own)
  names(columns)[1] <- object_noun(x)
  measures <- if (has_points(x)) {
    points <- cluster_points(x)
    centroids <- cluster_means(points, x$cluster)
    squares <- squares_to_centroid(points, centroids, x$cluster)
    centroid_flags(squares, x$cluster, member_limits(squares, x$cluster, level), centroids)
  }
  alone <- tabulate(x$cluster)[x$cluster] == 1
  measures$.outlier <- alone | (measures$.outlier %||% FALSE)
  measures$.extrapolation <- logical(length(alone))
  new_table(c(columns, measures))
}

object_noun <- function(model) {
  if (model$settings$of == "samples") "sample" else "variable"
}
