# New data of any size, in blocks of rows, so that the copies which preprocessing makes stay small.

block_cells <- 2^21

# `compute` takes the preprocessed data of some rows, and returns a list of vectors and matrices
# with a value or a row for each. Returns that list for all rows, and the names of the `samples`.
# `whole` says that the input can be read where it lies; it is looked at only for large input.
for_new_rows <- function(model, newdata, compute, call, whole = FALSE) {
  rows <- NROW(newdata)
  size <- max(256, block_cells %/% max(1, model$blueprint$width))
  if (rows <= 2 * size || !can_take_rows(model, newdata) || whole) {
    data <- prepared_input(model, newdata, call)
    return(list(values = compute(data), samples = data$samples))
  }
  samples <- row_labels(model$blueprint, newdata)
  starts <- seq.int(1L, rows, by = as.integer(size))
  refused <- integer()
  blocks <- lapply(starts, function(start) {
    at <- start:min(rows, start + as.integer(size) - 1L)
    data <- new_block(model, newdata, at, call)
    gaps <- incomplete_rows(data$x)
    data <- suppressWarnings(apply_prep(model[["prep"]], data), classes = "cuvette_warning_rows")
    refused <<- c(refused, at[setdiff(incomplete_rows(data$x), gaps)])
    values <- compute(data)
    # R would let the used blocks pile up in proportion to the size of the input.
    rm(data)
    gc(FALSE, full = FALSE)
    values
  })
  if (length(refused) > 0) {
    warn_fit("The preprocessing cannot process {listing('row', refused)}.", "rows")
  }
  values <- lapply(rlang::set_names(names(blocks[[1]])), function(name) {
    parts <- lapply(blocks, `[[`, name)
    do.call(if (is.matrix(parts[[1]])) rbind else c, parts)
  })
  list(values = values, samples = samples)
}

# A surface reads its table in its own way, and has few columns.
can_take_rows <- function(model, newdata) {
  (is.matrix(newdata) || is.data.frame(newdata)) && !has_trait(model, "exact")
}

new_block <- function(model, newdata, rows, call) {
  block <- if (is.matrix(newdata)) {
    take_rows(newdata, rows)
  } else {
    new_table(lapply(newdata, take_rows, rows))
  }
  withCallingHandlers(new_rows(model, block, call), cuvette_error_infinite = function(e) {
    cli::cli_abort(
      "{.arg newdata} has a fault in the rows from {rows[1]}, which is row 1 below.",
      class = class(e)[1:2], parent = e, call = call
    )
  })
}

# A regression without steps is one product, which copies nothing of a complete matrix.
is_one_product <- function(model, newdata) {
  plain <- has_trait(model, "linear") && has_numbers(model) && length(model[["prep"]]) == 0
  names <- colnames(newdata) %||% model$blueprint$columns
  ready <- is.double(newdata) && identical(names, model$blueprint$columns)
  plain && ready && all_finite_cpp(newdata)
}
