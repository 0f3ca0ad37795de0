# The names of samples.

# The column that names the rows, or NULL. It is `sample` in any letter case, or the first column
# as write.csv() and read.csv() leave it: under the name X, with no value twice.
name_column <- function(table) {
  names <- names(table)
  short <- names[nchar(names, "bytes") == 6]
  found <- if (any(short == "sample")) "sample" else short[tolower(short) == "sample"][1]
  if (!is.na(found) && is.null(dim(table[[found]])) && is.atomic(table[[found]])) {
    return(found)
  }
  if (length(names) > 2 && names[1] %in% c("X", "...1") && are_row_labels(table[[1]])) names[1]
}

are_row_labels <- function(column) {
  if (!is.null(dim(column)) || anyNA(column) || anyDuplicated(column)) {
    return(FALSE)
  }
  is.character(column) || (is.integer(column) && all(unclass(column) > 0)) ||
    identical(column, as.double(seq_along(column)))
}

# From that column, or else row names other than 1, 2, ...; NULL if there are none.
sample_names <- function(x, column = if (is.data.frame(x)) name_column(x)) {
  if (!is.data.frame(x)) {
    return(if (is.matrix(x)) rownames(x))
  }
  if (!is.null(column)) {
    labels <- x[[column]]
    # as.character() would write sample 100000 as 1e+05.
    text <- if (is.double(labels) && !is.object(labels)) sprintf("%.15g", labels) else labels
    return(replace(as.character(text), is.na(labels), NA))
  }
  labels <- if (.row_names_info(x) > 0) attr(x, "row.names")
  if (!is.null(labels) && !identical(labels, seq_len(nrow(x)))) as.character(labels)
}

# The response in the order of the samples, where its own names say that it is in another.
in_sample_order <- function(y, samples, call) {
  names <- if (is.null(dim(y))) names(y) else sample_names(y, NULL)
  if (length(names) == 0 || length(names) != length(samples) || identical(names, samples)) {
    return(y)
  }
  moved <- which(names != samples & names %in% samples)
  if (length(moved) == 0) {
    return(y)
  }
  at <- match(samples, names)
  check_name_pairs(at, moved, samples, names, call)
  inform_fit("{.arg y} is in another order than {.arg x}, and was paired by name.", "names")
  if (is.data.frame(y)) y[at, , drop = FALSE] else take_rows(y, at)
}

# Numbers may name rows in one table and count them in another, so they pair nothing.
check_name_pairs <- function(at, moved, samples, names, call) {
  if (anyNA(at) || anyDuplicated(at) || !anyNA(suppressWarnings(as.numeric(names)))) {
    abort_input(c(
      "The names of {.arg x} and {.arg y} disagree: row {moved[1]} is {.val {samples[moved[1]]}} in
       one and {.val {names[moved[1]]}} in the other.",
      i = "Put them in one order, or pair them by position with {.code unname(y)}."
    ), "names", call)
  }
}

# Whether the `names` of a table's rows may only count them. Also true if there are none.
are_row_numbers <- function(table, names) {
  (!is.data.frame(table) || is.null(name_column(table))) && all(grepl("^[0-9.]+$", names))
}

training_labels <- function(data) {
  as.character(data$samples %||% data[["run"]] %||% seq_len(nrow(data$x)))
}

# A list with the rows of each of the `samples`.
rows_of_samples <- function(samples, labels, call, arg = "samples") {
  if (is.logical(samples) && length(samples) == length(labels) && !anyNA(samples)) {
    rows <- as.list(which(samples))
  } else if (!anyNA(samples) && (is.numeric(samples) || is.character(as.vector(samples)))) {
    samples <- as.vector(samples)
    keys <- sample_keys(labels, is.numeric(samples))
    rows <- lapply(samples, function(sample) which(keys == sample))
  } else {
    expected <- paste("names, row numbers, or TRUE or FALSE for each of", length(labels), "rows")
    abort_argument(samples, expected, arg, call)
  }
  if (length(rows) == 0) {
    abort_input("{.arg {arg}} names no sample.", "samples", call)
  }
  if (any(lengths(rows) == 0)) {
    abort_input("There is no {listing('sample', samples[lengths(rows) == 0])}.", "samples", call)
  }
  rows
}

# A number is a name where the names are numbers, as they are once rows have been dropped.
sample_keys <- function(labels, numeric) {
  if (!numeric) {
    return(labels)
  }
  numbers <- suppressWarnings(as.numeric(labels))
  if (anyNA(numbers)) seq_along(labels) else numbers
}
