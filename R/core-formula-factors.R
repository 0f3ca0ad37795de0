# Factors and interactions among the predictors, as columns of numbers.

# The levels of the operands that are categories; NULL if there are none.
operand_levels <- function(operands, call) {
  classed <- operands[!column_shapes_cpp(operands)$plain]
  found <- Filter(function(column) is.factor(column) || is.character(column), classed)
  if (length(found) > 0) Map(category_levels, found, names(found), list(call))
}

# Text is a category only if its values recur; else it holds remarks or names.
category_levels <- function(column, name, call) {
  if (is.character(column)) {
    check_not_numbers(column, name, call)
  }
  levels <- levels(factor(column))
  if (length(levels) < 2 || length(levels) > length(column) / 2 || NCOL(column) > 1) {
    abort_input(c(
      "Column {.val {name}} is no category to predict from: it has
       {counted(length(levels), 'level')} in {counted(NROW(column), 'row')}.",
      i = "Leave it out, or call it {.var sample} if it names the samples."
    ), "type", call)
  }
  levels
}

# The columns that the terms stand for. A factor has a column of 0 and 1 for each level but the
# first, as in lm(); for all levels, in a product whose other part is no term itself.
term_values <- function(terms, operands, call) {
  if (length(terms$levels) + length(terms$products) == 0) {
    return(operands)
  }
  coded <- function(label, all_levels = FALSE) {
    levels <- terms$levels[[label]]
    if (is.null(levels)) {
      return(operands[label])
    }
    indicators(operands[[label]], levels, label, all_levels, call)
  }
  unlist(lapply(terms$labels, function(label) {
    parts <- terms$products[[label]]
    if (is.null(parts)) {
      return(coded(label))
    }
    rest <- vapply(parts, function(part) paste(setdiff(parts, part), collapse = ":"), "")
    sets <- Map(coded, parts, !rest %in% terms$labels)
    Reduce(function(a, b) cross_columns(a, b, label, call), sets)
  }), recursive = FALSE)
}

indicators <- function(column, levels, name, all_levels, call) {
  numbers <- level_numbers(column, levels, name, call)
  kept <- seq(if (all_levels) 1 else 2, length(levels))
  stats::setNames(lapply(kept, function(k) as.double(numbers == k)), paste0(name, levels[kept]))
}

level_numbers <- function(column, levels, name, call) {
  numbers <- match(as.character(column), levels)
  unknown <- which(is.na(numbers) & !is.na(column))
  if (length(unknown) > 0) {
    abort_input(c(
      "Factor {.val {name}} has no level {.val {as.character(column[unknown[1]])}}
       ({listing('row', unknown)}).",
      i = "It has the {listing('level', levels, 12)}."
    ), "levels", call)
  }
  numbers
}

# Each column of `a` times each of `b`.
cross_columns <- function(a, b, label, call) {
  if (NCOL(a[[1]]) > 1 && NCOL(b[[1]]) > 1) {
    abort_input("{.code {label}} is an interaction of two matrices.", "formula", call)
  }
  if (!all(are_numeric(c(a, b)))) {
    abort_input("{.code {label}} multiplies what is neither a number nor a factor.", "type", call)
  }
  i <- rep(seq_along(a), length(b))
  j <- rep(seq_along(b), each = length(a))
  products <- Map(function(u, v) u * 1 * v, a[i], b[j])
  stats::setNames(products, paste0(names(a)[i], ":", names(b)[j]))
}
