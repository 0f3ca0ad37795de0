# The terms of ASCA as columns of numbers, with effects that sum to zero.

most_asca_terms <- 500

# The `settings` of the rows, with a column for each operand that holds numbers or level numbers,
# and their `coding`: the `terms`, and the `levels` or the `center` of each operand.
asca_design <- function(formula, table, skip, env, call) {
  planned <- if (is_design(table)) design_factors(table)
  if (!is.null(planned)) {
    skip <- setdiff(names(table), names(planned)[!is_dummy(planned)])
    blocks <- setdiff(if (max(block_numbers(table)) > 1) "block", all.vars(formula))
    formula[[3]] <- sum_of_terms(c(lapply(blocks, as.name), formula[[3]]))
  }
  terms <- formula_parts(formula, table, skip, call)$predictors
  if (length(terms$labels) == 0) {
    abort_input("{.arg formula} needs a term on its right.", "formula", call)
  }
  check_term_count(length(terms$labels), call, most_asca_terms)
  powers <- drop_null(lapply(terms$calls, power_of))
  operands <- evaluate_operands(terms, powers, table, env, "data", call)
  terms <- freeze_terms(terms, evaluate_terms(terms, table, env, call = call), table, env, call)
  stepped <- setdiff(names(planned)[level_counts(planned) > 2], vapply(powers, `[[`, "", "base"))
  codes <- Map(function(values, name) {
    operand_code(values, name, name %in% c(stepped, "block"), call)
  }, operands, names(operands))
  coding <- list(terms = terms, powers = powers, codes = codes)
  list(coding = coding, settings = operand_settings(operands, coding, call))
}

# For I(x^2): list(base, power). Such a power is taken about the middle of x, as x itself is.
power_of <- function(expr) {
  inner <- if (rlang::is_call(expr, "I", n = 1)) expr[[2]]
  if (rlang::is_call(inner, "^") && is.name(inner[[2]]) && list(inner[[3]]) %in% 2:9) {
    list(base = as.character(inner[[2]]), power = inner[[3]])
  }
}

evaluate_operands <- function(terms, powers, table, env, arg, call) {
  terms$calls[names(powers)] <- lapply(powers, function(power) as.name(power$base))
  evaluate_terms(terms, table, env, arg, call)
}

operand_code <- function(values, name, category, call) {
  if (!is.atomic(values) || NCOL(values) > 1) {
    abort_input(c(
      "{.var {name}} must be one column, with a level or a number for each row.",
      i = "The spectra go on the left of the formula."
    ), "type", call)
  }
  check_settings_known(values, name, call)
  distinct <- unique(values)
  if (length(distinct) < 2) {
    abort_input("{.var {name}} is the same in every row, so it has no effect.", "constant", call)
  }
  if (category || !is.numeric(values)) {
    return(list(levels = levels(factor(values))))
  }
  # A few settings count alike, as levels do, however often each was run.
  list(center = mean(if (length(distinct) <= 3) distinct else values), two = length(distinct) == 2)
}

check_settings_known <- function(values, name, call) {
  rows <- which(is.na(values) | (is.numeric(values) & is.infinite(values)))
  if (length(rows) > 0) {
    abort_input("{.var {name}} is missing or infinite in {listing('row', rows)}.", "missing", call)
  }
}

operand_settings <- function(operands, coding, call) {
  columns <- Map(function(values, code, name) {
    if (!is.null(code$levels)) {
      return(as.double(level_numbers(values, code$levels, name, call)))
    }
    if (!is.numeric(values)) {
      abort_argument(values, "numeric", name, call)
    }
    as.double(values)
  }, operands, coding$codes, names(operands))
  do.call(cbind, columns)
}

term_parts <- function(terms) {
  lapply(stats::setNames(nm = terms$labels), function(label) terms$products[[label]] %||% label)
}

# A matrix for each term. A factor has a column for each level where the rest of its term is no term
# itself, as in lm().
asca_columns <- function(settings, coding) {
  parts <- term_parts(coding$terms)
  lapply(parts, function(own) {
    sets <- lapply(own, function(name) {
      nested <- length(own) > 1 && !any(vapply(parts, setequal, NA, setdiff(own, name)))
      sum_coded(settings[, name], name, coding, nested)
    })
    check_memory(32 * nrow(settings) * prod(vapply(sets, ncol, 1L)), "The design", call = NULL)
    Reduce(function(a, b) {
      i <- rep(seq_len(ncol(a)), ncol(b))
      j <- rep(seq_len(ncol(b)), each = ncol(a))
      names <- paste0(colnames(a)[i], ":", colnames(b)[j])
      with_dimnames(a[, i, drop = FALSE] * b[, j, drop = FALSE], NULL, names)
    }, sets)
  })
}

sum_coded <- function(values, name, coding, all_levels) {
  code <- coding$codes[[name]]
  if (is.null(code$levels)) {
    power <- coding$powers[[name]]$power %||% 1
    return(matrix((values - code$center)^power, dimnames = list(NULL, name)))
  }
  count <- length(code$levels)
  contrasts <- if (all_levels) diag(count) else stats::contr.sum(count)
  names <- paste0(name, code$levels[seq_len(ncol(contrasts))])
  with_dimnames(contrasts[values, , drop = FALSE], NULL, names)
}

# Element [i, j] says whether term i is a part of term j.
term_hierarchy <- function(terms) {
  parts <- term_parts(terms)
  within <- vapply(parts, function(outer) {
    vapply(parts, function(inner) length(inner) < length(outer) && all(inner %in% outer), NA)
  }, logical(length(parts)))
  matrix(within, length(parts))
}

# The levels of the factors of a term in each row, as a list of factors.
term_levels <- function(model, term) {
  coding <- model$blueprint$design
  names <- term_parts(coding$terms)[[term]]
  lapply(stats::setNames(nm = names), function(name) {
    values <- model$data$settings[, name]
    levels <- coding$codes[[name]]$levels
    if (!is.null(levels)) factor(levels[values], levels) else values
  })
}
