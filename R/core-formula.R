# Formulas, without terms() or model.frame(): both take minutes on 10,000 columns, and what they
# return holds an environment.
#
# A set of terms is list(labels, calls). A label is the name of a column, or the name of an
# entry in `calls`, which holds the expressions to evaluate.

formula_parts <- function(formula, data, skip = NULL, call = rlang::caller_env()) {
  response <- if (length(formula) == 3) formula[[2]]
  dot <- setdiff(names(data), c(all.vars(response), skip))
  if (is.character(.subset2(data, "sample")) || is.factor(.subset2(data, "sample"))) {
    dot <- setdiff(dot, "sample")
  }
  pieces <- formula_pieces(formula[[length(formula)]])
  sets <- lapply(pieces$pieces, expand_piece, dot = dot, call = call)
  labels <- lapply(sets, `[[`, "labels")
  calls <- unlist(lapply(sets, `[[`, "calls"), recursive = FALSE)
  added <- unlist(labels[pieces$added])
  removed <- unlist(labels[!pieces$added])
  unknown <- setdiff(removed, c(added, names(data), names(calls)))
  if (length(unknown) > 0) {
    abort_input("{.arg data} lacks {listing('column', unknown)}.", "columns", call)
  }
  labels <- setdiff(added, removed)
  if (!is.null(response) && single_term(response)$labels %in% labels) {
    abort_input("The response {.var {deparse1(response)}} is also a predictor.", "formula", call)
  }
  list(
    response = if (!is.null(response)) single_term(response),
    predictors = list(labels = labels, calls = calls[intersect(names(calls), labels)])
  )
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
  columns <- as.data.frame(stats::setNames(as.list(dot), dot), optional = TRUE)
  labels <- labels(stats::terms(stats::as.formula(call("~", piece)), data = columns))
  exprs <- lapply(labels, str2lang)
  plain <- vapply(exprs, is.name, NA)
  labels[plain] <- vapply(exprs[plain], as.character, "")
  list(labels = labels, calls = stats::setNames(lapply(exprs, as_product), labels)[!plain])
}

as_product <- function(expr) {
  if (rlang::is_call(expr, ":")) call("*", as_product(expr[[2]]), as_product(expr[[3]])) else expr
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

term_variables <- function(terms) {
  if (length(terms$calls) == 0) {
    return(terms$labels)
  }
  unique(c(setdiff(terms$labels, names(terms$calls)), unlist(lapply(terms$calls, all.vars))))
}

# The named list of columns. Variables that `data` lacks are looked up in `env`, if it is given.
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
  at <- match(terms$labels, names(data))
  columns <- stats::setNames(data[at], terms$labels)
  for (label in union(names(terms$calls), terms$labels[is.na(at)])) {
    expr <- terms$calls[[label]] %||% as.name(label)
    columns[[label]] <- eval(expr, data, env %||% globalenv())
  }
  check_same_rows(stats::setNames(column_shapes_cpp(columns)$rows, terms$labels), call)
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
