# A scheme applied to data. A split is list(test, omit, repetition): training uses the rows in
# neither `test` nor `omit`.

make_splits <- function(folds, data, call = NULL) {
  # In a series, rows that look alike are different days.
  group <- if (isTRUE(folds[["series"]])) seq_len(nrow(data$x)) else replicate_groups(data)
  if (max(group) < 2) {
    abort_input(
      "Validation needs at least 2 {.arg groups}, but all rows are in one.", "folds", call
    )
  }
  folds <- folds %||% folds_random(min(10, max(group)))
  splits <- switch(folds$scheme,
    given = splits_by_fold(folds$fold),
    loo = splits_by_fold(group),
    holdout = holdout_splits(folds, group, call),
    time = time_splits(folds, group, call),
    split = lapply(seq_len(folds$times), random_split, folds$test, group, data$y),
    k_fold_splits(folds, group, data$y, call)
  )
  if (smallest_training_set(splits, length(group)) < 2) {
    abort_input("{.arg folds} leaves a split with fewer than 2 training rows.", "folds", call)
  }
  splits
}

new_split <- function(test, omit = NULL, repetition = 1L) {
  list(test = test, omit = omit, repetition = repetition)
}

training_rows <- function(split, n) {
  seq_len(n)[-c(split$test, split$omit)]
}

tested_rows <- function(splits) {
  unlist(lapply(splits, `[[`, "test"))
}

smallest_training_set <- function(splits, n) {
  n - max(vapply(splits, function(split) length(split$test) + length(split$omit), 1L))
}

splits_by_fold <- function(fold, repetition = 1L) {
  levels <- sort(unique(fold))
  fold <- structure(match(fold, levels), levels = as.character(levels), class = "factor")
  lapply(unname(split(seq_along(fold), fold)), new_split, repetition = repetition)
}

k_fold_splits <- function(folds, group, y, call) {
  count <- max(group)
  # The training set of an outer split has fewer groups than the user reckoned with.
  if (folds$k > count && !is_in_fold()) {
    abort_input(c(
      "{.arg folds} asks for {folds$k} folds, but there are only {count} groups of samples.",
      i = if (count < length(group)) "Replicates and exact copies stay together."
    ), "folds", call)
  }
  k <- min(folds$k, count)
  dealt <- rep_len(seq_len(k), count)
  switch(folds$scheme,
    venetian = splits_by_fold(dealt[group]),
    blocks = splits_by_fold(sort(dealt)[group]),
    random = unlist(lapply(seq_len(folds$repeats), function(repetition) {
      splits_by_fold(dealt[order(shuffled_groups(group, y))][group], repetition)
    }), recursive = FALSE)
  )
}

# In random order within each class, so that dealing them out spreads the classes evenly.
shuffled_groups <- function(group, y) {
  shuffled <- sample.int(max(group))
  if (is.factor(y)) shuffled[order(y[match(shuffled, group)])] else shuffled
}

random_split <- function(repetition, share, group, y) {
  count <- max(group)
  size <- min(max(1, round(share * count)), count - 1)
  evenly_spaced <- ceiling((seq_len(size) - stats::runif(1)) * count / size)
  new_split(which(group %in% shuffled_groups(group, y)[evenly_spaced]), NULL, repetition)
}

holdout_splits <- function(folds, group, call) {
  n <- length(group)
  if (max(folds$rows) > n || !identical(folds[["of"]] %||% n, n)) {
    abort_input(
      "{.arg test_rows} reaches row {folds[['of']] %||% max(folds$rows)}, but there are {n}.",
      "folds", call
    )
  }
  omit <- setdiff(which(group %in% group[folds$rows]), folds$rows)
  if (length(omit) > 0) {
    inform_fit("Not training on replicates of the test rows: {listing('row', omit)}.", "folds")
  }
  list(new_split(folds$rows, omit))
}

time_splits <- function(folds, group, call) {
  n <- length(group)
  initial <- folds[["initial"]] %||% ceiling(n / 2)
  if (initial >= n) {
    abort_input(
      "{.arg initial} is {initial}, which leaves none of {n} rows to test.", "folds", call
    )
  }
  later <- seq(initial + 1, n)
  blocks <- split(as.integer(later), sort(rep_len(seq_len(folds$k), length(later))))
  lapply(unname(blocks), function(test) {
    new_split(test, setdiff(which(seq_len(n) > max(test) | group %in% group[test]), test))
  })
}
