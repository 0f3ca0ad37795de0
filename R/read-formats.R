# Which format a file is in. That is told from its content, and never from its name.

# The first format that `matches` a source reads it. `read(source, options)` returns a list of
# blocks. Formats that C++ parses whole have their own table, in src/io/formats.cpp.
file_formats <- function() {
  list(
    envi = list(matches = is_envi, read = read_envi),
    binary = list(matches = is_known_binary, read = read_binary),
    workbook = list(matches = is_workbook, read = read_workbook),
    jcamp = list(matches = is_jcamp, read = read_jcamp),
    svc = list(matches = is_svc, read = read_svc),
    spectral_evolution = list(matches = is_spectral_evolution, read = read_spectral_evolution),
    ocean = list(matches = is_ocean, read = read_ocean),
    labspec = list(matches = is_labspec, read = read_labspec),
    text = list(matches = function(source) TRUE, read = read_text)
  )
}

# Spectra on one axis. `y` has a row for each, and each of the `columns` has one value for all or
# one for each. A format may add:
#   channel  the role and the label of the channel, if the file has several
#   joins    the positions at which to pass from one detector to the next, where they overlap
#   clean    TRUE if the markers of missing values are gone already
#   origin   see table_origin()
new_spectra_block <- function(x, y, columns = list(), peaks = FALSE) {
  list(x = x, y = y, columns = columns, peaks = peaks)
}

# The source with its start as `text`, which is decoded only if a format asks for it.
with_start_text <- function(source, encoding) {
  source <- list2env(source)
  delayedAssign(
    "text", bytes_as_string(decode_text(list(source$start), encoding, raw = TRUE)[[1]]),
    assign.env = source
  )
  source
}

text_matches <- function(source, pattern) {
  grepl(pattern, source$text, perl = TRUE, useBytes = TRUE)
}

starts_with_bytes <- function(source, ...) {
  identical(source$start[seq_along(c(...))], as.raw(c(...)))
}
