# One file: its format, its blocks and the names of its spectra.

read_file <- function(file, options, call) {
  bytes <- read_bytes(file, call)
  format <- file_format(bytes, file)
  result <- if (format == "text") {
    list(blocks = list(read_text_spectra(bytes, file, options, call)))
  } else {
    read_instrument_file(bytes, format, file, options, call)
  }
  result$blocks <- name_spectra(result$blocks, file)
  result
}

# The extension counts only when the content says nothing, so that the error fits the format.
file_format <- function(bytes, file) {
  start <- bytes[seq_len(min(length(bytes), 2000))]
  binary <- any(start == 0)
  if (identical(start[1:4], as.raw(c(0x0a, 0x0a, 0xfe, 0xfe)))) {
    return("opus")
  }
  if (binary && start[2] %in% as.raw(0x4b:0x4d)) {
    return("spc")
  }
  text <- rawToChar(start[start != 0])
  if (grepl("(?i)## *(TITLE|JCAMP.?DX) *=", text, perl = TRUE, useBytes = TRUE)) {
    return("jcamp")
  }
  extension <- tolower(sub("^.*[.]", "", file, perl = TRUE))
  if (binary && grepl("^[0-9]+$", extension)) {
    return("opus")
  }
  switch(extension,
    spc = "spc",
    jdx = ,
    dx = "jcamp",
    "text"
  )
}

read_instrument_file <- function(bytes, format, file, options, call) {
  parsed <- parse_spectra_cpp(bytes, format, runtime())
  place <- encodeString(file, quote = "\"")
  if (!is.null(parsed$error)) {
    abort_input("Cannot read {place}, {parsed$error}.", "file", call)
  }
  chosen <- choose_blocks(parsed$blocks, if (format == "jcamp") options$block, file, call)
  list(
    blocks = lapply(parsed$blocks[chosen], as_block, options$encoding),
    warnings = sprintf("In %s, %s", place, parsed$warnings),
    warned = rep(file, length(parsed$warnings)),
    skipped = if (length(options$block) == 0 && length(chosen) < length(parsed$blocks)) file
  )
}

choose_blocks <- function(blocks, wanted, file, call) {
  if (any(wanted > length(blocks))) {
    abort_file(file, "{.arg block} is {max(wanted)}, but it has {length(blocks)} data table{?s}.",
      call = call
    )
  }
  peaks <- vapply(blocks, `[[`, NA, "peaks")
  if (length(wanted) > 0) wanted else which(!peaks | all(peaks))
}

as_block <- function(parsed, encoding) {
  notes <- iconv(parsed$notes, encoding, "UTF-8", sub = "byte")
  notes <- gsub("^\\s+|\\s+$", "", notes, perl = TRUE)
  names(notes) <- names(parsed$notes)
  columns <- c(as.list(notes[notes != ""]), if (length(parsed$z) > 0) parsed["z"])
  c(parsed[c("x", "y", "peaks")], list(columns = columns))
}

name_spectra <- function(blocks, file) {
  stem <- sub("(.)[.][^.]*$", "\\1", basename(file), perl = TRUE)
  counts <- vapply(blocks, function(block) nrow(block$y), 1L)
  names <- stem
  if (sum(counts) > 1) {
    names <- unlist(lapply(blocks, function(block) block$columns[["title"]]))
    if (length(names) != sum(counts) || anyDuplicated(names)) {
      names <- paste0(stem, "_", seq_len(sum(counts)))
    }
  }
  Map(function(block, end) {
    own <- names[end - nrow(block$y) + seq_len(nrow(block$y))]
    given <- block$columns[["sample"]] %||% own
    block$columns[["sample"]] <- replace(given, given == "", own[given == ""])
    block$file <- file
    block
  }, blocks, cumsum(counts))
}
