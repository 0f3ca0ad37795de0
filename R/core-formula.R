# Formulas, without terms() or model.frame(): both take minutes on 10,000 columns, and what they
# return holds an environment.
#
# A set of terms is list(labels, calls, products, levels). A label is the name of a column, of an
# expression in `calls`, or of an entry in `products`, which lists the labels that it multiplies.
# `levels` are those of the operands that are factors.

formula_parts <- function(formula, data, skip = NULL, call = rlang::caller_env()) {
  response <- if (length(formula) == 3) formula[[2]]
  dot <- setdiff(names(data), c(all.vars(response), skip))
  pieces <- formula_pieces(formula[[length(formula)]])
  sets <- lapply(pieces$pieces, expand_piece, dot = dot, call = call)
  labels <- lapply(sets, `[[`, "labels")
  calls <- unlist(lapply(sets, `[[`, "calls"), recursive = FALSE)
  products <- unlist(lapply(sets, `[[`, "products"), recursive = FALSE)
  added <- unlist(labels[pieces$added])
  removed <- unlist(labels[!pieces$added])
  unknown <- setdiff(removed, c(added, names(data), names(calls), names(products)))
  if (length(unknown) > 0) {
    abort_input("{.arg data} lacks {listing('column', unknown)}.", "columns", call)
  }
  labels <- setdiff(added, removed)
  if (!is.null(response) && single_term(response)$labels %in% labels) {
    abort_input("The response {.var {deparse1(response)}} is also a predictor.", "formula", call)
  }
  terms <- list(labels = labels, products = products[intersect(names(products), labels)])
  terms$calls <- calls[intersect(names(calls), operand_labels(terms))]
  list(response = if (!is.null(response)) single_term(response), predictors = terms)
}

# The operands of a chain of + and -. A loop, because the chain may be thousands deep.
formula_pieces <- function(expr) {
  pieces <- list()
  added <- logical()
  while (is.call(expr) && length(expr) == 3 && as.character(expr[[1]])[1] %in% c("+", "-")) {
    pieces[[length(pieces) + 1]] <- expr[[3]]
    added[length(pieces)] <- identical(expr[[1]], quote(`+`))
    expr <- expr[[2]]
  }
  list(pieces = c(list(expr), rev(pieces)), added = c(TRUE, rev(added)))
}

single_term <- function(expr) {
  if (is.name(expr)) {
    return(list(labels = as.character(expr)))
  }
  label <- deparse1(expr)
  list(labels = label, calls = stats::setNames(list(expr), label))
}

expand_piece <- function(piece, dot, call) {
  if (identical(piece, quote(.))) {
    return(list(labels = dot))
  }
  if (is.name(piece)) {
    return(single_term(piece))
  }
  if (is.numeric(piece) || rlang::is_call(piece, c("-", "offset"))) {
    abort_input(c(
      "The formula cannot use {.code {deparse1(piece)}}.",
      i = "The model always has an intercept, and no offset."
    ), "formula", call)
  }
  if (!rlang::is_call(piece, c("(", "*", ":", "^", "/", "%in%"))) {
    return(single_term(piece))
  }
  check_term_count(count_terms(piece, length(dot)), call, max_formula_terms)
  columns <- as.data.frame(stats::setNames(as.list(dot), dot), optional = TRUE)
  labels <- labels(stats::terms(stats::as.formula(call("~", piece)), data = columns))
  operands <- lapply(labels, function(label) lapply(product_operands(str2lang(label)), single_term))
  names <- lapply(operands, function(own) vapply(own, `[[`, "", "labels"))
  single <- lengths(names) == 1
  labels[single] <- unlist(names[single])
  calls <- lapply(unlist(operands, recursive = FALSE), `[[`, "calls")
  list(
    labels = labels, calls = unlist(calls, recursive = FALSE),
    products = stats::setNames(names, labels)[!single]
  )
}

product_operands <- function(expr) {
  if (rlang::is_call(expr, ":")) c(product_operands(expr[[2]]), expr[[3]]) else list(expr)
}

max_formula_terms <- 20000

# At most how many terms an expression stands for, if `.` stands for `dot`. terms() would never
# return from .^10 on 30 columns.
count_terms <- function(expr, dot) {
  if (!rlang::is_call(expr, c("(", "+", "-", "*", ":", "^", "/", "%in%"))) {
    return(if (identical(expr, quote(.))) dot else 1)
  }
  if (rlang::is_call(expr, c("+", "-"), n = 2)) {
    pieces <- formula_pieces(expr)
    return(sum(vapply(pieces$pieces[pieces$added], count_terms, 1, dot)))
  }
  sizes <- vapply(as.list(expr)[-1], count_terms, 1, dot)
  switch(as.character(expr[[1]]),
    "^" = sum(choose(sizes[1], seq_len(min(sizes[1], if (is.numeric(expr[[3]])) expr[[3]])))),
    "*" = sum(sizes) + prod(sizes),
    ":" = prod(sizes),
    sum(sizes)
  )
}

check_term_count <- function(count, call, most) {
  if (count > most) {
    abort_input("The model has {counted(count, 'term')}; the limit is {most}.", "size", call)
  }
}

# Reads `d$a` as the column `a`, the name that new data will use. Returns formula and data.
resolve_dollars <- function(formula, data, env) {
  resolve <- function(expr) {
    if (rlang::is_call(expr, "$")) {
      name <- as.character(expr[[3]])
      data[[name]] <<- eval(expr, env)
      return(as.name(name))
    }
    if (is.call(expr)) as.call(lapply(as.list(expr), resolve)) else expr
  }
  if ("$" %in% all.names(formula)) {
    data <- as.list(data)
    formula <- resolve(formula)
  }
  list(formula = formula, data = data)
}

operand_labels <- function(terms) {
  if (length(terms$products) == 0) {
    return(terms$labels)
  }
  union(setdiff(terms$labels, names(terms$products)), unlist(terms$products))
}

term_variables <- function(terms) {
  labels <- operand_labels(terms)
  if (length(terms$calls) == 0) {
    return(labels)
  }
  unique(c(setdiff(labels, names(terms$calls)), unlist(lapply(terms$calls, all.vars))))
}

# Whether the terms are more than columns that could be found under other names.
has_expressions <- function(terms) {
  length(terms$calls) + length(terms$products) + length(terms$levels) > 0
}

# The named list of operands. Variables that `data` lacks are looked up in `env`, if it is given.
evaluate_terms <- function(terms, data, env = NULL, arg = "data", call = rlang::caller_env()) {
  data <- as.list(data)
  variables <- term_variables(terms)
  absent <- variables[!variables %in% names(data)]
  if (!is.null(env)) {
    absent <- absent[!vapply(absent, is_variable, NA, env = env)]
  }
  if (length(absent) > 0) {
    abort_input("{.arg {arg}} lacks {listing('column', absent)}.", "columns", call)
  }
  check_unique_columns(names(data), variables, arg, call)
  labels <- operand_labels(terms)
  at <- match(labels, names(data))
  columns <- stats::setNames(data[at], labels)
  for (label in unique(c(names(terms$calls), labels[is.na(at)]))) {
    expr <- terms$calls[[label]] %||% as.name(label)
    columns[[label]] <- eval(expr, data, env %||% globalenv())
  }
  check_same_rows(column_shapes_cpp(columns)$rows, labels, call)
  columns
}

is_variable <- function(name, env) {
  exists(name, env) && !is.function(get(name, env))
}

check_unique_columns <- function(names, used, arg, call) {
  repeated <- if (anyDuplicated(names)) intersect(names[duplicated(names)], used)
  if (length(repeated) > 0) {
    abort_input("{.arg {arg}} has {listing('column', repeated)} more than once.", "columns", call)
  }
}
