# Writers of instrument files, from the definitions of their formats.

jcamp_lines <- function(data, ..., table = "XYDATA= (X++(Y..Y))", title = "test") {
  labels <- c(...)
  c(
    paste("##TITLE=", title), "##JCAMP-DX= 4.24", sprintf("##%s= %s", names(labels), labels),
    paste0("##", table), data, "##END="
  )
}

# Lines of whole numbers in the DIFDUP form, each starting with the last y of the line before.
difdup_lines <- function(x, y, width = 20) {
  code <- function(values, zero, positive, negative) {
    first <- as.integer(substr(abs(values), 1, 1))
    letter <- ifelse(values < 0, c(zero, negative)[first + 1], c(zero, positive)[first + 1])
    paste0(letter, substring(abs(values), 2))
  }
  vapply(unique(c(seq(1, length(y), width), length(y))), function(start) {
    runs <- rle(diff(as.integer(y[start:min(start + width, length(y))])))
    counts <- ifelse(runs$lengths > 1, code(runs$lengths, "", c(LETTERS[19:26], "s"), NULL), "")
    paste0(
      x[start], code(as.integer(y[start]), "@", LETTERS[1:9], letters[1:9]),
      paste0(code(runs$values, "%", LETTERS[10:18], letters[10:18]), counts, collapse = "")
    )
  }, "")
}

as_bytes <- function(values, size, endian = "little") {
  writeBin(values, raw(), size, endian = endian)
}

# `fields` are raw vectors, named by their offsets from 0.
byte_block <- function(size, ...) {
  bytes <- raw(size)
  fields <- list(...)
  for (at in names(fields)) {
    bytes[as.integer(at) + seq_along(fields[[at]])] <- fields[[at]]
  }
  bytes
}

# `y` is a list of spectra. Flags: 1 for 16 bits, 4 for several spectra, 128 for a stored axis, and
# 64 with it for one axis each, for which `x` is a list. An exponent of -128 means floats.
spc_bytes <- function(y, x, flags = 0, exponent = 4, own = rep(exponent, length(y)), old = FALSE,
                      endian = "little", title = "test") {
  has <- function(flag) bitwAnd(flags, flag) > 0
  int <- function(values, size) as_bytes(as.integer(values), size, endian)
  real <- function(values, size = 4) as_bytes(as.double(values), size, endian)
  ends <- unlist(x)[c(1, length(unlist(x)))]
  header <- if (old) {
    byte_block(224,
      "0" = int(c(flags, 0x4d), 1), "2" = int(exponent, 2), "4" = real(c(length(x), ends)),
      "16" = int(1:2, 1), "64" = charToRaw(title)
    )
  } else {
    byte_block(512,
      "0" = int(c(flags, if (endian == "big") 0x4c else 0x4b, 0, exponent), 1),
      "4" = int(if (has(64)) 0 else length(x), 4), "8" = real(ends, 8), "24" = int(length(y), 4),
      "28" = int(1:2, 1), "32" = int(2024 * 2^20 + 3 * 2^16 + 9 * 2^11 + 14 * 64 + 5, 4),
      "88" = charToRaw(title)
    )
  }
  spectra <- lapply(seq_along(y), function(i) {
    power <- if (has(4)) own[i] else exponent
    size <- if (has(1)) 2 else 4
    values <- if (power == -128) real(y[[i]]) else int(round(y[[i]] * 2^(8 * size - power)), size)
    c(
      byte_block(32, "1" = int(own[i], 1), "4" = real(i + 0:1), "16" = int(length(y[[i]]), 4)),
      if (has(64)) real(x[[i]]),
      if (old && size == 4) matrix(values, 4)[c(3, 4, 1, 2), ] else values
    )
  })
  c(header, if (has(128) && !has(64)) real(x), unlist(spectra))
}

opus_parameters <- function(...) {
  values <- list(...)
  fields <- Map(function(name, value) {
    kind <- match(typeof(value), c("integer", "double", "character")) - 1L
    bytes <- as_bytes(value, c(4, 8, NA)[kind + 1])
    bytes <- c(bytes, raw(-length(bytes) %% 4))
    c(charToRaw(name), raw(1), as_bytes(c(kind, length(bytes) %/% 2L), 2), bytes)
  }, names(values), values)
  c(unlist(fields, use.names = FALSE), charToRaw("END"), raw(5))
}

# A block of data and its parameters, with room for one point more than it has.
opus_spectrum <- function(type, y, points = length(y), ...) {
  parameters <- opus_parameters(NPT = points, FXV = 4000, LXV = 3000, DXU = "WN", ...)
  list(list(type, as_bytes(c(y, 99), 4)), list(type + 16, parameters))
}

# `blocks` are list(type, bytes).
opus_bytes <- function(blocks) {
  sizes <- lengths(lapply(blocks, `[[`, 2))
  directory <- rbind(sapply(blocks, `[[`, 1), sizes / 4, 504 + cumsum(sizes) - sizes)
  header <- byte_block(504,
    "0" = as.raw(c(10, 10, 254, 254)),
    "12" = as_bytes(as.integer(c(24, 40, length(blocks), directory)), 4)
  )
  c(header, unlist(lapply(blocks, `[[`, 2)))
}

read_content <- function(content, ..., name = "data.csv") {
  read_spectra(local_file(content, name), ...)
}

# `y` has a row for each spectrum.
expect_spectra <- function(table, x, y, tolerance = 1e-9) {
  testthat::expect_equal(as.numeric(colnames(table$spectra)), x, tolerance = tolerance)
  testthat::expect_equal(unname(table$spectra), unname(rbind(y)), tolerance = tolerance)
}

expect_unreadable <- function(content, pattern, ..., name = "data.csv") {
  testthat::expect_error(
    read_content(content, ..., name = name), gsub(" ", "\\\\s+", paste0(name, ".*", pattern)),
    class = "cuvette_error_file"
  )
}
