# Spectral Evolution .sed: titles, and then a table of channels whose length they state.

is_spectral_evolution <- function(source) {
  text_matches(source, "(?s)^\\W*Comment:.*\\vVersion:.*\\vInstrument:.*\\vData:")
}

read_spectral_evolution <- function(source, options) {
  sheet <- text_sheet(source, options)
  blocks <- table_spectra(sheet, options, list(layout = "columns"))
  stated <- suppressWarnings(as.numeric(title_value(sheet, "Channels:")))
  if (isTRUE(length(blocks[[1]]$x) < stated)) {
    abort_sheet(
      sheet, length(sheet$lines),
      "it has {length(blocks[[1]]$x)} of its {stated} channels, so the file is cut short."
    )
  }
  with_block_columns(blocks, list(x_unit = "nm", instrument = title_value(sheet, "Instrument:")))
}
