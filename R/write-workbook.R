# Writing Excel workbooks, for run sheets and exported models.

# The header goes apart, since R can make no table with a name that its locale cannot spell.
write_columns <- function(book, sheet, columns) {
  openxlsx::writeData(book, sheet, t(as_utf8(names(columns))), colNames = FALSE)
  columns <- lapply(unname(columns), function(x) if (is.character(x)) as_utf8(x) else x)
  table <- new_table(stats::setNames(columns, seq_along(columns)))
  openxlsx::writeData(book, sheet, table, startRow = 2, colNames = FALSE)
}

save_workbook <- function(book, file, call) {
  if (!suppressWarnings(openxlsx::saveWorkbook(book, file, overwrite = TRUE, returnValue = TRUE))) {
    abort_input("Cannot write {.val {file}}. Is it open in another program?", "file", call)
  }
}
