# What the labels of a table say about its columns. Each pattern takes a whole label, less its
# unit, since "Biomass", "microwave" and "Lead (ppm)" are names and properties of samples.

label_is <- function(labels, words) {
  pattern <- sprintf("^(?:%s)[\\s.:]*$", paste(words, collapse = "|"))
  grepl(pattern, bare_labels(labels), ignore.case = TRUE, perl = TRUE)
}

bare_labels <- function(labels) {
  labels <- gsub("[\\h\\x1F]+", " ", labels, perl = TRUE)
  gsub("^[#'\\s]+|\\s*([(\\[].*|#\\s*[0-9]+)$", "", labels, perl = TRUE)
}

numbers_in_label <- function(label) {
  as.numeric(sub(",", ".", regmatches(label, gregexpr("[0-9]+([.,][0-9]+)?", label))[[1]]))
}

axis_quantities <- c(
  "wave[ _.]?(length|number|len|no)?s?", "wellen\\S*", "longueur.*", "lambda", "\u03bb",
  "(raman|chemical)?[ _.]?shifts?", "m/z", "(2|two).?theta", "frequency", "position", "wl", "wn",
  "wvl", "axis", "x"
)
axis_unit_words <- c("[nu\u00b5\u03bc\ufffd]m", "(rel[.] ?)?1/cm", "cm\\W*[1\u00b9]?", "ev")

# "Wavelength", "nm" or "wavenumber_cm-1".
labels_axis <- function(labels) {
  quantity <- paste(axis_quantities, collapse = "|")
  unit <- paste(axis_unit_words, collapse = "|")
  label_is(labels, c(unit, sprintf("(?:%s)(?:[ _.,/]+(?:in )?(?:%s))?", quantity, unit))) |
    grepl(sprintf("^[(\\[](?:%s)[)\\]]$", unit), labels, ignore.case = TRUE, perl = TRUE)
}

# Also "Energy (eV)", though as the first column that may be a property of samples.
labels_further_axis <- function(labels) {
  labels_axis(labels) | labels_pixel(labels) |
    grepl(sprintf("[(\\[](?:%s)[)\\]]$", paste(axis_unit_words, collapse = "|")), labels,
      ignore.case = TRUE, perl = TRUE
    )
}

# What may stand at the start of a row of units.
is_unit_corner <- function(labels) {
  grepl("^$|^[(\\[]|^units?$", labels, ignore.case = TRUE)
}

# A column that only counts the rows.
labels_counter <- function(labels) {
  label_is(labels, c("", "index", "no", "nr", "row", "point", "unnamed: 0"))
}

labels_pixel <- function(labels) {
  label_is(labels, c("pixels?", "chan(nel)?[ .#]*"))
}

# A column of sample names, in which equal names are replicates.
labels_sample <- function(labels) {
  labels != "" & label_is(labels, c(
    "(samples?|spectrum|specimen)[ _.-]?(ids?|names?|no|nr|numbers?|code|label|#)?", "ids?",
    "names?", "no", "numbers?", "lab[ _.-]?(id|no|nr|number)"
  ))
}

# A column that sorts samples into kinds, and never names them.
labels_class <- function(labels) {
  label_is(labels, c("class(es)?", "group", "type", "category", "species", "variety", "grade"))
}

# A column that has a cell for each sample, whether or not it names them.
lists_samples <- function(labels) {
  labels_sample(labels) | labels_class(labels) |
    label_is(labels, c("code", "label", "(lot|batch|standard|conc)([ _.].*)?", "concentration.*"))
}

# The role of each column of a file that holds one measurement, or NA.
channel_roles <- list(
  dark = "dark( (counts|current|signal|spectrum))?",
  reference = c(
    "(white )?ref(erence)?( (counts|signal|spectrum))?", "background", "baseline", "white"
  ),
  sample = c("(sample|target|raw)( (counts|data|signal|spectrum))?", "scope"),
  error = c("sd", "std?[ _.]?dev(iation)?", "(std?[ _.]*)?err(or)?", "sigma", "uncertainty"),
  # A ratio to the reference, and then what is only corrected.
  processed = c(
    "%? ?(abs(orbance)?|trans(mittance|mission)?|refl(ect(ance|ion)?)?|tgt[.]/ref)[. %]*",
    "% ?(t|r|tr)", "processed"
  ),
  corrected = c(
    "dark subtracted", "corrected", "scope corrected.*", "(ir)?radiance", "absolute irradiance",
    "intensity", "counts", "signal"
  )
)

channel_role <- function(labels) {
  roles <- rep(NA_character_, length(labels))
  for (role in names(channel_roles)) {
    roles[label_is(labels, channel_roles[[role]])] <- role
  }
  # As in "Norm. DN (Ref.)" and "Rad. (Target)".
  roles[grepl("[(]Ref[.][)]$", labels)] <- "reference"
  roles[grepl("[(]Target[)]$", labels)] <- "sample"
  roles
}

# "sd" or "oil_sd". "std" may also be a standard, and "DI" is water.
labels_error <- function(labels) {
  errors <- paste0("(.*[ _.-]|y)?", c(channel_roles$error, "std"))
  label_is(labels, c(errors, "dy", "(?-i:d[iI])", "noise"))
}

# A label that says what the values are, and not whose.
labels_values <- function(labels) {
  !is.na(find_unit(labels, y_units)) | !is.na(channel_role(labels)) |
    label_is(labels, c("", "y", "values?", "data", "response", "log ?1/r", "log", "k-?m")) |
    grepl("^%|\\b(c(oun|n)?ts?|cps|m?a[.]? ?u|arb|intens\\w*|units?|m?v|od)\\b", labels,
      ignore.case = TRUE, perl = TRUE
    )
}
