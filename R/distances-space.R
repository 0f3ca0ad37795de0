# From a table or a `dist` to the objects, samples or variables, whose distances are wanted.

# Beyond this, sums of squares could overflow; below its reciprocal, they could vanish.
largest_value <- 1e100

# As read_input(), but `x` may be distances. They become `data$distances`, beside an `x`
# without columns.
object_input <- function(x, data, ..., .groups = NULL, .gaps = FALSE, call = rlang::caller_env()) {
  if (missing(x) || !inherits(x, "dist")) {
    input <- read_input(x, NULL, ..., data = data, .groups = .groups, .gaps = .gaps, .call = call)
    if (!is_distance_matrix(input$data$x)) {
      check_not_gappy_distances(input$data$x, call)
      warn_if_correlations(input$data$x)
      return(input)
    }
    inform_fit("Taking {.arg x} as distances: it is symmetric with a zero diagonal.", "distances")
    square <- input$data$x
    labels <- input$data$samples %||% colnames(square)
    x <- new_dist(square[lower.tri(square)], nrow(square), labels, NULL)
  } else {
    input <- input_source(x, NULL, data, NULL, drop_seed(...), call)
    input$seed <- check_count(list(...)[["seed"]], 0, null = TRUE, arg = "seed", call = call)
  }
  x <- check_distances(x, call)
  data <- list(x = matrix(0, attr(x, "Size"), 0), distances = x, samples = attr(x, "Labels"))
  if (!is.null(.groups)) {
    data <- with_groups(data, evaluate_column(.groups, NULL, "groups", call)$values, call)
  }
  replace(as_input(data, list(width = 0L)), c("seed", "call"), list(input[["seed"]], call))
}

drop_seed <- function(..., seed = NULL) {
  list(...)
}

is_distance_matrix <- function(x) {
  if (nrow(x) != ncol(x) || anyNA(x)) {
    return(FALSE)
  }
  rounding <- 1e-12 * max(x)
  rounding > 0 && max(abs(diag(x))) <= rounding && min(x) >= -rounding &&
    max(abs(x - t(x))) <= 1e4 * rounding
}

# Distances with a gap must not pass for a table with a gap.
check_not_gappy_distances <- function(x, call) {
  if (nrow(x) == ncol(x) && anyNA(x)) {
    if (!anyNA(diag(x)) && is_distance_matrix(replace(x, is.na(x) | is.na(t(x)), 0))) {
      abort_input(
        "{.arg x} holds distances, but lacks those in {describe_cells(is.na(x))}.", "missing", call
      )
    }
  }
}

is_whole_dist <- function(x) {
  n <- attr(x, "Size")
  is.numeric(x) && is_number(n) && n >= 2 && length(x) == n * (n - 1) / 2 &&
    length(attr(x, "Labels")) %in% c(0, n)
}

check_distances <- function(x, call) {
  if (!is_whole_dist(x)) {
    abort_argument(x, "the distances between at least 2 objects", "x", call)
  }
  if (!is.double(x)) {
    storage.mode(x) <- "double"
  }
  check_not_tiny(x, call)
  if (all_between_cpp(x, 0, largest_value)) {
    return(x)
  }
  # 1 - cor() can fall just below zero.
  bad <- which(is.na(x) | x < -1e-12 | x > largest_value)[1]
  if (is.na(bad)) {
    return(replace(x, x < 0, 0))
  }
  abort_input(
    "Distances must be from 0 to {largest_value}, but that between
     {listing('object', pair_at(x, bad))} is {x[[bad]]}.",
    if (is.na(x[[bad]])) "missing" else "range", call
  )
}

check_not_tiny <- function(x, call) {
  within <- function(values, limit) all_between_cpp(values, -limit, limit)
  # The first value spares most data the pass over all.
  if (within(x[[1]], 1 / largest_value) && within(x, 1 / largest_value) && !within(x, 0)) {
    abort_input("All of {.arg x} is below {1 / largest_value}: change its units.", "range", call)
  }
}

# The two objects whose distance is at this position of a `dist`.
pair_at <- function(x, position) {
  n <- attr(x, "Size")
  ends <- cumsum(as.double(seq(n - 1, 1)))
  first <- which(ends >= position)[1]
  pair <- as.integer(c(first, n - (ends[first] - position)))
  attr(x, "Labels")[pair] %||% pair
}

# `arg` is the caller's name for `distance`. That of given distances is NULL.
space_settings <- function(input, distance, of, prep, scale, arg = "distance",
                           call = rlang::caller_env()) {
  settings <- list(
    of = check_choice(of, c("samples", "variables"), call = call),
    prep = untuned_steps(prep, call),
    scale = check_flag(scale, call = call)
  )
  settings$gaps <- if (isTRUE(input$gaps)) TRUE
  if (!is.null(input$data$distances)) {
    unused <- c(arg, "prep", "scale")[c(!is.null(distance), length(prep) > 0, scale)]
    if (length(unused) > 0) {
      abort_input("{.arg {unused}} need{?s/} data, but {.arg x} holds distances.", "argument", call)
    }
    return(settings)
  }
  distance <- distance %||% if (of == "samples") "euclidean" else "correlation"
  c(settings, list(distance = check_choice(distance, names(metric_codes), arg, call)))
}

# Mahalanobis distances are Euclidean ones after distance_steps().
metric_codes <- c(euclidean = 0L, manhattan = 1L, mahalanobis = 0L, correlation = 2L)

# The pairs of data before their preprocessing.
prepared_pairs <- function(data, settings, call = rlang::caller_env()) {
  steps <- c(settings$prep, if (settings$scale) list(prep_scale()))
  with_user_call(call, distance_space(learn_prep(steps, data)$data, settings)$pairs)
}

# For preprocessed data: the learned `steps` of the distance, and the `pairs`.
distance_space <- function(data, settings) {
  learned <- learn_prep(if (settings$of == "samples") distance_steps(settings$distance), data)
  list(steps = learned$steps, pairs = new_pairs(learned$data, settings))
}

# What the bindings take. `values` is a `dist`, or a matrix with a row for each object.
new_pairs <- function(data, settings, call = NULL) {
  if (!is.null(data$distances)) {
    labels <- if (!is.null(data$samples)) as.character(data$samples)
    return(list(values = data$distances, size = nrow(data$x), labels = labels))
  }
  x <- object_points(data, settings, call)
  labels <- if (settings$of == "variables") rownames(x) else data$samples
  if (isTRUE(settings[["gaps"]]) && anyNA(x)) {
    return(list(values = gap_distances(x, labels, settings, call), size = nrow(x), labels = labels))
  }
  list(values = x, metric = metric_codes[[settings$distance]], size = nrow(x), labels = labels)
}

# A row for each object.
object_points <- function(data, settings, call) {
  x <- data$x
  if (settings$of == "variables") {
    rows <- list(x = variables_as_rows(x, settings, call))
    x <- learn_prep(distance_steps(settings$distance), rows)$data$x
  }
  if (all_between_cpp(x, -largest_value, largest_value)) {
    check_not_tiny(x, call)
    return(x)
  }
  check_cells(x, isTRUE(settings[["gaps"]]), "prep", call)
  if (observed_cells_cpp(x)$largest > largest_value) {
    abort_input(
      "{.arg x} is too large for distances in
       {describe_cells(!is.na(x) & abs(x) > largest_value)}.",
      "range", call
    )
  }
  check_not_tiny(observed_cells_cpp(x)$largest, call)
  x
}

# Over the variables that both objects have.
gap_distances <- function(x, labels, settings, call) {
  check_memory(pair_bytes(nrow(x)), "Storing the distances of a table with gaps", call = call)
  form <- new_dist(numeric(), nrow(x), labels, settings$distance)
  metric <- metric_codes[[settings$distance]]
  values <- gap_distances_cpp(x, metric, form, runtime("Computing distances"))
  if (anyNA(values)) {
    abort_input(c(
      "The distance between {listing('object', pair_at(values, which(is.na(values))[1]))} is
       unknown: they have too few values in common.",
      i = "Leave out the {settings$of} with the most gaps, or fill them in."
    ), "missing", call)
  }
  values
}

variables_as_rows <- function(x, settings, call) {
  kept <- rep(TRUE, ncol(x))
  if (settings$scale || settings$distance == "correlation") {
    kept <- column_moments_cpp(x, runtime())$sd > 0
    warn_constant(x, !kept & !settings$scale)
  }
  if (sum(kept) < 2) {
    abort_input("{.arg x} needs at least 2 columns that vary; it has {sum(kept)}.", "size", call)
  }
  rows <- t(x)
  dimnames(rows) <- list(variable_names(x), NULL)
  if (all(kept)) rows else rows[kept, , drop = FALSE]
}

# ---- The steps that a distance needs ----

distance_steps <- function(distance) {
  if (isTRUE(distance %in% c("mahalanobis", "correlation"))) {
    list(step_of(distance, learns = "rows", spectral = FALSE))
  }
}

#' @export
format.cuvette_prep_correlation <- function(x, ...) {
  "The correlation distance"
}

#' @export
apply_step.cuvette_prep_correlation <- function(step, data) {
  result <- scatter_cpp(data$x, numeric(), 0, runtime())
  gaps <- incomplete_rows(data$x)
  if (length(gaps) > 0) {
    columns <- t(data$x[gaps, , drop = FALSE])
    scaling <- column_scaling(columns)
    result$x[gaps, ] <- t(standardized(scaling, columns))
    flat <- gaps[scaling$factor == 0]
    result$x[flat, ] <- NA
    empty <- gaps[colSums(!is.na(columns)) == 0]
    result$failed <- sort(c(setdiff(result$failed, gaps), setdiff(flat, empty)))
  }
  reject_rows(step, result$failed, "the values do not vary")
  with_values(data, result$x)
}

#' @export
learn_step.cuvette_prep_mahalanobis <- function(step, data) {
  x <- data$x
  if (anyNA(x)) {
    abort_input(c(
      "Mahalanobis distances need every cell, but values are missing in
       {describe_cells(is.na(x))}.",
      i = "Use another distance, or {.code prep = prep_pca(ncomp)}, which estimates them."
    ), "missing")
  }
  step$scaling <- learn_step(prep_scale(), data)
  varying <- sum(step$scaling$factor > 0)
  remedy <- "Leave variables out, or reduce them with {.code prep = prep_pca(ncomp)}."
  # With just one row more than columns, all distances would be equal.
  if (nrow(x) < varying + 2) {
    abort_input(c(
      "Mahalanobis distances in {varying} dimension{?s} need at least {varying + 2} objects;
       there are {nrow(x)}.",
      i = remedy
    ), "size")
  }
  step$whitening <- whitening_cpp(standardized(step$scaling, x), runtime())
  found <- ncol(step$whitening)
  if (found < max(varying, 1)) {
    abort_input(c(
      "Mahalanobis distances need variables that are not collinear, but the {ncol(x)} here span
       only {found} dimension{?s}.",
      i = remedy
    ), "rank")
  }
  step
}

#' @export
apply_step.cuvette_prep_mahalanobis <- function(step, data) {
  whitened <- multiply(standardized(step$scaling, data$x), step$whitening)
  with_values(data, `rownames<-`(whitened, rownames(data$x)), NULL)
}

describe_space <- function(settings) {
  if (is.null(settings[["distance"]])) {
    return("the distances given")
  }
  names <- c(euclidean = "Euclidean", manhattan = "Manhattan", mahalanobis = "Mahalanobis")
  paste(c(names, correlation = "correlation")[[settings$distance]], "distances")
}
