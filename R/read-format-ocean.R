# Text from Ocean's Jaz and SpectraSuite. The table lies between two marked lines, and Jaz names its
# columns by letters.

is_ocean <- function(source) {
  text_matches(source, ">>>>>Begin\\W+Processed")
}

read_ocean <- function(source, options) {
  text <- text_lines(all_bytes(source), options$encoding %||% "UTF-8")
  begin <- grep(">>>>>Begin\\W+Processed", text)[1]
  end <- grep(">>>>>End\\W+Processed", text)[1]
  if (!isTRUE(end > begin)) {
    abort_file(source$file, "its table has no end mark, so the file is cut short.", length(text))
  }
  # Blank lines are passed over, and keep the others at their numbers.
  text[c(seq_len(begin), end:length(text))] <- ""
  sheet <- delimited_sheet(text, source$file, options$sep, options$decimal)
  names <- c(W = "nm", D = "dark", R = "reference", S = "sample", P = "processed")
  labels <- unname(names[sheet$cells[1, ]])
  known <- list(layout = "columns", labels = if (!anyNA(labels)) labels)
  with_block_columns(table_spectra(sheet, options, known), list(x_unit = "nm"))
}
