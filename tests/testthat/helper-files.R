# Writes lines of text, or bytes, to a file that lasts as long as the calling test.
local_file <- function(content, name = "data.csv", eol = "\n", envir = parent.frame()) {
  file <- file.path(withr::local_tempdir(.local_envir = envir), name)
  if (is.character(content)) {
    content <- charToRaw(enc2utf8(paste0(content, eol, collapse = "")))
  }
  writeBin(content, file)
  file
}
