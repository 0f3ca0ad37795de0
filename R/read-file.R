# From a path to bytes and lines, and errors and notes that name the file.

max_file_bytes <- 1e9

# What stands for a byte that is no text in the file's encoding, and for a zero byte.
lost_character <- "\ufffd"
zero_character <- "\037"

# `problem` and `hint` are cli templates. `line` is a number, or another place in words.
abort_file <- function(file, problem, line = NULL, hint = NULL, call = NULL, class = NULL,
                       envir = parent.frame()) {
  place <- paste(c(quote_path(file), if (is.numeric(line)) sprintf("line %.0f", line) else line),
    collapse = ", "
  )
  message <- c(paste("Cannot read {file_place}:", problem), i = hint)
  abort_input(message, c(class, "file"), call, rlang::env(envir, file_place = place))
}

quote_path <- function(file) {
  encodeString(file, quote = "\"")
}

# Something that the user should know about files that were read. with_file_notes() collects them,
# so that a thousand files give one message of each `class`. `text` follows "In <file>, ".
note_file <- function(file, class, text, warn = FALSE) {
  note <- list(file = file, class = class, text = text, warn = warn)
  withRestarts(
    signalCondition(structure(note, class = c("cuvette_file_note", "condition"))),
    cuvette_note_taken = function() NULL
  )
}

# list(file, size, start, bytes). `start` is enough to tell the format by. A large file has no
# `bytes` yet, since a cube or a long table is never held whole.
open_file <- function(file) {
  size <- file.size(file)
  if (is.na(size) || dir.exists(file) || file.access(file, 4) != 0) {
    abort_file(file, "there is no such file, or it may not be read.")
  }
  if (size == 0) {
    abort_file(file, "the file is empty (0 bytes).")
  }
  bytes <- read_start(file, if (size <= 2^16) size else 2048)
  list(
    file = file, size = size, start = bytes[seq_len(min(length(bytes), 2048))],
    bytes = if (size <= 2^16) bytes
  )
}

# With its full path, a file named "stdin" or "clipboard" is a file.
read_start <- function(file, size) {
  readBin(normalizePath(file), "raw", size)
}

all_bytes <- function(source) {
  check_file_size(source$file, source$size)
  source$bytes %||% read_start(source$file, source$size)
}

check_file_size <- function(file, size) {
  if (size > max_file_bytes) {
    abort_file(file, "it holds {format_number(size / 1e9, 3)} GB, and the limit is 1 GB.")
  }
}

# The one place where bytes become text. `x` is strings, or a list of raw vectors with `raw`. Only
# a substitute in ASCII is the same in every locale; as_valid_text() makes it visible.
decode_text <- function(x, encoding, raw = FALSE) {
  iconv(x, encoding, "UTF-8", sub = "\032", toRaw = raw)
}

# Bytes of UTF-8 as one string, whatever they hold.
bytes_as_string <- function(bytes) {
  bytes[grepRaw(as.raw(0), bytes, fixed = TRUE, all = TRUE)] <- charToRaw(zero_character)
  text <- rawToChar(bytes)
  Encoding(text) <- "UTF-8"
  text
}

text_lines <- function(bytes, encoding) {
  text <- bytes_as_string(decode_text(list(bytes), encoding, raw = TRUE)[[1]])
  # A byte order mark, the Ctrl-Z or zero byte with which old programs end, and carriage returns.
  spare <- "^\\xEF\\xBB\\xBF|[\\x1A\\x1F]\\z|\\r+(?=\\n)"
  text <- gsub(spare, "", text, perl = TRUE, useBytes = TRUE)
  text <- gsub("\r", "\n", text, fixed = TRUE, useBytes = TRUE)
  as_valid_text(strsplit(text, "\n", fixed = TRUE, useBytes = TRUE)[[1]])
}

# Decoded strings, ready for use. Some builds of iconv() let code points through that lie beyond
# Unicode.
as_valid_text <- function(text) {
  Encoding(text) <- "UTF-8"
  text[!validUTF8(text)] <- "\032"
  lost <- which(count_byte_cpp(text, "\032") > 0)
  replace(text, lost, gsub("\032", lost_character, text[lost], fixed = TRUE))
}

has_lost_character <- function(text) {
  grepl(lost_character, text, fixed = TRUE)
}

encoding_hint <- "Save it as UTF-8, or give its {.arg encoding}, such as {.val windows-1252}."

check_encoding <- function(encoding, call) {
  check_string(encoding, call = call)
  if (inherits(try(decode_text("", encoding), silent = TRUE), "try-error")) {
    abort_argument(encoding, "an encoding such as \"UTF-8\" or \"latin1\"", "encoding", call)
  }
}

# Errors about a file are raised far from the user's call, and get it here.
with_file_call <- function(code, call) {
  tryCatch(code, cuvette_error_file = function(error) abort_again(error, call))
}

abort_again <- function(error, call) {
  error$call <- rlang::error_call(call)
  stop(error)
}
