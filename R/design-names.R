# Names that the locale cannot spell. In the C locale the micro sign in a script is bare bytes of
# UTF-8, while that from a file is marked as UTF-8. R takes the two for different, and makes no
# symbol of the second.

as_utf8 <- function(text) {
  bare <- Encoding(text) == "unknown" & validUTF8(text) & is.na(iconv(text, "", "UTF-8"))
  if (any(bare)) {
    Encoding(text)[bare] <- "UTF-8"
  }
  enc2utf8(text)
}

# The names as a script would spell them.
symbol_text <- function(names) {
  marked <- Encoding(names) == "UTF-8" & is.na(iconv(names, "UTF-8", ""))
  if (any(marked)) {
    Encoding(names)[marked] <- "unknown"
  }
  names
}

# The text of some `symbols`, as the `names` that they stand for.
names_of_symbols <- function(symbols, names) {
  at <- match(symbols, c(symbol_text(names), enc2native(names)))
  replace(symbols, !is.na(at), c(names, names)[at[!is.na(at)]])
}
