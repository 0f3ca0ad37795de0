# Text from Horiba's LabSpec: lines of "#key=value" in a Windows code page, and then one spectrum
# in two columns, or a series or a map with a spectrum in each row.

is_labspec <- function(source) {
  text_matches(source, "(?m)^#(Acq[.] time[^=\\n]*|AxisType\\[0\\])=")
}

read_labspec <- function(source, options) {
  sheet <- text_sheet(source, options, "windows-1252")
  in_rows <- usual_count(sheet) > 2
  blocks <- table_spectra(sheet, options, list(layout = if (in_rows) "rows" else "columns"))
  # One number before each spectrum is its time or depth, and no name.
  times <- blocks[[1]]$columns[["sample"]]
  if (in_rows && !is.null(times)) {
    blocks[[1]]$columns$sample <- NULL
    blocks[[1]]$columns$z <- cells_to_numbers(times, sheet)
  }
  with_block_columns(blocks, list(
    x_unit = title_value(sheet, "#AxisUnit[1]="), y_unit = title_value(sheet, "#AxisUnit[0]=")
  ))
}
