# Errors come in spells: dust is harder to forecast in summer, and so is a process that is upset.
# A spell holds, after each of its `ticks`, fading means of the `excess` of the errors' size over
# the `usual` one. Steps without an error count as usual.

# One mean remembers some ten steps, and the other a season of days. Each is believed only in part.
spell_fading <- c(0.9, 0.985)
spell_trust <- c(0.4, 0.5)

# `start` is the end of an earlier spell, which this one continues.
error_spell <- function(ticks, errors, usual = mean(abs(errors)), start = NULL) {
  known <- which(!is.na(errors))
  known <- known[order(ticks[known])]
  ticks <- c(start$ticks, ticks[known])
  # One wild value must not blow up the intervals for weeks.
  relative <- pmin(abs(errors[known]) / max(usual, 1e-300), 10)
  excess <- cbind(start$excess, outer(1 - spell_fading, relative - 1))
  kept <- outer(spell_fading, diff(ticks), `^`)
  for (i in seq_len(ncol(kept))) {
    excess[, i + 1] <- excess[, i + 1] + kept[, i] * excess[, i]
  }
  list(ticks = ticks, excess = excess, usual = usual)
}

end_of_spell <- function(spell) {
  last <- length(spell$ticks)
  list(ticks = spell$ticks[last], excess = spell$excess[, last], usual = spell$usual)
}

# The relative size of the errors to expect at `ticks`, from those before.
spell_size <- function(spell, ticks) {
  last <- findInterval(ticks, spell$ticks, left.open = TRUE) + 1
  kept <- outer(spell_fading, ticks - 1 - c(-Inf, spell$ticks)[last], `^`)
  excess <- colSums(spell_trust * kept * cbind(0, spell$excess)[, last, drop = FALSE])
  # Steady errors show an excess of about 0.1 by chance, which should not sway their intervals.
  1 + excess^3 / (excess^2 + 0.1^2)
}

held_ticks <- function(model, held) {
  model$series$tick[fitted_windows(model)][held$rows]
}

# NULL after an exact fit, and for a model from before `linear_path`.
final_spell <- function(model) {
  if (!is.null(model$settings[["linear_path"]])) part_of(model, "noise")[["spell"]]
}

# spell_size() from the errors in `series`. Past the training series, they continue its last spell.
recent_size <- function(model, series, ticks) {
  final <- final_spell(model)
  if (is.null(final)) {
    return(rep(1, length(ticks)))
  }
  spell_of <- function(used, start = NULL) {
    rows <- which(used & !is.na(series[["given"]]))
    errors <- if (length(rows) > 0) leveled_errors(model, series, rows) else numeric()
    error_spell(series$tick[rows], errors, final$usual, start)
  }
  later <- series$tick > final$ticks
  sizes <- spell_size(spell_of(later, final), ticks)
  early <- which(ticks <= final$ticks)
  if (length(early) > 0) {
    sizes[early] <- spell_size(spell_of(!later), ticks[early])
  }
  sizes
}

# The one-step errors of these rows, less their growth with the level.
leveled_errors <- function(model, series, rows) {
  outputs <- forecast_outputs(model, window_inputs(model, series, series$tick[rows]))
  observed <- outcome_targets(model$model$outcome, series$values[rows, 1, drop = FALSE])
  (outputs - observed[, 1]) / shock_size(model, outputs)
}
