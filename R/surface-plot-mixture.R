# The response along the components of a mixture.

# `base` with the component `name` at each of `amounts`. The others that are not `held` share the
# rest in their own ratios (Cox 1971), or equally if `base` has none of them.
along_component <- function(base, name, amounts, factors, held = NULL) {
  others <- setdiff(names(factors)[is_component(factors)], c(name, held))
  rest <- sum(base[others])
  shares <- if (rest > 1e-9 * base[[name]]) base[others] / rest else 1 / lengths(list(others))
  x <- settings_grid(base, name, list(amounts))
  x[, others] <- outer(rest + base[[name]] - amounts, rep_len(shares, length(others)))
  x
}

# `base` with the components that are not `held` scaled to make up the `total`.
balance_recipe <- function(base, held, total, factors) {
  components <- names(factors)[is_component(factors)]
  free <- setdiff(components, held)
  rest <- total - sum(base[intersect(components, held)])
  slack <- recipe_rounding * total
  if (rest < -1e-9 * total && length(free) > 0 || length(free) == 0 && abs(rest) > slack) {
    abort_input(
      "The components in {.arg hold} add up to {total - rest}, and the total is {total}.",
      "mixture", NULL
    )
  }
  shares <- base[free] + (sum(base[free]) == 0)
  replace(base, free, rest * shares / sum(shares))
}

plot_trace <- function(object, factors = NULL, hold = NULL) {
  all <- shown_factors(surface_factors(object))
  chosen <- choose_factors(factors, object$mixture$components, 1, 20)
  base <- base_settings(all, hold, middle_settings(object))
  ends <- studied_ends(object)
  table <- do.call(rbind, lapply(chosen, function(name) {
    amounts <- sort(c(base[[name]], settings_along(all[[name]], ends[, name], 201)))
    x <- along_component(base, name, amounts, all)
    x <- x[is_studied(object, x, all) | amounts == base[[name]], , drop = FALSE]
    new_table(list(
      component = factor(rep(name, nrow(x)), chosen), change = x[, name] - base[[name]],
      value = responses_at(object, x, all)
    ))
  }))
  ggplot2::ggplot(table, ggplot2::aes(.data$change, .data$value, color = .data$component)) +
    geom_guide(ggplot2::geom_vline, xintercept = 0) +
    ggplot2::geom_line(linewidth = 0.7) +
    scale_groups(table$component) +
    ggplot2::labs(
      x = "Change in the component; the others keep their ratios", y = fitted_label(object),
      color = NULL, subtitle = describe_held(base, all, lead = "From:")
    )
}
