# The input of an exported model: its raw variables, and the columns that a formula makes of them.

# A list of:
#   variables  the width of each variable, by name; NULL if the input is the model's own matrix
#   names      of the columns of the input
#   levels     of the variables that are factors
#   probes     a few rows that the model can take
export_input <- function(model) {
  UseMethod("export_input")
}

#' @export
export_input.cuvette_model <- function(model) {
  blueprint <- model$blueprint
  terms <- blueprint$terms
  if (!is.null(terms[["molecules"]])) {
    abort_export("a model that reads SMILES", "Fit it to the matrix of {.fn group_predictors}.")
  }
  if (!has_expressions(terms)) {
    x <- model[["data"]]$x
    names <- blueprint$columns %||% paste0("V", seq_len(blueprint$width))
    whole <- if (!is.null(x)) setdiff(seq_len(nrow(x)), incomplete_rows(x))
    rows <- whole[even_positions(length(whole), 8)]
    probes <- if (length(rows) > 0) take_rows(x, rows) else made_up_rows(blueprint$width)
    return(list(names = repair_names(names), probes = `colnames<-`(probes, blueprint$columns)))
  }
  labels <- unique(unlist(lapply(terms$labels, function(label) terms$products[[label]] %||% label)))
  columns <- unlist(recursive = FALSE, lapply(labels, operand_columns, blueprint))
  input_of(columns[!duplicated(names(columns))], terms$levels)
}

# For each variable of an operand, the names of its columns. A factor is a variable as it stands.
operand_columns <- function(label, blueprint) {
  terms <- blueprint$terms
  expr <- if (is.null(terms$levels[[label]])) terms$calls[[label]]
  variables <- if (is.null(expr)) label else all.vars(expr)
  own <- if (is.null(terms$levels[[label]])) matrix_operand_names(label, blueprint)
  if (length(own) > 0 && length(variables) > 1) {
    abort_term(label)
  }
  lapply(stats::setNames(nm = variables), function(name) {
    if (length(own) == 0) name else if (length(terms$labels) == 1) own else paste0(name, ".", own)
  })
}

# Empty for an operand that is one column. Among others, a matrix has its label as a prefix.
matrix_operand_names <- function(label, blueprint) {
  if (identical(blueprint$terms$labels, label) && blueprint$width > 1) {
    return(blueprint$columns %||% seq_len(blueprint$width))
  }
  parts <- unique(unlist(strsplit(blueprint$columns, ":", fixed = TRUE)))
  if (!label %in% parts) substring(parts[startsWith(parts, paste0(label, "."))], nchar(label) + 2)
}

#' @export
export_input.cuvette_surface <- function(model) {
  factors <- surface_factors(model)
  levels <- lapply(factors[is_categorical(factors)], `[[`, "levels")
  input <- input_of(as.list(stats::setNames(nm = names(factors))), levels)
  runs <- model[["data"]]$x
  input$probes <- if (is.null(runs)) {
    as_recipes(`colnames<-`(input$probes, names(factors)), factors, NULL, FALSE)
  } else {
    runs[even_positions(nrow(runs), 8), names(factors), drop = FALSE]
  }
  input
}

input_of <- function(columns, levels) {
  variables <- lengths(columns)
  probes <- made_up_rows(sum(variables))
  for (name in names(levels)) {
    probes[, cumsum(variables)[[name]]] <- rep_len(seq_along(levels[[name]]), nrow(probes))
  }
  names <- as.character(unlist(columns))
  list(variables = variables, names = names, levels = levels, probes = probes)
}

# Positive and uneven, so that every step takes them.
made_up_rows <- function(width) {
  0.5 + outer(1:4, seq_len(width), function(i, j) 0.3 * sin(i + j * (0.2 + 1 / width)) / i)
}

# The variables of the input, each as `pick()` gives it from its columns.
input_variables <- function(input, pick) {
  widths <- input$variables
  lapply(split(seq_len(sum(widths)), in_given_order(rep(names(widths), widths))), pick)
}

# The data object that predict() would make of the probes.
probe_data <- function(model, input) {
  if (is.null(input$variables)) {
    return(new_rows(model, input$probes, NULL))
  }
  columns <- input_variables(input, function(at) input$probes[, at])
  columns[names(input$levels)] <- Map(`[`, input$levels, columns[names(input$levels)])
  model$blueprint$terms$calls[names(input$levels)] <- NULL
  model$blueprint$columns <- NULL
  suppressWarnings(new_rows(model, columns, NULL))
}

# The model's matrix, from the flow `x` of the input.
columns_flow <- function(model, x, input) {
  UseMethod("columns_flow")
}

#' @export
columns_flow.cuvette_model <- function(model, x, input) {
  terms <- model$blueprint$terms
  if (is.null(input$variables)) {
    return(x)
  }
  variables <- input_variables(input, function(at) flow_columns(x, at))
  # The columns are those of term_values().
  coded <- function(label, all_levels = FALSE) {
    count <- length(terms$levels[[label]])
    if (count == 0) {
      return(term_flow(terms$calls[[label]] %||% as.name(label), label, variables))
    }
    level_flow(checked_levels(variables[[label]], count), seq(2 - all_levels, count))
  }
  flow_bind(lapply(terms$labels, function(label) {
    x$graph$part <- paste("the term", label)
    parts <- terms$products[[label]] %||% label
    rest <- vapply(parts, function(part) paste(setdiff(parts, part), collapse = ":"), "")
    Reduce(crossed_flows, Map(coded, parts, rest != "" & !rest %in% terms$labels))
  }))
}

#' @export
columns_flow.cuvette_surface <- function(model, x, input) {
  columns <- input_variables(input, function(at) flow_columns(x, at))
  for (name in names(input$levels)) {
    x$graph$part <- paste("the factor", name)
    columns[[name]] <- checked_levels(columns[[name]], length(input$levels[[name]]))
  }
  mixture <- mixture_of(model$settings$factors)
  if (!is.null(mixture) && !x$graph$sheet) {
    share <- Reduce(`+`, columns[mixture$components]) / mixture$total
    share <- flow_where(recipe_rounding < abs(share - 1), NaN, share)
    columns[mixture$components] <- lapply(columns[mixture$components], `/`, share)
  }
  flow_bind(columns)
}

term_flow <- function(expr, label, variables) {
  known <- c("+", "-", "*", "/", "^", "(", "I", "exp", "log", "log10", "log2", "sqrt", "abs")
  if (!all(setdiff(all.names(expr), names(variables)) %in% known)) {
    abort_term(label)
  }
  eval(expr, c(variables, list(I = identity)), baseenv())
}

abort_term <- function(label) {
  abort_export(paste("the term", label), "Add its values to the data as a column, and fit again.")
}

crossed_flows <- function(a, b) {
  sizes <- c(flow_width(a), flow_width(b))
  flow_columns(a, rep(seq_len(sizes[1]), sizes[2])) *
    flow_columns(b, rep(seq_len(sizes[2]), each = sizes[1]))
}

# A column of 0 and 1 for each of the `levels`.
level_flow <- function(numbers, levels) {
  flow_where(abs(numbers - levels) < 1e-6, 1, numbers * 0)
}

# A number that is no level must not pass for the first.
checked_levels <- function(numbers, count) {
  flow_only_if(flow_any(0 < level_flow(numbers, seq_len(count))), numbers)
}
