# JCAMP-DX. C++ parses it, and the tables of a compound file are chosen here.

is_jcamp <- function(source) {
  text_matches(source, "(?i)## *(TITLE|JCAMP.?DX) *=")
}

read_jcamp <- function(source, options) {
  bytes <- all_bytes(source)
  # The parser needs only ASCII to be itself; its text is decoded afterwards.
  if (is.null(options$narrow_encoding) && !is.null(options$encoding)) {
    bytes <- decode_text(list(bytes), options$encoding, raw = TRUE)[[1]]
  }
  parsed <- parse_jcamp_cpp(bytes, runtime())
  blocks <- parsed_blocks(parsed, source$file, options$narrow_encoding %||% "UTF-8")
  if (length(options$block) > 0) {
    if (max(options$block) > length(blocks)) {
      abort_file(
        source$file,
        "{.arg block} is {max(options$block)}, but it has {length(blocks)} data table{?s}."
      )
    }
    return(blocks[options$block])
  }
  peaks <- vapply(blocks, `[[`, NA, "peaks")
  if (any(peaks) && !all(peaks)) {
    note_file(source$file, "skipped", "the peak tables were not read; see `block`")
    blocks <- blocks[!peaks]
  }
  if (length(blocks) > 1) with_ocean_channels(blocks) else blocks
}

# Ocean's SpectraSuite writes three tables of counts, whatever their titles and units say. The
# result is computed from them.
with_ocean_channels <- function(blocks) {
  titles <- vapply(blocks, function(block) block$columns[["title"]] %||% "", "")
  kinds <- sub("^.*: *(PROCESSED|DARK|REFERENCE) SPECTRUM$", "\\1", titles)
  roles <- c(PROCESSED = "sample", DARK = "dark", REFERENCE = "reference")[kinds]
  same_axis <- vapply(blocks, function(block) identical(block$x, blocks[[1]]$x), NA)
  if (anyNA(roles) || anyDuplicated(roles) || !"sample" %in% roles || !all(same_axis)) {
    return(blocks)
  }
  names(blocks) <- roles
  result <- ocean_result(blocks)
  for (role in roles) {
    blocks[[role]]$channel <- c(role, role)
    blocks[[role]]$columns$y_unit <- "counts"
  }
  unname(c(list(result), blocks))
}

ocean_result <- function(blocks) {
  result <- blocks[["sample"]]
  result$channel <- c("processed", "processed")
  dark <- blocks[["dark"]]$y %||% 0
  unit <- find_unit(result$columns$y_unit %||% "", y_units)
  if (is.null(blocks[["reference"]]) || unit %in% c("counts", NA)) {
    result$y <- result$y - dark
    result$columns$y_unit <- "counts"
    return(result)
  }
  ratio <- (result$y - dark) / (blocks[["reference"]]$y - dark)
  y <- if (unit == "absorbance") -log10(pmax(ratio, 0)) else 100 * ratio
  result$y <- replace(y, !is.finite(y), NA)
  result
}
