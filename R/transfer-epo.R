# External parameter orthogonalization, and the step that holds it.

# The orthonormal `directions` (variables x ncomp) are taken out of every row. The differences are
# not centered, since their mean is most of what must go.
epo_step <- function(differences, ncomp) {
  parts <- svd(differences, nu = 0)
  kept <- seq_len(max(1, min(ncomp, sum(parts$d > 1e-10 * parts$d[1]))))
  step <- step_of("epo", list(ncomp = length(kept)))
  step$directions <- parts$v[, kept, drop = FALSE] * (parts$d[1] > 0)
  step
}

#' @export
apply_step.cuvette_prep_epo <- function(step, data) {
  with_values(data, data$x - multiply(multiply(data$x, step$directions), step$directions, "ab'"))
}

transfer_by_epo <- function(model, standards, ncomp) {
  at <- transfer_stages(model)[["preprocessed"]]
  pair <- lapply(standards[c("old", "new")], apply_prep, steps = steps_before(model, at))
  differences <- pair$new$x - pair$old$x
  n <- nrow(differences)
  most <- min(n - max(lengths(standard_folds(n))), ncol(differences) - 1)
  if ((ncomp %||% 1) > most) {
    abort_input(
      "{n} standards of {ncol(differences)} variable{?s} allow at most {most} direction{?s}.",
      "standards"
    )
  }
  counts <- ncomp %||% intersect(c(1:4, 6L, 8L, 12L), seq_len(most))
  trials <- lapply(counts, function(count) {
    collect_conditions(try_epo(model, standards, differences, at, count))
  })
  losses <- vapply(trials, function(trial) trial$value$losses, numeric(2))
  best <- trials[[which.min(colSums(losses^2))]]
  for (kind in names(best$warnings)) {
    warn_fit("{best$warnings[[kind]]}", kind)
  }
  found <- best$value
  # What the directions of the other standards leave of each difference.
  left <- do.call(rbind, lapply(standard_folds(n), function(out) {
    step <- epo_step(differences[-out, , drop = FALSE], found$settings$ncomp)
    apply_step(step, list(x = differences[out, , drop = FALSE]))$x
  }))[order(unlist(standard_folds(n))), , drop = FALSE]
  old <- apply_prep(steps_before(found$model, at + 1), standards$old)
  rest <- steps_after(found$model, at + 1)
  c(found, list(
    at = at, steps = list(), wanted = apply_prep(rest, old),
    held = apply_prep(rest, with_values(old, old$x + left)),
    candidates = new_table(drop_null(list(
      ncomp = counts, difference = losses[1, ], rmse = if (has_numbers(model)) losses[2, ]
    )))
  ))
}

# The model refitted without `ncomp` directions. Its `losses` are the difference that is left for
# standards that were left out, and its own held-out error, which grows as directions go.
try_epo <- function(model, standards, differences, at, ncomp) {
  model$settings$prep <- with_choices_made(model)$settings$prep
  model$settings$prep <- append(model$settings$prep, list(epo_step(differences, ncomp)), at)
  refitted <- refit(model, model$data, model$seed)
  refitted$excluded <- model[["excluded"]]
  fixed <- unfitted(with_choices_made(refitted))
  folds <- standard_folds(nrow(differences))
  errors <- lapply(folds, function(out) {
    fold <- fixed
    fold$settings$prep[[at + 1]] <- epo_step(differences[-out, , drop = FALSE], ncomp)
    fold <- with_seed(model$seed, fit_pipeline(fold, model$data))$model
    outputs <- lapply(standards[c("old", "new")], function(data) {
      compared_outputs(fold, apply_prep(fold$prep, data_rows(data, out)))
    })
    outputs$new - outputs$old
  })
  errors <- do.call(rbind, errors)[order(unlist(folds)), , drop = FALSE]
  own <- if (has_numbers(model)) transfer_loss(model, held_out_errors(refitted)$errors) else 0
  list(
    model = refitted, errors = errors, losses = c(transfer_loss(model, errors), own),
    settings = refitted$prep[[at + 1]]$settings
  )
}
