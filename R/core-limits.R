# The limits of T2 and Q: for training samples, for new ones, and for the alarm of predict().

# How many samples the rows are worth to `ncomp` components. Replicates count once. A few large
# groups are batches, which count for more.
effective_count <- function(rows, groups, ncomp) {
  min(rows, max(groups, 2 * (ncomp + 1)))
}

training_limits <- function(model, subspace, distances, groups, level) {
  UseMethod("training_limits")
}

# A training sample has drawn the model toward itself. Its T2 has a beta distribution (Tracy, Young
# and Mason 1992).
#' @export
training_limits.cuvette_model <- function(model, subspace, distances, groups, level) {
  rows <- length(distances$q)
  a <- length(subspace$variance)
  n <- effective_count(rows, groups, a)
  if (n - a - 1 < 1) {
    return(list(t2 = NA_real_, q = NA_real_))
  }
  q <- matched_quantile(mean(distances$q), stats::var(distances$q), level)
  list(
    t2 = (rows - 1) / rows * (n - 1) * stats::qbeta(level, a / 2, (n - a - 1) / 2),
    q = max(q, q_rounding(subspace))
  )
}

# What theory expects of new samples, from the `spread` of the training rows. T2 has an F
# distribution. Training residuals are too small by a + 1 degrees of freedom, and those of a new
# sample too large by its leverage, which has a mean and a variance of its own.
expected_limits <- function(spread, level) {
  a <- length(spread$variance)
  n <- effective_count(spread$samples, spread$groups, a)
  left <- n - a - 1
  if (left < 1) {
    return(list(t2 = NA * level, q = NA * level))
  }
  mean <- spread$q_mean * (n / left)^2
  relative <- 2 * a / (n * left) + if (mean > 0) spread$q_variance / spread$q_mean^2 else 0
  list(
    t2 = new_t2_limit(n, a, level),
    q = pmax(matched_quantile(mean, relative * mean^2, level), spread$q_rounding)
  )
}

new_t2_limit <- function(n, ncomp, level) {
  ncomp * (n^2 - 1) / (n * (n - ncomp)) * stats::qf(level, ncomp, n - ncomp)
}

training_spread <- function(model, subspace, data) {
  found <- subspace_distances(subspace, watched_rows(model, data))
  q <- found$q
  list(
    reach = c(max(found$t2), max(q)),
    samples = length(q), groups = group_count(data), variance = subspace$variance,
    q_mean = mean(q), q_variance = stats::var(q), q_rounding = q_rounding(subspace)
  )
}

# The part "alarm": 99% `limits` that cost no refit, the `reach` of the training rows, and the
# `subspace` of a model without one.
find_alarm <- function(model) {
  data <- prepared_input(model, NULL, NULL)
  own <- has_trait(model, "latent")
  subspace <- fitted_subspace(model, data)
  spread <- training_spread(model, subspace, data)
  list(
    subspace = if (!own) subspace, limits = unlist(expected_limits(spread, 0.99)),
    reach = spread$reach
  )
}

# The part "limits": the quantiles of T2 and Q among held-out groups, and those of the kind's own.
find_limits <- function(model) {
  subspace <- subspace_of(model)
  held <- if (!is.null(subspace)) quietly(held_out_distances(model, length(subspace$variance)))
  limits <- if (length(held$q) >= 3) {
    # The whole model may leave out what the folds happen to keep. Then its own Q is the larger.
    own <- subspace_distances(subspace, watched_rows(model, prepared_input(model, NULL)))$q
    q <- distance_quantiles(held$q, held$groups, q_rounding(subspace))
    list(
      t2 = distance_quantiles(held$t2, held$groups),
      q = pmax(q, distance_quantiles(own, replicate_groups(model$data), q_rounding(subspace)))
    )
  } else if (!is.null(subspace)) {
    expected_limits(training_spread(model, subspace, prepared_input(model, NULL)), stored_levels)
  }
  c(as.list(limits), own_limits(model))
}

own_limits <- function(model) {
  UseMethod("own_limits")
}

#' @export
own_limits.cuvette_model <- function(model) {
  NULL
}

# T2 and Q of each group in the subspace of the others. A fold too small for the model is left out.
held_out_distances <- function(model, ncomp) {
  model <- with_fixed_steps_done(with_choices_made(model))
  data <- model$data
  data$groups <- limit_groups(data)
  if (max(data$groups) < 3) {
    return(NULL)
  }
  model$settings$folds <- default_folds(model)
  folds <- model$settings$folds %||% folds_stratified(if (max(data$groups) <= 30) 30 else 10)
  found <- with_seed(model$seed, lapply(leading_splits(make_splits(folds, data)), function(split) {
    tryCatch(split_distances(model, data, split, ncomp), cuvette_error = function(e) NULL)
  }))
  found <- do.call(rbind, found)
  found <- if (!is.null(found)) found[stats::complete.cases(found), , drop = FALSE]
  list(t2 = found[, 1], q = found[, 2], groups = found[, 3])
}

split_distances <- function(model, data, split, ncomp) {
  prepared <- prepare_pipeline(model, data_rows(data, training_rows(split, nrow(data$x))))
  subspace <- if (has_trait(model, "latent")) {
    state <- engine_fit(unfitted(model), prepared$data)
    engine_subspace(replace(model, names(state), state))
  } else {
    input_subspace(model, prepared$data, ncomp)
  }
  test <- apply_prep(prepared$steps, data_rows(data, split$test))
  if (length(subspace$variance) > 0) {
    do.call(cbind, c(subspace_distances(subspace, watched_rows(model, test)), list(test$groups)))
  }
}

# Where nothing marks replicates, tight clusters are held out whole. If they are real, that costs
# little; if they are scans of one sample, parting them would make the limits far too narrow.
limit_groups <- function(data) {
  groups <- replicate_groups(data)
  rows <- seq_along(groups)
  if (!is.null(data$grouping) || is.matrix(data$y) || length(rows) > 3000) {
    return(groups)
  }
  join_groups(list(groups, tight_clusters(data$x, rows, rep(1L, length(rows)), rows)), length(rows))
}

# The columns of augment() that come from the subspace.
subspace_measures <- function(model, data, training, level) {
  subspace <- subspace_of(model)
  if (is.null(subspace)) {
    return(NULL)
  }
  found <- subspace_distances(subspace, watched_rows(model, data))
  limits <- if (training) {
    training_limits(model, subspace, found, group_count(data), level)
  } else {
    lapply(part_of(model, "limits")[c("t2", "q")], at_level, level)
  }
  n <- length(found$q)
  list(
    .t2 = found$t2, .t2_limit = rep(limits$t2, n), .q = found$q, .q_limit = rep(limits$q, n),
    .outlier = found$q > limits$q, .extrapolation = found$t2 > limits$t2
  )
}

# For predict(): the `t2` of new rows, and their T2 and Q as multiples of the limits of the alarm.
# The `grade` of a row is 1 if it is beyond a limit and beyond every training row, and 2 if it is
# also more than twice as far away as the limit; else 0.
domain_distances <- function(model, data) {
  subspace <- subspace_of(model)
  if (is.null(subspace)) {
    return(list(t2 = 0, t2_excess = 0, q_excess = 0, grade = integer(nrow(data$x))))
  }
  found <- for_usable_rows(model, data, function(data) {
    subspace_distances(subspace, watched_rows(model, data))
  })
  alarm <- part_of(model, "alarm")
  limits <- replace(alarm$limits, is.na(alarm$limits), Inf)
  beyond <- function(times) {
    far <- pmax.int(times * limits, 1.01 * alarm$reach)
    which(found$t2 > far[1] | found$q > far[2])
  }
  grade <- integer(nrow(data$x))
  grade[beyond(1)] <- 1L
  grade[beyond(4)] <- 2L
  list(
    t2 = found$t2, t2_excess = found$t2 / limits[[1]], q_excess = found$q / limits[[2]],
    grade = grade
  )
}

has_drifted <- function(grade) {
  sum(grade > 0) > max(4, length(grade) / 2)
}

check_domain <- function(model, data) {
  found <- domain_distances(model, data)
  warn_domain(found$grade, data$samples)
  found
}

warn_domain <- function(grade, samples) {
  lost <- which(grade == 2)
  lost <- samples[lost] %||% lost
  advice <- "Check the units and the instrument. {.fn augment} gives the distances and limits."
  if (has_drifted(grade) && length(lost) <= length(grade) / 2) {
    warn_fit(c(
      "The predictions cannot be trusted: most of these samples are outside the training data.",
      i = advice
    ), "domain")
  } else if (length(lost) > 0) {
    warn_fit(c(
      "The prediction cannot be trusted for {listing('sample', lost)}:
       {cli::qty(length(lost))}{?it is/they are} far outside the training data.",
      i = advice
    ), "domain")
  }
}

# For a table from augment(): the larger of T2 and Q, each over its limit.
limit_excess <- function(table) {
  pmax(table$.t2 / table$.t2_limit, table$.q / table$.q_limit, na.rm = TRUE)
}

# Up to ten rows beyond a limit. The `distances` take turns, so that each names its own worst.
furthest_out <- function(table, distances = c(".t2", ".q")) {
  beyond <- lapply(distances, function(distance) {
    excess <- table[[distance]] / table[[paste0(distance, "_limit")]]
    intersect(order(-excess), which(excess > 1))
  })
  rows <- c(integer(), unlist(beyond))[order(sequence(lengths(beyond)))]
  table[utils::head(unique(rows), 10), ]
}
