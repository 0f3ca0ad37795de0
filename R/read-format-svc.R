# Spectra Vista .sig: titles, and then four columns without a header.

is_svc <- function(source) {
  text_matches(source, "^\\W*/\\W+Spectra\\W+Vista\\W+SIG")
}

read_svc <- function(source, options) {
  sheet <- text_sheet(source, options)
  labels <- c("nm", "reference", "sample", "reflectance")
  if (usual_count(sheet) != length(labels)) {
    abort_sheet(sheet, length(sheet$lines), "it lacks the four columns of a Spectra Vista file.")
  }
  blocks <- table_spectra(sheet, options, list(layout = "columns", labels = labels))
  lapply(blocks, function(block) {
    # Where the maker's software passes from one detector to the next.
    block$joins <- c(970, 1901)
    block
  })
}
