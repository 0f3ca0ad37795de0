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
  goal <- compared_outputs(model, wanted)
  trials <- unlist(recursive = FALSE, lapply(names(stages), function(stage) {
    try_pds(model, standards, settings, stages[stage], goal)
  }))
  candidates <- lapply(rlang::set_names(c("stage", "window", "ncomp", "difference")), function(id) {
    unlist(lapply(trials, `[[`, id))
  })
  best <- trials[[which.min(candidates$difference)]]
  at <- stages[[best$stage]]
  pair <- lapply(standards[c("old", "new")], apply_prep, steps = steps_before(model, at))
  held <- held_out_pds(pair, best$window, best$ncomp)[[1]]
  held <- apply_prep(steps_after(model, at), with_values(pair$old, held))
  list(
    model = model, at = at, steps = list(pds_step(pair, best$window, best$ncomp)), held = held,
    wanted = wanted, errors = compared_outputs(model, held) - goal,
    settings = best[c("stage", "window", "ncomp")], candidates = new_table(candidates)
  )
}

# A list with the settings of each candidate at one `stage`, and the `difference` that it leaves.
try_pds <- function(model, standards, settings, stage, goal) {
  pair <- lapply(standards[c("old", "new")], apply_prep, steps = steps_before(model, stage))
  n <- nrow(goal)
  most <- n - max(lengths(standard_folds(n))) - 1
  if (isTRUE(settings$ncomp > most)) {
    abort_input("{n} standards allow at most {most} component{?s}.", "standards")
  }
  trials <- lapply(pds_windows(pair$old, settings), function(window) {
    counts <- settings$ncomp %||% (as.integer(window > 1):min(window, most, 4L))
    Map(held = held_out_pds(pair, window, counts), ncomp = counts, function(held, ncomp) {
      held <- quietly(apply_prep(steps_after(model, stage), with_values(pair$old, held)))
      difference <- transfer_loss(model, compared_outputs(model, held) - goal)
      list(stage = names(stage), window = window, ncomp = ncomp, difference = difference)
    })
  })
  unlist(trials, recursive = FALSE)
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

pds_step <- function(pair, window, ncomp) {
  weights <- t(pds_slopes(pair$old$x, pair$new$x, window, ncomp)[[ncomp + 1]])
  middle <- window %/% 2 + 1
  weights[middle, ] <- weights[middle, ] + 1
  from <- col(weights) + row(weights) - as.integer(middle)
  inside <- from >= 1 & from <= ncol(weights)
  terms <- list(
    from = from[inside], to = col(weights)[inside], weight = weights[inside],
    names = variable_names(pair$old$x)
  )
  offset <- unname(colMeans(pair$old$x - combine_columns_cpp(pair$new$x, terms, runtime())))
  transfer_step(list(window = window, ncomp = ncomp), terms, offset)
}
