# Piecewise direct standardization, and the step that holds it.

# Each new column is a weighted sum of the `terms`, as for combine_columns_cpp(), plus its `offset`.
# With an `axis`, the result lies on that.
transfer_step <- function(settings, terms, offset = NULL, axis = NULL) {
  step <- step_of("transfer", settings)
  step[c("terms", "offset", "axis")] <- list(terms, offset, axis)
  step
}

#' @export
apply_step.cuvette_prep_transfer <- function(step, data) {
  x <- combine_columns_cpp(data$x, step$terms, runtime())
  if (!is.null(step$offset)) {
    x <- shift_columns(x, step$offset)
  }
  with_values(data, x, step[["axis"]] %||% data$axis)
}

transfer_by_pds <- function(model, standards, settings) {
  stages <- transfer_stages(model)
  stages <- stages[settings$stage %||% rev(which(!duplicated(stages)))]
  wanted <- apply_prep(model[["prep"]], standards$old)
  trials <- lapply(names(stages), function(stage) {
    try_pds(model, standards, settings, stages[stage], wanted)
  })
  # Few standards often favor the raw spectra by chance, where preprocessing does better.
  losses <- vapply(trials, `[[`, 1, "loss") * ifelse(names(stages) == "raw", 2, 1)
  best <- which.min(losses)
  found <- trials[[best]]
  candidates <- found$candidates
  leading <- as.list(candidates[which.max(candidates$weight), c("stage", "window", "ncomp")])
  for (other in trials[-best]) {
    candidates <- rbind(candidates, replace(other$candidates, "weight", 0))
  }
  list(
    model = model, at = stages[[best]], steps = list(pds_step(found$pair, found$candidates)),
    held = found$held, wanted = wanted, errors = found$errors, settings = leading,
    candidates = candidates
  )
}

# The candidates at one `stage`, and how their blend does. Ten standards cannot tell the best
# candidate from the next few, and a weighted mean is steadier than the winner.
try_pds <- function(model, standards, settings, stage, wanted) {
  pair <- lapply(standards[c("old", "new")], apply_prep, steps = steps_before(model, stage))
  candidates <- pds_candidates(pair$old, settings)
  held <- lapply(split(candidates, candidates$window), function(own) {
    held_out_pds(pair, own$window[1], own$ncomp)
  })
  held <- unlist(held, recursive = FALSE, use.names = FALSE)
  goal <- compared_outputs(model, wanted)
  assess <- function(x) {
    data <- quietly(apply_prep(steps_after(model, stage), with_values(pair$old, x)))
    errors <- compared_outputs(model, data) - goal
    difference <- transfer_loss(model, errors)
    # The spectra have many more values than the predictions, and steady the comparison.
    loss <- difference * transfer_loss(NULL, data$x - wanted$x)
    list(held = data, errors = errors, difference = difference, loss = max(loss, 1e-300))
  }
  scores <- vapply(held, function(x) unlist(assess(x)[c("difference", "loss")]), numeric(2))
  weights <- (min(scores[2, ]) / scores[2, ])^3
  weights[weights < 0.01] <- 0
  candidates <- new_table(c(
    list(stage = rep(names(stage), length(held))), candidates,
    list(difference = scores[1, ], weight = weights / sum(weights))
  ))
  blend <- Reduce(`+`, Map(`*`, held, candidates$weight))
  c(assess(blend), list(pair = pair, candidates = candidates))
}

pds_candidates <- function(data, settings) {
  n <- nrow(data$x)
  most <- n - max(lengths(standard_folds(n))) - 1L
  if (isTRUE(settings$ncomp > most)) {
    abort_input("{n} standards allow at most {most} component{?s}.", "standards")
  }
  windows <- pds_windows(data, settings)
  counts <- lapply(windows, function(window) {
    settings$ncomp %||% (as.integer(window > 1):min(window, most, max(3L, min(6L, n %/% 5L))))
  })
  new_table(list(window = rep(windows, lengths(counts)), ncomp = unlist(counts)))
}

# Only the points of a spectrum have neighbors.
pds_windows <- function(data, settings) {
  p <- ncol(data$x)
  ordered <- is.null(colnames(data$x)) || (!is.null(data$axis) && !anyNA(data$axis))
  windows <- settings$window %||% if (ordered) c(1L, 3L, 7L, 15L) else 1L
  windows <- windows[windows <= p & windows >= (settings$ncomp %||% 0)]
  if (length(windows) == 0) {
    abort_input(
      "No {.arg window} fits both the {p} point{?s} of the spectra and {.arg ncomp}.", "argument"
    )
  }
  windows
}

# For each number of components, the new standards as corrected by the others.
held_out_pds <- function(pair, window, counts) {
  held <- rep(list(pair$old$x), length(counts))
  for (out in standard_folds(nrow(pair$old$x))) {
    old <- pair$old$x[-out, , drop = FALSE]
    new <- pair$new$x[-out, , drop = FALSE]
    slopes <- pds_slopes(old, new, window, max(counts))
    test <- shift_columns(pair$new$x[out, , drop = FALSE], -colMeans(new))
    neighbors <- shifted_copies(test, window)
    for (i in seq_along(counts)) {
      change <- window_sums(neighbors, slopes[[counts[i] + 1]])
      held[[i]][out, ] <- shift_columns(test + t(change), colMeans(old))
    }
  }
  held
}

# For each place in the window, the variables (as rows) that lie there; zero past the ends.
shifted_copies <- function(x, window) {
  margin <- matrix(0, window %/% 2, nrow(x))
  padded <- rbind(margin, t(unname(x)), margin)
  lapply(seq_len(window) - 1, function(k) padded[k + seq_len(ncol(x)), , drop = FALSE])
}

window_sums <- function(neighbors, slopes) {
  Reduce(function(sum, k) sum + neighbors[[k]] * slopes[, k], seq_along(neighbors), 0)
}

# The slopes (variables x window) of old - new on the windows of new, for 0 to `ncomp` components.
# PLS of one response is the method of conjugate gradients, which here runs for all windows at once.
pds_slopes <- function(old, new, window, ncomp) {
  centered <- function(x) shift_columns(x, -colMeans(x))
  neighbors <- shifted_copies(centered(new), window)
  left <- t(centered(unname(old - new)))
  ones <- rep(1, ncol(left))
  direction <- matrix(0, nrow(left), window)
  slopes <- list(direction)
  # A window that varies only by rounding, or is fitted already, takes no further step.
  rounding <- 1e-16 * nrow(new) * colMeans(new^2)
  before <- Inf
  for (a in seq_len(ncomp)) {
    gradient <- do.call(cbind, lapply(neighbors, function(x) (x * left) %*% ones))
    size <- rowSums(gradient^2)
    active <- sqrt(size) > rounding
    direction <- active * (gradient + size / before * direction)
    scores <- window_sums(neighbors, direction)
    step <- ifelse(active, size / rowSums(scores^2), 0)
    left <- left - step * scores
    slopes[[a + 1]] <- slopes[[a]] + step * direction
    before <- ifelse(active, size, Inf)
  }
  slopes
}

pds_step <- function(pair, candidates) {
  used <- candidates[candidates$weight > 0, ]
  window <- max(used$window)
  middle <- window %/% 2L + 1L
  weights <- matrix(as.double(seq_len(window) == middle), window, ncol(pair$old$x))
  for (i in seq_len(nrow(used))) {
    slopes <- pds_slopes(pair$old$x, pair$new$x, used$window[i], used$ncomp[i])[[used$ncomp[i] + 1]]
    rows <- middle + seq_len(used$window[i]) - used$window[i] %/% 2 - 1
    weights[rows, ] <- weights[rows, ] + used$weight[i] * t(slopes)
  }
  from <- col(weights) + row(weights) - middle
  inside <- from >= 1 & from <= ncol(weights)
  terms <- list(
    from = from[inside], to = col(weights)[inside], weight = weights[inside],
    names = variable_names(pair$old$x)
  )
  offset <- unname(colMeans(pair$old$x - combine_columns_cpp(pair$new$x, terms, runtime())))
  transfer_step(list(window = window), terms, offset)
}

# The members of an automatic model preprocess for themselves, so each gets a transfer after its own
# steps. Before them stands an offset, unless a full transfer of the raw spectra is clearly better.
transfer_members <- function(model, standards, settings) {
  raw <- transfer_by_pds(model, standards, settings)
  if (identical(settings$stage, "raw") || !has_numbers(model)) {
    return(raw)
  }
  found <- with_members_moved(transfer_by_pds(model, standards, offset_alone), settings)
  if (2 * transfer_loss(model, raw$errors) < transfer_loss(model, found$errors)) raw else found
}

offset_alone <- list(window = 1L, ncomp = 0L)

with_members_moved <- function(found, settings) {
  model <- found$model
  standards <- list(old = found$wanted, new = found$held)
  settings$stage <- "preprocessed"
  found$model <- strip_data(model)
  change <- 0
  for (i in seq_along(model$members)) {
    member <- model$members[[i]]
    own <- if (transfer_stages(member)[[2]] > 0) transfer_by_pds(member, standards, settings)
    if (!is.null(own)) {
      found$model$members[[i]]$prep <- append(member$prep, own$steps, own$at)
      # The record shows the member of most weight.
      if (i == which.max(model$weights)) {
        found[c("settings", "candidates")] <- own[c("settings", "candidates")]
      }
      values <- outcome_values(member$outcome, predict_prepared(member, own$held$x))
      change <- change + model$weights[i] * (values - predict_values(member, standards$new))
    }
  }
  found$errors <- found$errors + change
  found
}
