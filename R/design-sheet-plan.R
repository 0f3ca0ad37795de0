# The cell of a run sheet that holds its design.
#
# "cuvette-runs-1/<planned settings>/<kind>/<factor>/<factor>/...", with "&" between the fields of a
# part. A factor is its name, its type, its two limits and its levels. Every row has the whole plan,
# so that sorting or deleting rows loses nothing. Fields are percent-encoded, the decimal point
# included, so that no separator, decimal mark or encoding can change them.

plan_column <- "cuvette_plan"
sheet_version <- 1L

encode_fields <- function(fields) {
  if (is.numeric(fields)) {
    short <- sprintf("%.15g", fields)
    fields <- ifelse(is.na(fields) | suppressWarnings(as.numeric(short)) == fields, short,
      sprintf("%.17g", fields)
    )
  }
  distinct <- unique(fields)
  encoded <- utils::URLencode(enc2utf8(distinct), reserved = TRUE, repeated = TRUE)
  gsub(".", "%2E", encoded, fixed = TRUE)[match(fields, distinct)]
}

encode_plans <- function(planned, plan) {
  factors <- unlist(Map(function(factor, name) {
    type <- if (factor$dummy) "dummy" else if (is.numeric(factor$levels)) "number" else "text"
    fields <- lapply(list(name, type, factor$limits, factor$levels), encode_fields)
    paste(unlist(fields), collapse = "&")
  }, plan$factors, names(plan$factors)))
  settings <- do.call(paste, c(unname(lapply(asplit(planned, 2), encode_fields)), sep = "&"))
  shared <- paste(c(encode_fields(plan$kind), factors), collapse = "/")
  sprintf("cuvette-runs-%d/%s/%s", sheet_version, settings, shared)
}

decode_fields <- function(part) {
  fields <- utils::URLdecode(strsplit(part, "&", fixed = TRUE)[[1]])
  Encoding(fields) <- "UTF-8"
  fields
}

# list(kind, factors, planned), from the cells on `lines` of `file`.
decode_plans <- function(cells, lines, file, call) {
  damaged <- function(at) {
    abort_file(file, "its {.field {plan_column}} cell is damaged, or from another design.",
      lines[at], "Copy that column from the original sheet.", call
    )
  }
  pattern <- "^cuvette-runs-([0-9]{1,6})/([^/]*)/(.*)$"
  whole <- grepl(pattern, cells)
  if (!all(whole)) damaged(which(!whole)[1])
  if (max(as.integer(sub(pattern, "\\1", cells))) > sheet_version) {
    abort_file(file, "it was written by a newer version of cuvette.",
      hint = "Update the package.", call = call
    )
  }
  shared <- sub(pattern, "\\3", cells)
  usual <- which.max(tabulate(match(shared, shared)))
  if (any(shared != shared[usual])) damaged(which(shared != shared[usual])[1])
  plan <- tryCatch(decode_plan(shared[1]), condition = function(problem) damaged(1))
  settings <- strsplit(gsub("%2E", ".", gsub("%2B", "+", sub(pattern, "\\2", cells))), "&")
  settings <- suppressWarnings(lapply(settings, as.numeric))
  whole <- lengths(settings) == length(plan$factors)
  if (!all(whole)) damaged(which(!whole)[1])
  c(plan, list(planned = do.call(rbind, settings)))
}

decode_plan <- function(text) {
  parts <- lapply(strsplit(text, "/", fixed = TRUE)[[1]], decode_fields)
  fields <- stats::setNames(parts[-1], vapply(parts[-1], `[`, "", 1))
  factors <- as_factors(lapply(fields, function(field) {
    if (field[2] == "text") field[-(1:4)] else as.numeric(field[-(1:4)])
  }))
  list(kind = parts[[1]][1], factors = Map(function(factor, field) {
    new_factor(factor$levels, as.numeric(field[3:4]), field[2] == "dummy")
  }, factors, fields))
}
