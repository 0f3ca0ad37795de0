# The pieces that several steps and engines are made of, in the operations of export-graph.R.

flow_row_sum <- function(x) {
  flow_times(x, rep(1, flow_width(x)))
}

flow_row_mean <- function(x) {
  flow_row_sum(x) / flow_width(x)
}

flow_count <- function(condition) {
  flow_row_sum(flow_where(condition, 1, 0))
}

flow_any <- function(condition) {
  0 < flow_count(condition)
}

# The median of the positive values of each row, which come first when it is sorted.
flow_positive_median <- function(x) {
  count <- flow_width(x) %/% 2 + 1
  sorted <- flow_largest(flow_where(0 < x, x, 0), count)
  middle <- abs((flow_count(0 < x) + 1) / 2 - seq_len(count)) < 0.75
  median <- flow_row_sum(flow_where(middle, sorted, 0)) / flow_count(middle)
  flow_only_if(0 < median, median)
}

# The `result`, or NaN in the rows where `x` has one: a maximum or a choice may have dropped it.
flow_if_complete <- function(x, result) {
  result + flow_row_sum(x * 0)
}

# NaN in the rows that a step would reject.
flow_only_if <- function(condition, x) {
  flow_where(condition, x, NaN)
}

flow_standardized <- function(scaling, x) {
  (x - scaling$center) * scaling$factor
}

flow_scores <- function(subspace, x) {
  flow_times(flow_standardized(subspace, x), subspace[["projection"]] %||% subspace$loadings)
}

# What subspace_distances() gives.
flow_distances <- function(subspace, x) {
  scores <- flow_scores(subspace, x)
  residuals <- flow_standardized(subspace, x) - flow_times(scores, t(subspace$loadings))
  list(t2 = flow_times(scores^2, 1 / subspace$variance), q = flow_row_sum(residuals^2))
}

# Each row without its part along the orthonormal `directions`.
flow_without <- function(x, directions) {
  x - flow_times(flow_times(x, directions), t(directions))
}

flow_shares <- function(x) {
  x / flow_row_sum(x)
}

flow_softmax <- function(logits) {
  flow_shares(exp(logits - flow_row_max(logits)))
}

# To each row of `points`. They are centered first, since the squares would cancel an offset's
# digits away.
flow_squared_distances <- function(x, points) {
  center <- colMeans(points)
  points <- shift_columns(points, -center)
  x <- x - center
  flow_max(flow_row_sum(x^2) + flow_times(x, -2 * t(points)) + rowSums(points^2), 0)
}

# Weighted sums of columns, with `terms` as for combine_columns_cpp(). A filter on 4,000 points
# would be a matrix of 128 MB, so it is the sum of a few shifted copies instead.
flow_combined <- function(x, terms, width = max(terms$to)) {
  layer <- sequence(tabulate(terms$to, width))
  if (max(layer) > max(64, flow_width(x) / 8)) {
    weights <- matrix(0, flow_width(x), width)
    weights[cbind(terms$from, terms$to)] <- terms$weight
    return(flow_times(x, weights))
  }
  # A column with fewer terms is filled up from its own first, so that no NaN spreads.
  first <- terms$from[match(seq_len(width), terms$to, nomatch = 1)]
  copies <- lapply(split(seq_along(layer), layer), function(own) {
    copy <- flow_columns(x, replace(first, terms$to[own], terms$from[own]))
    weights <- replace(numeric(width), terms$to[own], terms$weight[own])
    if (all(weights == 1)) copy else copy * weights
  })
  Reduce(`+`, copies)
}

# For a step that is linear: its weights are what it makes of an identity matrix. `data` shows the
# columns that it is given.
flow_by_identity <- function(step, x, data) {
  p <- flow_width(x)
  blocks <- split(seq_len(p), (seq_len(p) - 1) %/% max(1, 2e6 %/% p))
  terms <- do.call(rbind, lapply(blocks, function(from) {
    unit <- matrix(0, length(from), p, dimnames = list(NULL, colnames(data$x)))
    unit[cbind(seq_along(from), from)] <- 1
    weights <- apply_step(step, with_values(data, unit))$x
    cells <- which(weights != 0, arr.ind = TRUE, useNames = FALSE)
    cbind(from = from[cells[, 1]], to = cells[, 2], weight = weights[cells])
  }))
  terms <- matrix_columns(terms[order(terms[, "to"]), , drop = FALSE])
  flow_combined(x, terms, ncol(quietly(apply_step(step, data))$x))
}
