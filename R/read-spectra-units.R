# The units of an axis and of the values along it.

# The usual spellings of each unit, in a header or a label.
x_units <- c(
  "1/cm" = "1 ?/ ?cm|cm[ ^(.]*(-|\u2212|\u207b)?(1|\u00b9)|wave ?n|raman.?shift",
  nm = "(?<![a-z])nm(?![a-z])|nanomet",
  um = "(?<![a-z])(u|\u00b5|\u03bc|\ufffd)m(?![a-z])|micro(met|n)"
)

y_units <- c(
  absorbance = "^(a|abs[.]?)( *[(\\[].*)?$|^absorbance\\b|data: absorbance",
  transmittance = "^(% ?)?(t|transmittance|transmission)( *[(\\[%].*)?$",
  reflectance = "^(% ?)?(r|reflect[.]|reflectance|reflection|tgt[.]/ref[.])( *[(\\[%].*)?$",
  counts = "^\\W*(ccd )?(counts?|cnts?|cts)\\W*$"
)

# The name of the first of `units` that each text spells, or else NA.
find_unit <- function(text, units) {
  text <- gsub("[\\h\\x1F]+", " ", text, perl = TRUE)
  found <- rep(NA_character_, length(text))
  for (unit in rev(names(units))) {
    found[grepl(units[[unit]], text, ignore.case = TRUE, perl = TRUE)] <- unit
  }
  found
}

standard_unit <- function(text, units) {
  distinct <- unique(text)
  found <- find_unit(distinct, units)
  as.character(ifelse(is.na(found), distinct, found))[match(text, distinct)]
}

check_units <- function(columns, call) {
  examples <- function(units) {
    first <- which(!duplicated(units) & !is.na(units))
    first <- first[!duplicated(tolower(units[first]))]
    if (length(first) > 1) paste(units[first], "in", encodeString(columns$file[first], quote = '"'))
  }
  # Labels that name no known unit, such as "x" and "position", may well mean the same.
  x <- examples(replace(columns$x_unit, !columns$x_unit %in% names(x_units), NA))
  if (!is.null(x)) {
    abort_input(c("The axes have different units: {x}.", i = "Read each kind apart."), "axis", call)
  }
  y <- examples(columns$y_unit)
  if (!is.null(y)) {
    warn_fit(c("The spectra have different units: {y}.", i = "See the column `y_unit`."), "units")
  }
}
