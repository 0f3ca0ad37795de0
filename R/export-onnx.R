# A graph as an ONNX file, which is a protocol buffer. The numbers of the fields are those of
# onnx.proto. Version 7 of the format and operator set 13 are old enough for an instrument's
# software, and every operation used takes doubles.

onnx_model <- function(outputs, metadata, description) {
  properties <- Map(function(key, value) {
    proto_bytes(14, proto_text(1, key), proto_text(2, value))
  }, names(metadata), metadata)
  c(
    proto_integer(1, 7), proto_text(2, "cuvette"),
    proto_text(3, format(utils::packageVersion("cuvette"))), proto_text(6, description),
    proto_bytes(7, onnx_graph(outputs)), proto_bytes(8, proto_text(1, ""), proto_integer(2, 13)),
    unlist(properties, use.names = FALSE)
  )
}

onnx_graph <- function(outputs) {
  nodes <- outputs[[1]]$graph$nodes
  ids <- vapply(outputs, `[[`, 1L, "id")
  names <- replace(paste0("v", seq_along(nodes)), c(1, ids), c("x", names(outputs)))
  needed <- needed_nodes(outputs)[-1]
  check_onnx_size(nodes[needed])
  unlist(c(
    lapply(needed, function(id) onnx_node(nodes[[id]], names[id], names)),
    list(proto_text(2, "cuvette"), onnx_port(11, "x", nodes[[1]]$width)),
    lapply(ids, function(id) onnx_port(12, names[id], nodes[[id]]$width))
  ), use.names = FALSE)
}

check_onnx_size <- function(nodes) {
  bytes <- 8 * sum(vapply(nodes, function(node) sum(as.double(lengths(node$inputs))), 1))
  if (bytes > 2e9) {
    abort_export(
      paste0("a model of ", format_bytes(bytes), ", since an ONNX file holds at most 2 GB"),
      "Reduce the variables first, as {.fn prep_pca} does."
    )
  }
  check_memory(5 * bytes, "This export", call = NULL)
}

# The node, and a tensor for each of its constants. Products are Gemm, since ONNX Runtime would fuse
# a MatMul with a factor beside it, and round that factor to single precision.
onnx_node <- function(node, name, names) {
  constant <- !vapply(node$inputs, is.list, NA)
  inputs <- paste0(name, "_", seq_along(constant))
  inputs[!constant] <- names[node_sources(node)]
  if (node$op == "Gather") {
    node$inputs[[2]] <- node$inputs[[2]] - 1L
  }
  # An attribute is a name, a whole number (type 2) or a list of them (type 7).
  attribute <- switch(node$op,
    Gather = ,
    Concat = c(proto_text(1, "axis"), proto_integer(3, 1), proto_integer(20, 2)),
    ReduceMax = c(proto_text(1, "axes"), proto_integer(8, 1), proto_integer(20, 7))
  )
  results <- c(name, if (node$op == "TopK") paste0(name, "_at"))
  list(
    proto_bytes(
      1, lapply(inputs, proto_text, field = 1), lapply(results, proto_text, field = 2),
      proto_text(3, name), proto_text(4, node$op),
      if (!is.null(attribute)) proto_bytes(5, attribute)
    ),
    Map(onnx_tensor, node$inputs[constant], inputs[constant])
  )
}

onnx_types <- c(integer = 7, double = 11)

# Stored by rows. Integers are never negative, so the upper half of their 64 bits is zero.
onnx_tensor <- function(values, name) {
  cells <- if (is.integer(values)) rbind(values, 0L) else t(values)
  proto_bytes(
    5, lapply(dim(values) %||% length(values), proto_integer, field = 1),
    proto_integer(2, onnx_types[[typeof(values)]]), proto_text(8, name),
    proto_bytes(9, writeBin(as.vector(cells), raw(), endian = "little"))
  )
}

# An input or output of doubles, with any number of rows.
onnx_port <- function(field, name, width) {
  shape <- c(proto_bytes(1, proto_text(2, "samples")), proto_bytes(1, proto_integer(1, width)))
  tensor <- c(proto_integer(1, onnx_types[["double"]]), proto_bytes(2, shape))
  proto_bytes(field, proto_text(1, name), proto_bytes(2, proto_bytes(1, tensor)))
}

# Seven bits a byte, the lowest first; the eighth says that more follow.
proto_varint <- function(n) {
  if (n < 128) as.raw(n) else c(as.raw(128 + n %% 128), proto_varint(n %/% 128))
}

proto_integer <- function(field, n) {
  c(proto_varint(8 * field), proto_varint(n))
}

proto_bytes <- function(field, ...) {
  bytes <- unlist(list(...), use.names = FALSE)
  c(proto_varint(8 * field + 2), proto_varint(length(bytes)), bytes)
}

# Bytes that are no valid text would make the file unreadable.
proto_text <- function(field, text) {
  proto_bytes(field, charToRaw(iconv(enc2utf8(text), "UTF-8", "UTF-8", sub = "byte")))
}
