# Making sure that the terms of a formula mean the same on new rows.

# Makes the calls stand alone, by writing in the constants that they take from `env`.
freeze_terms <- function(terms, columns, data, env, call) {
  rows <- NROW(columns[[1]])
  for (label in names(terms$calls)) {
    expr <- terms$calls[[label]]
    outside <- mget(setdiff(all.vars(expr), names(data)), env, inherits = TRUE)
    constant <- vapply(outside, NROW, 1L) != rows
    expr <- do.call(substitute, list(expr, outside[constant]))
    variables <- c(as.list(data)[intersect(names(data), all.vars(expr))], outside[!constant])
    check_functions(expr, label, env, call)
    check_by_row(expr, label, columns[[label]], variables, call)
    terms$calls[[label]] <- expr
  }
  terms
}

# A model keeps no environment, so prediction finds functions from the workspace only.
check_functions <- function(expr, label, env, call) {
  for (name in setdiff(all.names(expr), all.vars(expr))) {
    if (!identical(get0(name, env, "function"), get0(name, globalenv(), "function"))) {
      abort_input(c(
        "{.code {label}} uses {.fn {name}}, which prediction would not find in the workspace.",
        i = "Add the result to the data as a column."
      ), "formula", call)
    }
  }
}

# A term such as scale(a) would change with the rows that are predicted together, and would let
# the test rows of a validation shape the training rows.
check_by_row <- function(expr, label, column, variables, call) {
  if (is.data.frame(column)) {
    abort_input("{.code {label}} is a table: put it inside {.fn as.matrix}.", "formula", call)
  }
  rows <- NROW(column)
  for (part in if (rows > 1) list(1, rows, seq_len(rows %/% 2))) {
    alone <- tryCatch(
      suppressWarnings(eval(expr, lapply(variables, take_rows, part), globalenv())),
      error = function(e) NULL
    )
    if (!isTRUE(all.equal(as.vector(alone), as.vector(take_rows(column, part))))) {
      abort_input(c(
        "{.code {label}} depends on other rows than its own, which would leak into validation.",
        i = "Use {.code scale = TRUE} or {.arg prep} to scale, and {.code I(a^2)} for powers."
      ), "formula", call)
    }
  }
}
