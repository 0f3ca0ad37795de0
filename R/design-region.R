# The region in which a design may put its runs.
#
# Besides the low and high levels of its factors, the plan of a design may hold
# * `constraints`: list(a, b), for a x <= b in natural units. `a` has a row for each inequality and
#   a named column for each numeric factor;
# * `mixture`: list(components, total), the names of the factors that add up to a fixed total. Their
#   bounds are their low and high levels;
# * `hard_to_change`: the names of the factors that stay fixed within each `whole_plot`;
# * `terms`: those of the model that an optimal design was made for.
# A numeric factor that is `discrete` takes only the values of its levels.

design_region <- function(design, call = rlang::caller_env()) {
  design_factors(design, call)
  plan <- attr(design, "plan")
  list(constraints = plan[["constraints"]], mixture = plan[["mixture"]])
}

# The region that a user describes. A constraint that fixes the sum of some factors makes them a
# mixture.
as_region <- function(factors, constraints, mixture, total, call) {
  numeric <- names(factors)[!is_categorical(factors)]
  rules <- linear_constraints(constraints, numeric, call)
  if (length(rules$b) > max_constraints) {
    abort_input("There are {length(rules$b)} constraints; the limit is {max_constraints}.",
      "size", call
    )
  }
  if (is.null(mixture) || isFALSE(mixture)) {
    check_unused(c(total = !is.null(total)), "there is no mixture", call)
    return(with_fixed_sum(rules, factors, call))
  }
  components <- if (isTRUE(mixture)) numeric else mixture
  if (!is.character(components) || length(unique(components)) < 2) {
    abort_argument(mixture, "TRUE, or the names of two or more components", "mixture", call)
  }
  check_known_factors(components, numeric, "mixture", call)
  total <- check_number(total %||% 1, 0, open = TRUE, arg = "total", call = call)
  mixture <- as_mixture(factors[intersect(numeric, components)], total, call)
  list(constraints = rules, mixture = mixture)
}

as_mixture <- function(components, total, call) {
  unfit <- is_discrete(components) | factor_ends(components)[1, ] < 0
  if (any(unfit)) {
    abort_input(
      "A component needs a lower and an upper bound, of 0 or more; see
       {.val {names(components)[unfit]}}.", "levels", call
    )
  }
  list(components = names(components), total = total)
}

with_fixed_sum <- function(rules, factors, call) {
  rows <- cbind(rules$a, rules$b)
  for (i in seq_along(rules$b)) {
    used <- rules$a[i, ] != 0
    opposite <- which(colSums(t(rows) != -rows[i, ]) == 0)
    weight <- unique(rules$a[i, used])
    if (all(length(opposite) > 0, length(weight) == 1, sum(used) > 1, rules$b[i] / weight > 0)) {
      rest <- -c(i, opposite)
      return(list(
        constraints = if (length(rules$b[rest]) > 0) {
          list(a = rules$a[rest, , drop = FALSE], b = rules$b[rest])
        },
        mixture = as_mixture(factors[colnames(rules$a)[used]], rules$b[i] / weight, call)
      ))
    }
  }
  list(constraints = rules, mixture = NULL)
}

# list(a, b) from formulas such as ~ temp + time <= 130, or NULL if there are none. `names` are the
# numeric factors. An equality gives two rows.
linear_constraints <- function(constraints, names, call = rlang::caller_env()) {
  if (rlang::is_formula(constraints)) {
    constraints <- list(constraints)
  }
  if (length(constraints) == 0) {
    return(NULL)
  }
  if (!is.list(constraints) || !all(vapply(constraints, rlang::is_formula, NA, lhs = FALSE))) {
    expected <- "a list of formulas such as list(~ temp + time <= 130)"
    abort_argument(constraints, expected, "constraints", call)
  }
  rows <- do.call(rbind, lapply(unname(constraints), function(formula) {
    refuse <- function(why, hint = NULL) {
      abort_input(c("The constraint {.code {deparse1(formula[[2]])}} {why}.", i = hint),
        "constraints", call
      )
    }
    inequality_rows(formula[[2]], list(names = names, env = environment(formula), refuse = refuse))
  }))
  list(
    a = matrix(rows[, -1], nrow(rows), dimnames = list(NULL, names)),
    b = 0 - as.vector(rows[, 1])
  )
}

# Rows of (constant, coefficients), whose linear forms must not exceed 0.
inequality_rows <- function(expr, scope) {
  if (rlang::is_call(expr, c("(", "&", "&&"))) {
    return(do.call(rbind, lapply(as.list(expr)[-1], inequality_rows, scope)))
  }
  if (!rlang::is_call(expr, c("<=", "<", ">=", ">", "=="), n = 2)) {
    scope$refuse("is no inequality",
      "Compare two sides with {.code <=} or {.code >=}. Only numeric factors can be constrained."
    )
  }
  form <- linear_form(expr[[2]], scope) - linear_form(expr[[3]], scope)
  if (!all(is.finite(form))) {
    scope$refuse("has a number that is not finite")
  }
  if (all(form[-1] == 0)) {
    scope$refuse("depends on no factor")
  }
  signs <- switch(substr(as.character(expr[[1]]), 1, 1), "<" = 1, ">" = -1, c(1, -1))
  outer(signs, form) + 0
}

# The constant of an expression, and then its coefficient for each name.
linear_form <- function(expr, scope) {
  if (!any(names_of_symbols(all.vars(expr), scope$names) %in% scope$names)) {
    return(c(constraint_number(expr, scope), numeric(length(scope$names))))
  }
  if (is.symbol(expr)) {
    return(c(0, scope$names == names_of_symbols(as.character(expr), scope$names)))
  }
  operator <- deparse1(expr[[1]])
  forms <- if (operator %in% c("(", "I", "+", "-", "*", "/")) {
    lapply(as.list(expr)[-1], linear_form, scope)
  }
  constant <- vapply(forms, function(form) all(form[-1] == 0), NA)
  form <- switch(operator,
    "(" = ,
    "I" = ,
    "+" = Reduce(`+`, forms),
    "-" = if (length(forms) == 1) -forms[[1]] else forms[[1]] - forms[[2]],
    "*" = if (constant[1]) forms[[1]][1] * forms[[2]] else if (constant[2]) {
      forms[[2]][1] * forms[[1]]
    },
    "/" = if (constant[2]) forms[[1]] / forms[[2]][1]
  )
  form %||% scope$refuse(
    "is not linear in the factors",
    "Write a ratio such as {.code a / b <= 2} as {.code a <= 2 * b}. Replace a product or a curve by
     straight lines that lie within it."
  )
}

# A part without factors may use the caller's variables.
constraint_number <- function(expr, scope) {
  value <- tryCatch(eval(expr, scope$env), error = function(problem) NULL)
  if (!is.numeric(value) || length(value) != 1 || is.na(value)) {
    scope$refuse(paste0(
      "has ", deparse1(expr), ", which is neither a number nor a numeric factor (",
      toString(scope$names, width = 80), ")"
    ))
  }
  as.double(value)
}

# "temp + time <= 130", for each row.
describe_constraints <- function(constraints) {
  vapply(seq_along(constraints$b), function(i) {
    a <- stats::setNames(constraints$a[i, ], colnames(constraints$a))
    a <- a[a != 0]
    side <- sign(a[[1]])
    sizes <- ifelse(abs(a) == 1, "", sprintf("%.7g ", abs(a)))
    terms <- paste0(ifelse(a * side > 0, " + ", " - "), sizes, names(a), collapse = "")
    paste(substring(terms, 4), if (side > 0) "<=" else ">=",
      sprintf("%.7g", side * constraints$b[i] + 0)
    )
  }, "")
}

# The same, with the two rows of an equality as one.
describe_rules <- function(constraints) {
  rows <- unique(describe_constraints(constraints))
  equal <- sub(" [<>]= ([^ ]*)$", " = \\1", rows)
  unique(ifelse(equal %in% equal[duplicated(equal)], equal, rows))
}

# Sentences on the region and the whole plots.
describe_plan <- function(plan) {
  mixture <- plan[["mixture"]]
  c(
    if (!is.null(mixture)) {
      sprintf("Mixture: %s = %.7g.", paste(mixture$components, collapse = " + "), mixture$total)
    },
    if (!is.null(plan[["constraints"]])) {
      paste0("Constraints: ", paste(describe_rules(plan$constraints), collapse = "; "), ".")
    },
    if (!is.null(plan[["hard_to_change"]])) {
      paste0("Hard to change: ", toString(plan$hard_to_change), ".")
    }
  )
}

# The plan with new names for its factors.
rename_plan <- function(plan, new) {
  rename <- function(names) new[match(names, names(plan$factors))]
  if (!is.null(plan[["constraints"]])) {
    colnames(plan$constraints$a) <- rename(colnames(plan$constraints$a))
  }
  if (!is.null(plan[["mixture"]])) {
    plan$mixture$components <- rename(plan$mixture$components)
  }
  if (!is.null(plan[["hard_to_change"]])) {
    plan$hard_to_change <- rename(plan$hard_to_change)
  }
  if (!is.null(plan[["terms"]])) {
    colnames(plan$terms) <- rename(colnames(plan$terms))
  }
  names(plan$factors) <- new
  plan
}
