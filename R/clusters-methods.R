# What summary(), tidy() and glance() say of clusters.

# One pass over the distances. `own` holds the silhouettes at the model's cut.
assess_cuts <- function(model, k = c(2:10, model$k + -2:2), call = rlang::caller_env()) {
  tree <- cluster_tree(model, call)
  n <- length(model$cluster)
  k <- sort(unique(c(k[k >= 2 & k < n], model$k)))
  check_memory(8 * n * max(k), paste("Finding silhouettes for", max(k), "clusters"), call = call)
  result <- assess_tree_cpp(clustered_pairs(model, call), tree, k, runtime("Assessing clusters"))
  result$silhouettes[, k == 1] <- NA
  means <- colMeans(result$silhouettes)
  best <- if (result$largest > 0) which.max(means)
  cuts <- list(k = k, silhouette = means, suggested = seq_along(k) %in% best)
  result$cophenetic[is.nan(result$cophenetic)] <- NA
  list(
    largest = result$largest, cophenetic = result$cophenetic,
    cuts = new_table(cuts), own = result$silhouettes[, k == model$k]
  )
}

largest_distance <- function(model) {
  farthest_pair_cpp(clustered_pairs(model, NULL), runtime("Finding the largest distance"))$distance
}

similarity_level <- function(height, largest) {
  100 * (1 - if (largest > 0) height / largest else height)
}

merge_table <- function(model, largest) {
  tree <- cluster_tree(model, NULL)
  steps <- seq_along(tree$height)
  names <- object_names(model)
  new_table(list(
    step = steps, clusters = rev(steps), height = tree$height,
    similarity = similarity_level(tree$height, largest), first = names[tree$first],
    second = names[tree$second], size = tree$size
  ))
}

cluster_table <- function(model, silhouettes) {
  by_cluster <- function(values, statistic) vapply(split(values, model$cluster), statistic, 1)
  columns <- list(
    cluster = seq_len(model$k), size = tabulate(model$cluster),
    silhouette = by_cluster(silhouettes, mean)
  )
  if (has_points(model)) {
    points <- cluster_points(model)
    squares <- squares_to_centroid(points, cluster_means(points, model$cluster), model$cluster)
    columns$sum_of_squares <- by_cluster(squares, sum)
    columns$mean_distance <- by_cluster(sqrt(squares), mean)
    columns$max_distance <- by_cluster(sqrt(squares), max)
  }
  new_table(columns)
}

profile_table <- function(model) {
  x <- training_data(model, NULL)$x
  means <- cluster_means(x, model$cluster)
  columns <- lapply(seq_len(model$k), function(cluster) means[cluster, ])
  names(columns) <- paste0("cluster_", seq_len(model$k))
  new_table(c(list(variable = variable_names(x)), columns))
}

#' @export
tidy.cuvette_clusters <- function(x, table = "merges", ...) {
  check_model(x)
  check_no_dots(...)
  switch(check_choice(table, c("merges", "clusters", if (can_predict(x)) "profiles", "cuts")),
    merges = merge_table(x, largest_distance(x)),
    clusters = cluster_table(x, assess_cuts(x, x$k)$own),
    profiles = profile_table(x),
    cuts = assess_cuts(x)$cuts
  )
}

quality_table <- function(assessment) {
  new_table(list(
    silhouette = mean(assessment$own), cophenetic = assessment$cophenetic,
    suggested_k = assessment$cuts$k[assessment$cuts$suggested][1]
  ))
}

#' @export
chosen_settings.cuvette_clusters <- function(model) {
  list(k = model$k)
}

#' @export
glance.cuvette_clusters <- function(x, ...) {
  check_model(x)
  table <- NextMethod()
  table$variables[!has_points(x)] <- NA
  table$linkage <- x$settings$linkage
  if (!has_data(x)) table else cbind(table, quality_table(assess_cuts(x)))
}

#' @export
headline.cuvette_clusters <- function(x) {
  c(
    paste0(
      counted(x$k, "cluster"), " of ", counted(length(x$cluster), object_noun(x)), ", by ",
      linkages[[x$settings$linkage]], " on ", describe_space(x$settings)
    ),
    paste0("Sizes: ", toString(tabulate(x$cluster), width = 200), "."),
    if (has_points(x)) describe_training(x),
    if (is.null(x$settings[["k"]])) {
      "Cut at the largest jump in height; summary() compares the cuts by their silhouettes."
    }
  )
}

#' @export
summary.cuvette_clusters <- function(object, ...) {
  check_model(object)
  if (!has_data(object)) {
    sizes <- new_table(list(cluster = seq_len(object$k), size = tabulate(object$cluster)))
    return(new_summary(object, clusters = captioned("Clusters", sizes)))
  }
  assessment <- assess_cuts(object)
  merges <- merge_table(object, assessment$largest)
  profiles <- if (can_predict(object)) profile_table(object)
  members <- list(cluster = seq_len(object$k), members = list_members(object, object$cluster, 58))
  most <- 30
  new_summary(
    object,
    quality = captioned(
      "Mean silhouette, cophenetic correlation and suggested k", quality_table(assessment)
    ),
    clusters = captioned("Clusters", cluster_table(object, assessment$own)),
    members = captioned("Members", new_table(members)),
    profiles = captioned(
      paste0("Cluster means", if (NROW(profiles) > most) paste(" of the first", most, "variables")),
      utils::head(profiles, most)
    ),
    cuts = captioned("Mean silhouette by number of clusters", assessment$cuts),
    merges = captioned(
      paste0("Amalgamation", if (nrow(merges) > most) paste(": the last", most, "steps")),
      utils::tail(merges, most)
    )
  )
}

#' @export
strip_model.cuvette_clusters <- function(model) {
  if (can_predict(model)) {
    model$points <- cluster_points(model)
    model$cluster <- unname(model$cluster)
    rownames(model$points) <- NULL
  }
  model$tree <- NULL
  model
}
