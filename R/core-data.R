# The data object, which the door makes once and everything else is handed:
#   x         a double matrix, one row a sample
#   axis      the position of each column, NA for one beside the axis; or NULL
#   units     list(x, y, numbered), as far as they are known
#   y         a double matrix with a name for each response, a factor, or NULL
#   samples   the names of the rows, or NULL
#   groups    the replicates, with their `grouping` (see with_groups())
#   table     the user's other columns, for arguments that name one
#   extra     what only a fit to all the rows may use
# A kind may add fields with a value or a row for each sample.

whole_data_fields <- c("axis", "units", "grouping", "distances")

# What a fit to some of the rows needs.
data_rows <- function(data, rows) {
  data[c("table", "samples", "extra")] <- NULL
  by_row <- !names(data) %in% whole_data_fields
  data[by_row] <- lapply(data[by_row], take_rows, rows)
  data
}

# For an argument that is a vector, or a column by name, quoted or not: its `values`, and the
# `column` that they seem to come from. The columns are those of `table`, and of the matrix `x`.
evaluate_column <- function(quosure, table, arg, call, x = NULL) {
  expr <- if (!is.null(quosure)) rlang::quo_get_expr(quosure)
  if (is.null(expr)) {
    return(NULL)
  }
  columns_of <- function(names) {
    columns <- lapply(stats::setNames(nm = names), function(name) {
      .subset2(table, name) %||% if (name %in% colnames(x)) unname(x[, name])
    })
    drop_null(columns)
  }
  values <- value_or_name(quosure, columns_of(all.vars(expr)))
  if (is.character(values) && length(values) == 1) {
    column <- columns_of(values)
    if (length(column) == 0) {
      abort_input("{.arg {arg}} names {.val {values}}, which is not a column.", "columns", call)
    }
    return(list(values = column[[1]], column = values))
  }
  name <- last_name(expr)
  own <- !is.null(name) && identical(columns_of(name)[[name]], values)
  list(values = values, column = if (own) name)
}

# A bare name that is found nowhere is returned as text, for an error that speaks of columns.
value_or_name <- function(quosure, mask) {
  expr <- rlang::quo_get_expr(quosure)
  unknown <- is.name(expr) && length(mask) == 0 &&
    !is_variable(as.character(expr), rlang::quo_get_env(quosure))
  if (unknown) as.character(expr) else rlang::eval_tidy(quosure, mask)
}

# The "b" of b, a$b and a[["b"]].
last_name <- function(expr) {
  if (rlang::is_call(expr, c("$", "[["), n = 2)) {
    expr <- expr[[3]]
  }
  if (is.name(expr) || is.character(expr)) as.character(expr)
}

# The units that the columns x_unit and y_unit of a table give. Absorbance beside transmittance is
# a fault; two spellings of an instrument's counts are not.
table_units <- function(table, units, arg, call) {
  for (side in c("x", "y")[c("x_unit", "y_unit") %in% names(table)]) {
    found <- setdiff(as.character(table[[paste0(side, "_unit")]]), c(NA, ""))
    if (length(intersect(tolower(found), definite_units)) > 1) {
      abort_input(c(
        "{.arg {arg}} has spectra in different units: {.val {found}}.",
        i = "Convert them to one, and correct the column {.var {side}_unit}."
      ), "units", call)
    }
    units[[side]] <- if (length(found) > 0) found else units[[side]]
  }
  units
}

definite_units <- c("1/cm", "nm", "um", "absorbance", "transmittance", "reflectance")
