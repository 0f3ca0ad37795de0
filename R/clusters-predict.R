# Clusters for new samples, and values for each object.

#' @export
predict.cuvette_clusters <- function(object, newdata = NULL, ...) {
  check_no_dots(...)
  if (is.null(newdata)) {
    cluster_tree(object)
    return(object$cluster)
  }
  check_predicts(object)
  input <- prepared_input(object, newdata)
  stats::setNames(as.vector(predict_prepared(object, input$x)), input$samples)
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
  model[["points"]] %||% clustered_pairs(model, NULL)$values
}

nearest_cluster <- function(model, points, x) {
  metric <- metric_codes[[model$settings$distance]]
  unname(model$cluster)[nearest_rows_cpp(points, x, metric, runtime("Assigning samples"))]
}

#' @export
predict_rows.cuvette_clusters <- function(model, x) {
  matrix(nearest_cluster(model, cluster_points(model), x))
}

cluster_means <- function(x, cluster) {
  rowsum(x, cluster) / tabulate(cluster)
}

squares_to_centroid <- function(x, centroids, cluster) {
  unname(rowSums((x - centroids[cluster, , drop = FALSE])^2))
}

# Limits for the squared distance to each centroid, from a chi-squared distribution with the mean
# and variance of the members' values. A cluster too small to tell gets that of all objects.
centroid_limits <- function(squares, cluster, level) {
  limit <- function(values) {
    spread <- stats::var(values)
    df <- 2 * mean(values)^2 / spread
    mean(values) * if (spread > 0) max(1, stats::qchisq(level, df) / df) else 1
  }
  pooled <- limit(squares)
  vapply(split(squares, cluster), function(own) if (length(own) < 5) pooled else limit(own), 1)
}

#' @export
diagnose_rows.cuvette_clusters <- function(model, x, training, level) {
  points <- if (training) x else cluster_points(model)
  centroids <- cluster_means(points, model$cluster)
  own <- squares_to_centroid(points, centroids, model$cluster)
  cluster <- if (training) model$cluster else nearest_cluster(model, points, x)
  squares <- if (training) own else squares_to_centroid(x, centroids, cluster)
  beyond <- function(limit) squares > (1 + 1e-8) * limit + 1e-24 * max(rowSums(centroids^2))
  list(
    .cluster = cluster, .distance = sqrt(squares),
    .outlier = beyond(centroid_limits(own, model$cluster, level)[cluster]),
    .extrapolation = beyond(max(own))
  )
}

#' @export
augment.cuvette_clusters <- function(x, newdata = NULL, level = 0.99, ...) {
  if (!is.null(newdata)) {
    check_predicts(x)
    return(NextMethod())
  }
  check_no_dots(...)
  level <- check_number(level, 0, 1, open = TRUE)
  columns <- list(object_names(x), .cluster = x$cluster, .silhouette = assess_cuts(x, x$k)$own)
  names(columns)[1] <- object_noun(x)
  measures <- if (has_points(x)) diagnose_rows(x, cluster_points(x), TRUE, level)[-1]
  alone <- tabulate(x$cluster)[x$cluster] == 1
  measures$.outlier <- alone | (measures$.outlier %||% FALSE)
  measures$.extrapolation <- logical(length(alone))
  new_table(c(columns, measures))
}

object_noun <- function(model) {
  if (model$settings$of == "samples") "sample" else "variable"
}
