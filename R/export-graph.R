# A model as a graph of a few operations on matrices, from which every format is written.
#
# A *flow* is a matrix in the graph, with a row for each sample. Arithmetic on it adds a node, so a
# step or an engine describes itself in ordinary R. A plain vector beside a flow has a value for
# each column, or one for all; a flow of one column likewise serves every column of another.
#
# A flow also holds its `value` for a few probe rows, by which the graph is checked against the
# model before anything is written.

# The input of a new graph. The graph's `part` names what is being described, for errors, and `gaps`
# says whether missing cells may still be filled in.
input_flow <- function(probes, sheet) {
  graph <- rlang::env(nodes = list(), part = "the input", sheet = sheet, gaps = !sheet)
  new_flow(graph, "Input", list(), probes)
}

new_flow <- function(graph, op, inputs, value) {
  id <- length(graph$nodes) + 1L
  inputs <- lapply(inputs, function(input) if (is_flow(input)) list(id = input$id) else input)
  graph$nodes[[id]] <- list(op = op, inputs = inputs, width = ncol(value), part = graph$part)
  `class<-`(list(graph = graph, id = id, value = unname(value)), "cuvette_flow")
}

is_flow <- function(x) {
  inherits(x, "cuvette_flow")
}

flow_width <- function(x) {
  ncol(x$value)
}

# The operations on cells, under their names in ONNX.
cell_operations <- list(
  Add = `+`, Sub = `-`, Mul = `*`, Div = `/`, Pow = `^`, Less = `<`, Max = pmax, Exp = exp,
  Log = log, Sqrt = sqrt, Abs = abs, Tanh = tanh, Where = ifelse
)

flow_cells <- function(op, ...) {
  inputs <- lapply(list(...), function(input) if (is_flow(input)) input else as.double(input))
  first <- Find(is_flow, inputs)
  rows <- nrow(first$value)
  values <- lapply(inputs, function(x) if (is_flow(x)) c(x$value) else rep(x, each = rows))
  size <- max(lengths(values))
  stopifnot(lengths(values) %in% c(rows, size))
  value <- suppressWarnings(do.call(cell_operations[[op]], lapply(values, rep_len, size)))
  new_flow(first$graph, op, inputs, matrix(value, rows))
}

#' @export
Ops.cuvette_flow <- function(e1, e2) {
  name <- get(".Generic")
  if (missing(e2)) {
    return(e1 * c("+" = 1, "-" = -1)[[name]])
  }
  if (name == "^" && identical(e2, 2)) {
    return(e1 * e1)
  }
  op <- c("+" = "Add", "-" = "Sub", "*" = "Mul", "/" = "Div", "^" = "Pow", "<" = "Less")[[name]]
  flow_cells(op, e1, e2)
}

#' @export
Math.cuvette_flow <- function(x, base = NULL, ...) {
  name <- get(".Generic")
  base <- switch(name, log10 = 10, log2 = 2, base)
  if (!is.null(base)) {
    return(flow_cells("Log", x) / log(base))
  }
  flow_cells(c(exp = "Exp", log = "Log", sqrt = "Sqrt", abs = "Abs", tanh = "Tanh")[[name]], x)
}

flow_max <- function(x, y) {
  flow_cells("Max", x, y)
}

flow_where <- function(condition, yes, no) {
  flow_cells("Where", condition, yes, no)
}

# The matrix product.
flow_times <- function(x, weights) {
  weights <- matrix(as.double(weights), flow_width(x))
  new_flow(x$graph, "Gemm", list(x, weights), x$value %*% weights)
}

flow_columns <- function(x, columns) {
  columns <- as.integer(columns)
  if (identical(columns, seq_len(flow_width(x)))) {
    return(x)
  }
  new_flow(x$graph, "Gather", list(x, columns), x$value[, columns, drop = FALSE])
}

# cbind() of a list of flows.
flow_bind <- function(flows) {
  if (length(flows) == 1) {
    return(flows[[1]])
  }
  flows <- unname(flows)
  new_flow(flows[[1]]$graph, "Concat", flows, do.call(cbind, lapply(flows, `[[`, "value")))
}

flow_row_max <- function(x) {
  new_flow(x$graph, "ReduceMax", list(x), cbind(apply(x$value, 1, max)))
}

# The `count` largest values of each row, in falling order.
flow_largest <- function(x, count) {
  sorted <- apply(x$value, 1, function(row) sort(row, TRUE, na.last = FALSE)[seq_len(count)])
  new_flow(x$graph, "TopK", list(x, as.integer(count)), t(matrix(sorted, count)))
}

# The nodes that each node reads.
node_sources <- function(node) {
  unlist(lapply(Filter(is.list, node$inputs), `[[`, "id"))
}

# The numbers of the nodes that the `flows` depend on, in order.
needed_nodes <- function(flows) {
  nodes <- flows[[1]]$graph$nodes
  needed <- seq_along(nodes) %in% vapply(flows, `[[`, 1L, "id")
  for (id in rev(seq_along(nodes))) {
    if (needed[id]) needed[node_sources(nodes[[id]])] <- TRUE
  }
  which(needed)
}
