# From a path to bytes and lines, and errors that name the file.

max_file_bytes <- 1e9

# `problem` and `hint` are cli templates.
abort_file <- function(file, problem, line = NULL, hint = NULL, call = rlang::caller_env(),
                       envir = parent.frame()) {
  place <- paste0(encodeString(file, quote = "\""), if (!is.null(line)) paste0(", line ", line))
  message <- c(paste("Cannot read {file_place}:", problem), i = hint)
  abort_input(message, "file", call, rlang::env(envir, file_place = place))
}

read_bytes <- function(file, call) {
  size <- file.size(file)
  if (is.na(size) || dir.exists(file) || file.access(file, 4) != 0) {
    abort_file(file, "there is no such file, or it may not be read.", call = call)
  }
  if (size == 0) {
    abort_file(file, "the file is empty (0 bytes).", call = call)
  }
  if (size > max_file_bytes) {
    abort_file(file, "it has {size} bytes, and the limit is 1 GB.", call = call)
  }
  readBin(normalizePath(file), "raw", size)
}

text_lines <- function(bytes, file, encoding, call) {
  if (encoding != "UTF-8") {
    bytes <- iconv(list(bytes), encoding, "UTF-8", sub = "\032", toRaw = TRUE)[[1]]
  }
  hint <- "If it is text, save it as UTF-8 or give its {.arg encoding}, such as
           {.val windows-1252} or {.val UTF-16}."
  zero <- grepRaw(as.raw(0), bytes, fixed = TRUE)
  if (length(zero) > 0) {
    abort_file(file, "it is not {encoding} text (see byte {zero}).", hint = hint, call = call)
  }
  connection <- rawConnection(bytes)
  on.exit(close(connection))
  lines <- readLines(connection, warn = FALSE, encoding = "UTF-8")
  # Old instruments end a file with the same character that marks a failed conversion.
  lines <- lines[seq_len(length(lines) - identical(lines[length(lines)], "\032"))]
  invalid <- which(count_byte_cpp(lines, "\032") > 0 | !validUTF8(lines))
  if (length(invalid) > 0) {
    abort_file(file, "it is not {encoding} text.", invalid[1], hint, call)
  }
  c(sub("\ufeff", "", utils::head(lines, 1), fixed = TRUE), lines[-1])
}
