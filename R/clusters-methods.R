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
  means <- model_coefficients(model)
  new_table(c(list(term = rownames(means)), matrix_columns(means)))
}

#' @export
tidy_tables.cuvette_clusters <- function(model) {
  drop_null(list(
    merges = function(model) merge_table(model, largest_distance(model)),
    clusters = function(model) cluster_table(model, assess_cuts(model, model$k)$own),
    profiles = if (can_predict(model)) profile_table,
    cuts = function(model) assess_cuts(model)$cuts
  ))
}

#' @export
model_coefficients.cuvette_clusters <- function(model) {
  check_predicts(model, NULL)
  x <- training_data(model, NULL)$x
  means <- t(cluster_means(x, model$cluster))
  with_dimnames(means, variable_names(x), paste0("cluster_", seq_len(model$k)))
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
model_statistics.cuvette_clusters <- function(model) {
  columns <- c(NextMethod(), model$settings["linkage"])
  columns$variables[!has_points(model)] <- NA
  c(columns, if (has_data(model)) quality_table(assess_cuts(model)))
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
    if (isTRUE(x$settings[["gaps"]])) "Cells are missing: pairs are compared on what both have.",
    if (is.null(x$settings[["k"]])) {
      advice <- r_advice("; summary() compares the cuts by their silhouettes")
      paste0("Cut at the largest jump in height", advice, ".")
    }
  )
}

#' @export
summary_tables.cuvette_clusters <- function(model) {
  if (!has_data(model)) {
    sizes <- new_table(list(cluster = seq_len(model$k), size = tabulate(model$cluster)))
    return(new_summary(model, clusters = captioned("Clusters", sizes)))
  }
  assessment <- assess_cuts(model)
  merges <- merge_table(model, assessment$largest)
  profiles <- if (can_predict(model)) profile_table(model)
  members <- list_members(model, model$cluster, 54, ", ")
  most <- 30
  # The first points of a spectrum would be one corner of it.
  shown <- even_positions(NROW(profiles), most)
  new_summary(
    model,
    quality = captioned(
      "Mean silhouette, cophenetic correlation and suggested k", quality_table(assessment)
    ),
    clusters = captioned("Clusters", cluster_table(model, assessment$own)),
    members = captioned("Members", new_table(list(cluster = seq_len(model$k), members = members))),
    profiles = captioned(
      paste0("Cluster means", if (NROW(profiles) > most) " of some variables, evenly spaced"),
      profiles[shown, ]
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
    model <- NextMethod()
    model$points <- `rownames<-`(cluster_points(model), NULL)
    model$cluster <- unname(model$cluster)
  }
  model
}
