# The runs, blocks and whole plots of an optimal design, and whether there are enough of them.

max_optimal_runs <- 5000

# list(table, x, block, plot, usable, hard) for the runs that an optimal design adds to.
existing_runs <- function(existing, factors, call) {
  if (is.null(existing)) {
    none <- matrix(0, 0, length(factors))
    return(list(x = none, block = integer(), plot = integer(), usable = logical()))
  }
  dummies <- if (is_design(existing)) names(which(is_dummy(design_factors(existing))))
  table <- as.data.frame(existing)[setdiff(names(existing), dummies)]
  x <- as_settings(table, factors, "existing", call)
  check_cells(x, arg = "existing", call = call)
  table[names(factors)] <- settings_columns(x, factors)
  failed <- failed_runs(table, factors)
  if (any(failed)) {
    inform_fit("The new runs make up for {listing('row', which(failed))} of {.arg existing}, where
                a result is missing.", "failed_run")
  }
  plot <- whole_plot_numbers(table)
  list(
    table = table, x = x, block = block_numbers(table), plot = plot %||% seq_len(nrow(x)),
    usable = !failed, hard = if (!is.null(plot)) constant_within(x, plot)
  )
}

# The runs that lack a result which most runs have. Fewer are a study that has just begun.
failed_runs <- function(table, factors) {
  results <- table[setdiff(names(table), c(order_columns, names(factors), planned_names(factors)))]
  empty <- lapply(Filter(is.numeric, results), function(x) is.na(x) & mean(is.na(x)) < 0.5)
  failed <- Reduce(`|`, empty, logical(nrow(table)))
  failed & mean(failed) < 0.5
}

whole_plot_numbers <- function(design) {
  if (!is.null(design[["whole_plot"]])) as.integer(factor(design$whole_plot))
}

# The names of the columns that do not vary within any group.
constant_within <- function(x, group) {
  colnames(x)[colSums(x != x[match(group, group), , drop = FALSE]) == 0]
}

# `fixed` has the settings of the usable existing runs; `block` and `plot` are for those, then the
# new runs. Unless the design is `split`, each run is a plot. A block whose runs all failed is left
# out, so `labels` has the numbers of the others in the design.
optimal_layout <- function(terms, space, old, runs, blocks, hard, whole_plots, call) {
  runs <- check_count(runs, max = max_optimal_runs, null = TRUE, call = call)
  blocks <- check_count(blocks, max = max_planned_columns, null = TRUE, call = call)
  have <- nrow(old$x)
  kept <- sort(unique(old$block[old$usable]))
  before <- length(kept)
  own_block <- "block" %in% names(old$table) && !isTRUE(runs == have + 1)
  blocks <- blocks %||% as.integer(before == 0 || own_block)
  labels <- c(kept, max(0L, old$block) + seq_len(blocks))
  old$block <- match(old$block, kept)
  model <- planned_model(terms, space, before + blocks, call)
  fixed <- old$x[old$usable, , drop = FALSE]
  x <- planned_columns(model, to_space(fixed, space), old$block[old$usable])
  lacking <- function(x) ncol(x) - if (length(x) > 0) qr(x, tol = 1e-9)$rank else 0
  needed <- have + max(1, lacking(x))
  runs <- runs %||% max(needed, ncol(x) + 5 + sum(!old$usable))
  check_enough_runs(runs, needed, have, ncol(x), call)
  plots <- runs - have
  split <- length(hard) > 0 || "whole_plot" %in% names(old$table)
  if (split) {
    between <- x %*% between_plots(model, space, hard, call)
    plots <- new_plot_count(whole_plots, runs - have, old, lacking(between), ncol(between),
      lacking(x) - lacking(between), call
    )
  }
  if (blocks > plots) {
    abort_input("There are more {.arg blocks} than whole plots.", "blocks", call)
  }
  plot <- even_groups(runs - have, plots)
  block <- if (blocks > 0) {
    before + even_groups(plots, blocks)[plot]
  } else {
    rep(which.min(tabulate(old$block[old$usable], before)), length(plot))
  }
  list(
    fixed = fixed, block = c(old$block[old$usable], block), hard = hard, split = split,
    plot = c(old$plot[old$usable], max(0L, old$plot) + plot),
    labels = if (max(labels) > 1 || "block" %in% names(old$table)) labels
  )
}

# Columns that span the combinations of the model's columns which no easy factor can change. In a
# mixture those are more than the terms of the hard factors: the blends add up to a constant.
between_plots <- function(model, space, hard, call) {
  if (!any(space$mixture)) {
    return(diag(length(model$term))[, is_between_plots(model, hard), drop = FALSE])
  }
  # The polynomials hold outside the region too, so the points may be anywhere on the simplex.
  count <- 4 * length(model$term)
  z <- other <- space_sample(space, count, call = call)
  easy <- !names(space$factors) %in% hard
  other[, easy] <- space_sample(space, count, 2, call)[, easy]
  blended <- easy & space$mixture
  shares <- with_seed(1, matrix(stats::rexp(count * sum(blended)), count))
  other[, blended] <- shares / rowSums(shares) * rowSums(z[, blended, drop = FALSE])
  changes <- svd(planned_columns(model, other) - planned_columns(model, z), nu = 0)
  changes$v[, changes$d <= 1e-11 * changes$d[1], drop = FALSE]
}

# The larger groups come first.
even_groups <- function(count, groups) {
  sort(rep_len(seq_len(groups), count))
}

check_enough_runs <- function(runs, needed, have, columns, call) {
  if (runs < needed) {
    abort_input(c(
      "This design needs at least {needed} runs, but {.arg runs} is {runs}.",
      i = if (have > 0) "{.arg runs} counts the {counted(have, 'existing run')} too.",
      i = if (needed > have + 1 || have == 0) {
        "The model has {columns} coefficients. A few runs more than that estimate the error; a
         smaller {.arg model} needs fewer."
      }
    ), "runs", call)
  }
}

# The new runs must add `lacking` to the rank of the `between` columns that are the same throughout
# a plot.
new_plot_count <- function(whole_plots, runs, old, lacking, between, within, call) {
  whole_plots <- check_count(whole_plots, null = TRUE, call = call)
  have <- max(0L, old$plot)
  least <- have + max(1, lacking)
  size <- if (have > 0) length(old$plot) / have else 4
  whole_plots <- whole_plots %||%
    max(least, min(max(between + 2, have + round(runs / size)), have + runs - within))
  if (whole_plots < least || whole_plots > have + runs) {
    abort_input(c(
      "This design needs {least} to {have + runs} whole plots, but {.arg whole_plots} is
       {whole_plots}.",
      i = if (have > 0) "{.arg whole_plots} counts the {have} existing ones too.",
      i = "{between} coefficient{?s} can be estimated only from the means of whole plots."
    ), "whole_plots", call)
  }
  if (whole_plots <= between) {
    warn_fit(c(
      "With {whole_plots} whole plots, the hard-to-change factors cannot be tested.",
      i = "That takes at least {between + 1}."
    ), "whole_plots")
  }
  as.integer(whole_plots - have)
}
