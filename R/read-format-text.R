# Delimited text, as any program or person may write it.

read_text <- function(source, options) {
  check_is_text(source)
  table_spectra(text_sheet(source, options), options)
}

# `encoding` is that of the format, unless the user gave one.
text_sheet <- function(source, options, encoding = "UTF-8") {
  encoding <- options$encoding %||% encoding
  large_sheet(source, options$sep, options$decimal, encoding) %||% delimited_sheet(
    text_lines(all_bytes(source), encoding), source$file, options$sep, options$decimal
  )
}

# What follows `key` on the first title line that starts with it, or NULL.
title_value <- function(sheet, key) {
  rows <- utils::head(which(sheet$counts < 2), 200)
  row <- rows[startsWith(cell_text(sheet, rows, 1), key)][1]
  if (!is.na(row)) trimws(substring(row_words(sheet, row), nchar(key) + 1))
}

with_block_columns <- function(blocks, columns) {
  lapply(blocks, function(block) {
    block$columns <- utils::modifyList(block$columns, Filter(length, columns))
    block
  })
}
