#' Combine tables of spectra
#'
#' A table from [read_spectra()] keeps its axis and units when you pick rows, add columns, join it
#' to reference values or bind it to other spectra, with base R or with dplyr.
#'
#' [rbind()] and `dplyr::bind_rows()` match the columns of `spectra` by their position on the axis,
#' so a rising axis can be bound to a falling one. Positions may differ by 2% of a step, and the
#' result has the axis of the first table. Another axis or another `x_unit` is an error: bring the
#' spectra to one axis with `read_spectra(axis =)` or [prep_resample()]. A missing unit agrees
#' with any other. Replacing rows, as in `a[1, ] <- b[1, ]`, follows the same rules.
#'
#' @section Put the spectra first:
#' R takes the class of a result from the first table. `merge(spectra, reference)` is a table of
#' spectra. `merge(reference, spectra)` has the same axis and units, but is a plain data frame;
#' likewise, `dplyr::group_by()` gives a tibble. Such tables are bound column by column, whatever
#' their axes, unless a table of spectra is the first given to `rbind()`, or is among those given
#' to `dplyr::bind_rows()`.
#'
#' @param ... Tables to bind, or further arguments of the method for data frames.
#' @param x A table from [read_spectra()].
#' @param y Data frame, such as one of reference values.
#' @returns A table of spectra, as from [read_spectra()].
#' @examples
#' folder <- system.file("extdata", "spectra", package = "cuvette")
#' rising <- read_spectra(folder, axis = seq(900, 1000, by = 10))
#' falling <- read_spectra(folder, axis = seq(1000, 900, by = -10))
#' rbind(rising[1, ], falling[1, ])$spectra[, 1:4]
#'
#' reference <- read.csv(system.file("extdata", "spectra-reference.csv", package = "cuvette"))
#' merge(rising, reference, by = "sample")
#' @name combine_spectra
#' @export
rbind.cuvette_spectra <- function(...) {
  call <- quote(rbind())
  parts <- list(...)
  check_one_x_unit(unlist(lapply(Filter(is_spectra_table, parts), x_units_of)), call)
  parts <- lapply(parts, align_spectra, to = Find(is_spectra_table, parts), call = call)
  keep_spectra_class(do.call(rbind.data.frame, parts))
}

#' @rdname combine_spectra
#' @export
cbind.cuvette_spectra <- function(...) {
  keep_spectra_class(cbind.data.frame(...))
}

#' @rdname combine_spectra
#' @export
merge.cuvette_spectra <- function(x, y, ...) {
  keep_spectra_class(NextMethod())
}

#' @export
transform.cuvette_spectra <- function(`_data`, ...) { # nolint: object_name_linter.
  keep_spectra_class(NextMethod())
}

#' @export
`[<-.cuvette_spectra` <- function(x, i, j, value) {
  # Replacing whole columns replaces the axis too.
  if (nargs() == 4 && !missing(i) && is_spectra_table(value)) {
    call <- quote(`[<-`())
    check_one_x_unit(c(x_units_of(x), x_units_of(value)), call)
    value <- align_spectra(value, x, call)
  }
  NextMethod()
}

keep_spectra_class <- function(table) {
  if (is_spectra_table(table)) {
    class(table) <- union("cuvette_spectra", class(table))
  }
  table
}

# `table` with its spectra on the axis of the table `to`, if both have spectra.
align_spectra <- function(table, to, call) {
  if (!is_spectra_table(table) || !is_spectra_table(to)) {
    return(table)
  }
  wanted <- colnames(to$spectra)
  given <- colnames(table$spectra)
  same_width <- ncol(table$spectra) == ncol(to$spectra)
  if (same_width && identical(given, wanted)) {
    return(table)
  }
  columns <- match_axis(wanted, given) %||% match(wanted, given)
  if (!same_width || is.null(wanted) || anyNA(columns)) {
    abort_other_axis(to$spectra, table$spectra, wanted[is.na(columns)], call)
  }
  spectra <- table$spectra[, columns, drop = FALSE]
  colnames(spectra) <- wanted
  table$spectra <- spectra
  table
}

abort_other_axis <- function(first, other, lacking, call) {
  abort_input(c(
    "The spectra are on different axes.",
    x = "The first table has {describe_spectra_columns(first)}.",
    x = "Another has {describe_spectra_columns(other)}.",
    x = if (length(lacking) > 0) "It lacks the {listing('position', lacking, 3)}.",
    i = "Bring them to one axis with {.code read_spectra(axis =)} or {.fn prep_resample}."
  ), "axis", call)
}

describe_spectra_columns <- function(spectra) {
  if (is.null(parse_axis(colnames(spectra)))) {
    return(paste(counted(ncol(spectra), "column"), "without an axis"))
  }
  describe_axis(colnames(spectra))
}

x_units_of <- function(table) {
  unique(as.character(table[["x_unit"]]))
}

check_one_x_unit <- function(units, call) {
  units <- units[!is.na(units) & !duplicated(tolower(units))]
  if (length(units) > 1) {
    abort_input(c(
      "The axes of the spectra have different units: {.val {units}}.",
      i = "Convert the positions to one unit, and set the column `x_unit` to it.",
      i = "Then bring them to one axis with {.code read_spectra(axis =)} or {.fn prep_resample}."
    ), "axis", call)
  }
}

# dplyr binds through vctrs, which finds a common empty table and then casts each table to it.
common_spectra_table <- function(x, y, ...) {
  # vctrs leaves the column names out of the type of a matrix, also between two plain tables.
  first <- Find(function(table) !is.null(colnames(table[["spectra"]])), list(x, y))
  if (!is_spectra_table(first)) {
    return(keep_spectra_class(vctrs::df_ptype2(x, y, ...)))
  }
  empty <- unclass(first$spectra)[0, , drop = FALSE]
  on_axis <- function(table) {
    table <- as.data.frame(table)[0, , drop = FALSE]
    if (is_spectra_table(table)) table$spectra <- empty
    table
  }
  keep_spectra_class(on_axis(vctrs::df_ptype2(on_axis(x), on_axis(y), ...)))
}

cast_to_spectra <- function(x, to, ...) {
  keep_spectra_class(cast_to_data_frame(x, to, ...))
}

cast_to_data_frame <- function(x, to, ...) {
  vctrs::df_cast(align_spectra(x, to, call = NULL), to, ...)
}

cast_to_tibble <- function(x, to, ...) {
  vctrs::tib_cast(align_spectra(x, to, call = NULL), to, ...)
}

# An empty table has no units, so they can be compared only once the rows have been put into it.
#' @exportS3Method vctrs::vec_restore
vec_restore.cuvette_spectra <- function(x, to, ...) {
  if (nrow(to) == 0) {
    check_one_x_unit(x_units_of(x), call = NULL)
  }
  NextMethod()
}

# nolint start: object_name_linter.
#' @exportS3Method vctrs::vec_ptype2
vec_ptype2.cuvette_spectra.cuvette_spectra <- common_spectra_table

#' @exportS3Method vctrs::vec_ptype2
vec_ptype2.cuvette_spectra.data.frame <- common_spectra_table

#' @exportS3Method vctrs::vec_ptype2
vec_ptype2.data.frame.cuvette_spectra <- common_spectra_table

#' @exportS3Method vctrs::vec_ptype2
vec_ptype2.cuvette_spectra.tbl_df <- common_spectra_table

#' @exportS3Method vctrs::vec_ptype2
vec_ptype2.tbl_df.cuvette_spectra <- common_spectra_table

#' @exportS3Method vctrs::vec_ptype2
vec_ptype2.cuvette_spectra.grouped_df <- common_spectra_table

#' @exportS3Method vctrs::vec_ptype2
vec_ptype2.grouped_df.cuvette_spectra <- common_spectra_table

#' @exportS3Method vctrs::vec_ptype2
vec_ptype2.cuvette_spectra.rowwise_df <- common_spectra_table

#' @exportS3Method vctrs::vec_ptype2
vec_ptype2.rowwise_df.cuvette_spectra <- common_spectra_table

#' @exportS3Method vctrs::vec_cast
vec_cast.cuvette_spectra.cuvette_spectra <- cast_to_spectra

#' @exportS3Method vctrs::vec_cast
vec_cast.cuvette_spectra.data.frame <- cast_to_spectra

#' @exportS3Method vctrs::vec_cast
vec_cast.cuvette_spectra.tbl_df <- cast_to_spectra

#' @exportS3Method vctrs::vec_cast
vec_cast.cuvette_spectra.grouped_df <- cast_to_spectra

#' @exportS3Method vctrs::vec_cast
vec_cast.cuvette_spectra.rowwise_df <- cast_to_spectra

#' @exportS3Method vctrs::vec_cast
vec_cast.data.frame.cuvette_spectra <- cast_to_data_frame

#' @exportS3Method vctrs::vec_cast
vec_cast.tbl_df.cuvette_spectra <- cast_to_tibble
# nolint end
