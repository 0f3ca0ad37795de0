# The intercept and slopes of a graph that is linear, and the sheets that hold them.

# A matrix with the intercept in its first row, and a column for each output. Going back from the
# output, the slopes never pass through a difference of predictions, and keep all their digits.
linear_coefficients <- function(output) {
  nodes <- output$graph$nodes
  needed <- needed_nodes(list(output))
  curved <- Find(Negate(is_linear_node), nodes[needed])
  if (!is.null(curved)) {
    abort_input(c(
      "Cannot write an intercept and slopes: {curved$part} is not linear.",
      i = "A file that ends in {.file .onnx} can hold the whole model.",
      i = if (startsWith(curved$part, "prep_")) {
        "For a sheet, keep to linear steps such as {.fn prep_savgol}, or see {.fn coef} for the
         slopes of the preprocessed spectra."
      }
    ), "export", NULL)
  }
  slopes <- vector("list", length(nodes))
  slopes[[output$id]] <- diag(flow_width(output))
  for (id in rev(needed[-1])) {
    node <- nodes[[id]]
    for (k in which(vapply(node$inputs, is.list, NA))) {
      source <- node$inputs[[k]]$id
      slopes[[source]] <- (slopes[[source]] %||% 0) + slopes_of_input(node, k, slopes[[id]], nodes)
    }
    slopes[id] <- list(NULL)
  }
  rbind(output$value[nrow(output$value), ], slopes[[1]])
}

is_linear_node <- function(node) {
  switch(node$op,
    Mul = length(node_sources(node)) == 1,
    Div = !is.list(node$inputs[[2]]),
    node$op %in% c("Input", "Add", "Sub", "Gemm", "Gather", "Concat")
  )
}

# The slopes by the `k`th input of a node, from the `slopes` by the node itself.
slopes_of_input <- function(node, k, slopes, nodes) {
  widths <- vapply(nodes[node_sources(node)], `[[`, 1L, "width")
  width <- nodes[[node$inputs[[k]]$id]]$width
  constant <- Find(Negate(is.list), node$inputs)
  slopes <- switch(node$op,
    Add = slopes,
    Sub = if (k == 1) slopes else -slopes,
    Mul = slopes * constant,
    Div = slopes / constant,
    Gemm = constant %*% slopes,
    Gather = rowsum(rbind(slopes, matrix(0, width, ncol(slopes))), c(constant, seq_len(width))),
    Concat = slopes[rep(seq_along(widths), widths) == k, , drop = FALSE]
  )
  if (width == 1) t(colSums(slopes)) else slopes
}

coefficient_sheet <- function(traced, facts) {
  coefficients <- linear_coefficients(traced$outputs$prediction)
  colnames(coefficients) <- facts$responses
  new_table(c(list(term = c("(Intercept)", traced$input$names)), matrix_columns(coefficients)))
}

# Positions on an axis stay numbers, and other text that a spreadsheet would run or convert is
# guarded as on a run sheet.
write_coefficient_csv <- function(table, file) {
  guarded <- function(text) {
    plain <- text == "(Intercept)" | grepl("^-?[0-9]+([.][0-9]+)?$|^[0-9][0-9. ]*[A-Za-z]", text)
    ifelse(plain, text, guard_text(text))
  }
  cells <- c(list(guarded(table[[1]])), lapply(table[-1], sprintf, fmt = "%.17g"))
  names(cells) <- guarded(names(table))
  bom <- any(grepl("[^ -~]", c(names(cells), cells[[1]]), useBytes = TRUE))
  data.table::fwrite(cells, file, nThread = 1, bom = bom, compress = "none")
}

write_coefficient_workbook <- function(table, facts, file) {
  facts <- facts[!names(facts) %in% c("variables", "axis")]
  facts$use <- "Multiply each raw variable by its slope, and add the sum to the intercept."
  about <- list(item = rep(names(facts), lengths(facts)), value = as.character(unlist(facts)))
  book <- openxlsx::createWorkbook(creator = "")
  write_columns(book, openxlsx::addWorksheet(book, "Coefficients"), as.list(table))
  write_columns(book, openxlsx::addWorksheet(book, "About"), about)
  save_workbook(book, file, NULL)
}
