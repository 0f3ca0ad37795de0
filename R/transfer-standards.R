# The standards of a transfer: read, put on the model's axis, and paired.

# Returns the data objects `old` and `new`, with a row for each standard and the columns of the
# model; their `names` and reference values `y`; and the `blueprint` and the `alignment`, a list of
# steps, by which the model takes the spectra of the new instrument.
read_standards <- function(model, old, new, y, call) {
  door <- instrument_door(model$blueprint, new, call)
  measured <- match_new_data(door$blueprint, new, call, "new")
  scans <- list(
    old = match_new_data(model$blueprint, old, call, "old"),
    new = apply_prep(door$alignment, measured)
  )
  for (side in names(scans)) {
    unusable <- unique(unlist(lapply(c(transfer_stages(model), length(model$prep)), function(at) {
      incomplete_rows(quietly(apply_prep(steps_before(model, at), scans[[side]]))$x)
    })))
    if (length(unusable) > 0) {
      abort_input(
        "{.arg {side}} has missing values or a flat spectrum in {listing('row', unusable)}.",
        "missing", call
      )
    }
  }
  keys <- pair_standards(old, new, lapply(scans, function(data) nrow(data$x)), call)
  names <- unique(keys$old)
  if (length(names) < 3) {
    abort_input(
      "A transfer needs at least 3 standards, and better 10; there {?is/are} {length(names)}.",
      "standards", call
    )
  }
  means <- function(x, key) {
    at <- match(key, names)
    with_dimnames(rowsum(x, at) / tabulate(at), NULL, colnames(x))
  }
  pair <- Map(data = scans, key = keys, function(data, key) {
    list(x = means(data$x, key), axis = data$axis, units = data$units)
  })
  apart <- standards_apart(model, pair)
  warn_mispaired(apart, names)
  if (!is.null(y)) {
    y <- reference_values(model, y, length(keys$old), call)
    check_cells(y, arg = "y", call = call)
    check_transform(model[["lambda"]], y, call)
    y <- means(y, keys$old)
  }
  c(pair, door, list(
    names = names, y = y, apart = apart, fingerprints = sample_fingerprints(measured)
  ))
}

# The model's own blueprint, unless `new` lies on another axis of the same kind.
instrument_door <- function(blueprint, new, call) {
  # Spectra in plain columns have other names on another axis.
  plain <- length(blueprint$terms$labels) > 1 && !has_expressions(blueprint$terms)
  terms <- if (!plain) blueprint$terms
  given <- colnames(new_columns(replace(blueprint, "terms", list(terms)), new, call, "new"))
  at <- if (!isTRUE(blueprint$resampled)) match_axis(blueprint$columns, given)
  needed <- blueprint$needed %||% TRUE
  if (!anyNA(at[needed])) {
    return(list(blueprint = blueprint, alignment = list()))
  }
  from <- parse_axis(given)$values
  to <- blueprint$axis
  # An axis that ends less than a step short is continued by its last value.
  reach <- range(from) + c(-1, 1) * max(abs(diff(sort(from))[c(1, length(from) - 1)]), 0)
  terms <- interpolation_terms(from, pmin(pmax(to, min(from)), max(from)))
  in_gap <- seq_along(to) %in% terms$to[is.na(terms$weight)]
  if (!covers_axis(reach, to[needed]) || any(in_gap[needed])) {
    abort_input(c(
      "The new instrument does not cover the axis of the model.",
      i = "The model needs {describe_axis(to[needed])}, and {.arg new} has {describe_axis(from)}.",
      i = "Fit the model to the range that they share, with {.fn prep_window} as its first step."
    ), "axis", call)
  }
  terms$names <- blueprint$columns
  blueprint[c("columns", "width", "axis")] <- list(given, length(given), from)
  blueprint[c("needed", if (plain) "terms")] <- NULL
  alignment <- transfer_step(list(points = length(to)), terms[names(terms) != "gap"], axis = to)
  list(blueprint = blueprint, alignment = list(alignment))
}

# list(old, new): for each row, the name of its standard.
pair_standards <- function(old, new, rows, call) {
  names <- lapply(list(old = old, new = new), sample_names)
  numbered <- are_row_numbers(old, names$old) || are_row_numbers(new, names$new)
  # Rows taken from two places of one table have numbers that say nothing of their pairs.
  if (numbered && !isTRUE(mean(names$old %in% names$new) > 0.5)) {
    if (rows$old != rows$new) {
      abort_input(c(
        "The standards do not pair up: {.arg old} has {rows$old} row{?s}, and {.arg new}
         {rows$new}.",
        i = "Give the same standards in the same order, or name them in a column {.var sample}."
      ), "standards", call)
    }
    return(lapply(rows, seq_len))
  }
  for (side in names(names)) {
    own <- names[[side]]
    blank <- which(is.na(own) | own == "")
    alone <- setdiff(own, names[[setdiff(names(names), side)]])
    if (length(blank) > 0) {
      abort_input("{.arg {side}} has no name in {listing('row', blank)}.", "standards", call)
    }
    if (length(alone) > 0) {
      abort_input(c(
        "The standards do not pair up: only {.arg {side}} has {listing('sample', alone)}.",
        i = "Each standard needs the same name on both instruments."
      ), "standards", call)
    }
  }
  names
}

# Apart from the mean and the size of their spread, the instruments should place the standards
# alike. These are the squared distances of the old ones (rows) from the new ones.
standards_apart <- function(model, pair) {
  shapes <- lapply(pair, function(data) {
    x <- apply_prep(steps_before(model, transfer_stages(model)[["preprocessed"]]), data)$x
    x <- shift_columns(x, -colMeans(x))
    x / max(sqrt(sum(x^2)), 1e-300)
  })
  squares <- lapply(shapes, function(x) rowSums(x^2))
  outer(squares$old, squares$new, "+") - 2 * multiply(shapes$old, shapes$new, "ab'")
}

# Standards are suspect that would lie far closer to their partners if they changed places.
warn_mispaired <- function(apart, names) {
  own <- diag(apart)
  nearest <- pmax(apply(apart, 1, min), apply(apart, 2, min))
  suspect <- which(own > 5 * nearest & own > 0.1 / length(own))
  if (length(suspect) > 1) {
    warn_fit(c(
      "The standards may not pair up: the spectra of {listing('standard', names[suspect])} are
       far more like those of others than like their partners.",
      i = "Check their order and their names."
    ), "standards")
  }
}

# Two standards that have changed places miss by their distance from each other, in opposite ways.
# That also comes by chance, so their spectra must be less far `apart` once they change back.
warn_swapped <- function(differences, apart) {
  for (own in if (!is.null(differences[["value"]])) split(differences, differences$response)) {
    pair <- c(which.max(own$after), which.min(own$after))
    errors <- own$after[pair]
    mended <- errors + own$value[pair] - own$value[rev(pair)]
    usual <- stats::median(abs(own$after)) + 1e-6 * diff(range(own$value))
    closer <- sum(apart[cbind(pair, rev(pair))]) < sum(diag(apart)[pair])
    if (isTRUE(all(closer, errors * c(1, -1) > 3 * usual, sum(mended^2) < 0.1 * sum(errors^2)))) {
      return(warn_fit(c(
        "The {listing('standard', own$sample[pair])} may have changed places: each is predicted
         as the other.",
        i = "Check their order and their names."
      ), "standards"))
    }
  }
}
