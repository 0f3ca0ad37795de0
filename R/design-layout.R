# From coded points to a design: replicates, blocks, center points and the order of the runs.

max_runs <- 2^17

check_run_count <- function(runs, hint, call) {
  if (runs > max_runs) {
    abort_input(c(
      "This design would have {counted(runs, 'run')}; the limit is {counted(max_runs, 'run')}.",
      i = hint
    ), "size", call)
  }
}

# Whole replicates make blocks as far as they can, in `groups`. Beyond that, each replicate is split
# into `parts`, by the block generators `words` if there are any.
as_layout <- function(center_points, replicates, blocks, randomize, call = rlang::caller_env()) {
  replicates <- check_count(replicates, max = max_runs, call = call)
  words <- if (is.character(blocks)) blocks
  blocks <- if (is.null(words)) check_count(blocks %||% 1, arg = "blocks", call = call) else 1L
  divisors <- seq_len(replicates)
  groups <- max(divisors[replicates %% divisors == 0 & blocks %% divisors == 0])
  list(
    center_points = center_points, replicates = replicates, blocks = blocks, groups = groups,
    parts = blocks %/% groups, words = words, randomize = check_flag(randomize, call = call)
  )
}

# For a design that can be split into any of `possible` parts.
check_parts <- function(layout, possible, call) {
  if (!is.null(layout$words)) {
    abort_input("Only two-level factorials take block generators. Give a number of {.arg blocks}.",
      "blocks", call
    )
  }
  if (!layout$parts %in% possible) {
    abort_input(c(
      "This design cannot be run in {layout$blocks} blocks without biasing its effects.",
      i = "The nearest that exists has {counted(nearest_blocks(layout, possible), 'block')}.",
      i = "With {.code replicates = {layout$blocks}}, each replicate is a block."
    ), "blocks", call)
  }
}

nearest_blocks <- function(layout, possible) {
  divisors <- which(layout$replicates %% seq_len(layout$replicates) == 0)
  counts <- sort(outer(possible, divisors))
  counts[which.min(abs(counts - layout$blocks))]
}

# Each row of `z`, which has the numeric factors, at each combination of the categories.
cross_categories <- function(z, factors, call) {
  categorical <- is_categorical(factors)
  counts <- level_counts(factors)[categorical]
  check_run_count(nrow(z) * prod(counts), "Use fewer categorical factors.", call)
  categories <- full_factorial_cpp(counts)
  crossed <- matrix(0, nrow(z) * nrow(categories), length(factors))
  crossed[, !categorical] <- z[rep(seq_len(nrow(z)), nrow(categories)), ]
  crossed[, categorical] <- categories[rep(seq_len(nrow(categories)), each = nrow(z)), ]
  crossed
}

# `counts` center points in each block: list(z, block).
center_runs <- function(counts, factors, call) {
  numeric <- !is_categorical(factors)
  if (sum(counts) == 0) {
    return(NULL)
  }
  if (!any(numeric & !is_dummy(factors))) {
    abort_input("Center points need a numeric factor, but all are categorical.", "argument", call)
  }
  z <- cross_categories(matrix(0, sum(counts), sum(numeric)), factors, call)
  list(z = z, block = rep_len(rep(seq_along(counts), counts), nrow(z)))
}

# `z` is one replicate in standard order, and `part` numbers the pieces that it is split into.
# `layout$center_points` is recycled over the blocks.
lay_out <- function(z, part, factors, kind, layout, hint = NULL, call = rlang::caller_env()) {
  check_run_count(as.double(nrow(z)) * layout$replicates, "Use fewer replicates.", call)
  group <- rep((seq_len(layout$replicates) - 1) %% layout$groups, each = nrow(z))
  block <- group * max(part) + part
  centers <- center_runs(rep_len(layout$center_points, max(block)), factors, call)
  z <- rbind(z[rep(seq_len(nrow(z)), layout$replicates), , drop = FALSE], centers$z)
  runs <- order_runs(z, c(block, centers$block), factors, layout$randomize, hint, call)
  runs$block <- if (max(block) > 1) factor(runs$block)
  new_design(runs, factors, kind)
}

# The columns of a design, block after block. `hint` goes with a run outside the limits.
order_runs <- function(z, block, factors, randomize, hint, call) {
  order_settings(decode_settings(z, factors), block, factors, randomize, hint, call)
}

order_settings <- function(x, block, factors, randomize, hint, call) {
  check_limits(x, factors, hint, call)
  rows <- order(block, if (randomize) sample.int(nrow(x)) else seq_len(nrow(x)))
  c(
    list(run = seq_along(rows), std_order = rows, block = block[rows]),
    settings_columns(x[rows, , drop = FALSE], factors)
  )
}

check_center_points <- function(center_points, call = rlang::caller_env()) {
  check_count(center_points, 0, 1000, call = call)
}

# Numeric factors must be a range, and categorical ones, if `paired`, have two levels.
check_two_levels <- function(factors, paired = TRUE, call = rlang::caller_env()) {
  more <- names(factors)[level_counts(factors) > 2 & (paired | !is_categorical(factors))]
  if (length(more) > 0) {
    abort_input(c(
      "This design takes a low and a high level, but there are more for {listing('factor', more)}.",
      i = "{.fn design_factorial} takes any number of levels."
    ), "levels", call)
  }
}
