contract_clusters <- function() {
  list(
    fitter = fit_clusters, response = "none", fixed = list(k = 3), tuned = list(),
    # Clusters are numbered in order of appearance; test-clusters.R compares the partitions.
    skip = "order"
  )
}
