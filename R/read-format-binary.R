# The binary formats of instruments, which C++ tells apart and parses.

is_known_binary <- function(source) {
  binary_encoding_cpp(source$start) != ""
}

read_binary <- function(source, options) {
  parsed <- parse_binary_cpp(all_bytes(source), runtime())
  # Text fields end at a zero byte, so an `encoding` such as UTF-16 is meant for other files.
  encoding <- options$narrow_encoding %||% binary_encoding_cpp(source$start)
  parsed_blocks(parsed, source$file, encoding)
}

# The blocks that a parser in C++ returned, with their text decoded.
parsed_blocks <- function(parsed, file, encoding) {
  check_parsed(parsed, file)
  for (warning in parsed$warnings) {
    note_file(file, "file", warning, warn = TRUE)
  }
  lapply(parsed$blocks, function(block) {
    text <- function(bytes) trim_cells(as_valid_text(decode_text(bytes, encoding)))
    notes <- stats::setNames(text(block$notes), names(block$notes))
    columns <- as.list(notes[notes != "" & names(notes) != "channel"])
    if (length(block$columns) > 0) {
      labels <- unreserved_names(repair_names(text(block$column_names)))
      columns[labels] <- lapply(block$columns, nan_as_na)
    }
    if (length(block$samples) > 0) {
      columns$sample <- text(block$samples)
    }
    result <- new_spectra_block(block$x, block$y, columns, block$peaks)
    result$channel <- if ("channel" %in% names(notes)) rep(notes[["channel"]], 2)
    result
  })
}

check_parsed <- function(parsed, file) {
  if (!is.null(parsed$error)) {
    place <- sub(":.*", "", parsed$error, useBytes = TRUE)
    abort_file(file, "{substring(parsed$error, nchar(place) + 3)}.", place)
  }
}

nan_as_na <- function(values) {
  replace(values, is.nan(values), NA)
}
