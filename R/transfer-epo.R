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
  rows <- lapply(standards[c("old", "new")], apply_prep, steps = best$value$model$prep)
  c(best$value, list(
    at = at, steps = list(), wanted = rows$old, held = rows$new,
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
  fixed <- unfitted(with_choices_made(refitted))
  folds <- standard_folds(nrow(differences))
  runs <- lapply(folds, function(out) {
    fold <- fixed
    fold$settings$prep[[at + 1]] <- epo_step(differences[-out, , drop = FALSE], ncomp)
    found <- with_seed(model$seed, fit_pipeline(fold, model$data))
    fold <- found$model
    rows <- lapply(standards[c("old", "new")], function(data) {
      apply_prep(fold$prep, data_rows(data, out))
    })
    list(
      errors = compared_outputs(fold, rows$new) - compared_outputs(fold, rows$old),
      growth = distance_growth(fold, fitted_subspace(fold, found$data), rows$old, rows$new)
    )
  })
  stacked <- function(name) do.call(rbind, lapply(runs, `[[`, name))
  errors <- stacked("errors")[order(unlist(folds)), , drop = FALSE]
  own <- if (has_numbers(model)) transfer_loss(model, held_out_errors(refitted)$errors) else 0
  list(
    model = refitted, errors = errors, losses = c(transfer_loss(model, errors), own),
    growth = stacked("growth"), settings = refitted$prep[[at + 1]]$settings
  )
}
