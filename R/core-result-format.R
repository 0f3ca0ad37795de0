# Numbers, labels and tables as text.

counted <- function(n, one, many = paste0(one, "s")) {
  paste(format(n, big.mark = ","), if (n == 1) one else many)
}

format_number <- function(x, digits = 4) {
  vapply(x, format, "", digits = digits, USE.NAMES = FALSE)
}

format_percent <- function(share) {
  sprintf("%.1f%%", 100 * share)
}

# Text for each cell. What does not apply is blank.
format_cells <- function(table, digits = 4) {
  table <- do.call(data.frame, c(table, check.names = FALSE))
  table[] <- lapply(table, function(column) {
    text <- if (is.double(column)) format_column(column, digits) else as.character(column)
    ifelse(is.na(column), "", text)
  })
  table
}

# Numbers share their decimals, unless one tiny value would turn them all into powers of ten.
format_column <- function(x, digits) {
  text <- format(x, digits = digits)
  if (any(grepl("e", text, fixed = TRUE))) format_number(x, digits) else text
}

shorten <- function(labels, width = 28) {
  labels <- as.character(labels)
  long <- which(nchar(labels, allowNA = TRUE) > width)
  labels[long] <- paste0(
    substr(labels[long], 1, width - 11), "...", substring(labels[long], nchar(labels[long]) - 7)
  )
  labels
}
