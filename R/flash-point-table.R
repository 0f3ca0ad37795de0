# The result of predict_flash_point() is a data frame, which users cut, edit and stack. It keeps its
# class only while its methods can tell the truth about it, and is otherwise an ordinary one.

restore_flash_points <- function(table, level = attr(table, "level")) {
  if (!is.data.frame(table)) {
    return(table)
  }
  needed <- c("smiles", "flash_point", "lower", "upper", "in_domain", "unit")
  units <- unique(table[["unit"]])
  one_unit <- length(units) <= 1 && all(units %in% names(temperature_units))
  if (length(level) == 1 && all(needed %in% names(table)) && one_unit) {
    return(structure(table, level = level))
  }
  structure(as.data.frame(table), level = NULL)
}

#' @export
`[.cuvette_flash_points` <- function(x, ...) restore_flash_points(NextMethod(), attr(x, "level"))

#' @export
`[<-.cuvette_flash_points` <- function(x, ..., value) restore_flash_points(NextMethod())

#' @export
`[[<-.cuvette_flash_points` <- function(x, ..., value) restore_flash_points(NextMethod())

#' @export
`$<-.cuvette_flash_points` <- function(x, name, value) { # nolint: object_name_linter.
  restore_flash_points(NextMethod())
}

#' @export
`names<-.cuvette_flash_points` <- function(x, value) restore_flash_points(NextMethod())

# Tables of different levels or units have no one headline.
#' @export
rbind.cuvette_flash_points <- function(...) {
  restore_flash_points(rbind.data.frame(...), unique(unlist(lapply(list(...), attr, "level"))))
}
