# What the analysis takes from the plan of a design, and whether that plan still holds.

# A factor that was converted to other units no longer fits its levels, or the region. It is then
# coded by its range, and the design covers what its runs do.
with_current_levels <- function(design, call) {
  plan <- attr(design, "plan")
  # A simplex leaves its levels behind, and those given to as_design() may be no more than a coding.
  if (!is_design(design) || plan$kind %in% c(simplex_kinds, "Design") && !declares_region(design)) {
    return(design)
  }
  rules <- join_constraints(list(plan[["constraints"]]), names(plan$factors))$a
  tied <- c(colnames(rules)[colSums(rules != 0) > 0], plan[["mixture"]]$components)
  stale <- Filter(function(name) {
    has_left_levels(plan$factors[[name]], .subset2(design, name), name %in% tied)
  }, names(plan$factors))
  if (length(stale) == 0) {
    return(design)
  }
  warn_fit(c(
    "The settings of {listing('factor', stale)} no longer match the levels of the design.",
    i = "They are coded by their range, and the region is that of the runs. After a change of
         units, describe the design anew with {.fn as_design}."
  ), "levels")
  plan$factors[stale] <- lapply(stale, function(name) observed_factor(design[[name]], name, call))
  plan[c("kind", "constraints", "mixture")] <- list("Design", NULL, NULL)
  table <- as.data.frame(design)[setdiff(names(design), planned_names(plan$factors[stale]))]
  with_plan(table, drop_null(plan))
}

# All on one side of the levels, often beyond any axial point, or huddled at the low level, which
# only a factor that is `tied` to others has a reason to be.
has_left_levels <- function(factor, values, tied) {
  if (!is.numeric(factor$levels) || !is.numeric(values) || !any(is.finite(values))) {
    return(FALSE)
  }
  ends <- range(factor$levels)
  z <- (2 * values[is.finite(values)] - sum(ends)) / diff(ends)
  span <- max(z) - min(z)
  huddled <- !tied && span < 0.25 && min(z) < -0.9
  span > 0 && any(min(z) > 1, max(z) < -1, mean(abs(z) > 5) > 0.4, huddled)
}

check_whole_plots_kept <- function(design, hint, call) {
  hard <- attr(design, "plan")[["hard_to_change"]]
  if (is_design(design) && length(hard) > 0 && !"whole_plot" %in% names(design)) {
    abort_input(c(
      "This design has lost its column {.field whole_plot}, which {.val {hard}} {?is/are} set by.",
      i = "Keep that column when you choose others.", i = hint
    ), "whole_plot", call)
  }
}

# The terms of the model that a design was made for, if the `formula` leaves its factors to the dot;
# otherwise NULL. The `written` terms of covariates stay.
planned_surface_terms <- function(formula, written, design, call) {
  plan <- if (is_design(design)) attr(design, "plan")
  named <- all.vars(formula[[3]])
  left_open <- all("." %in% named, !names(plan$factors) %in% named, rowSums(written) == 1)
  if (!left_open || !all(names(plan$factors) %in% colnames(written))) {
    return(NULL)
  }
  own <- plan[["terms"]]
  if (is.null(own) && !is.null(plan[["mixture"]]) && plan$kind != "Design") {
    space <- region_space(plan$factors, design_region(design), call)
    own <- evaluated_model(NULL, space, design_runs(design, space, call), call)$terms
  }
  if (!is.null(own)) {
    terms <- with_dimnames(matrix(0L, nrow(own), ncol(written)), NULL, colnames(written))
    terms[, colnames(own)] <- as.integer(own)
    rbind(terms, written[rowSums(written[, colnames(own), drop = FALSE]) == 0, , drop = FALSE])
  }
}

describe_censored <- function(fit) {
  table <- fit$data$table
  marks <- censored_names(term_variables(fit$blueprint$response))
  beyond <- which(rowSums(!is.na(as.data.frame(table)[intersect(marks, names(table))])) > 0)
  runs <- setdiff(table[["run"]][beyond] %||% beyond, fit$failed)
  if (length(runs) > 0) {
    paste0(
      "Known only to be beyond a limit: ", listing("run", runs),
      ". The effects that lead there may be larger than fitted."
    )
  }
}
