# Formats that are known but not read, so that an error can name them and a way out.

foreign_format <- function(signature, name, remedy = export_remedy) {
  list(signature = signature, name = name, remedy = remedy)
}

export_remedy <- "Export the spectra as text, JCAMP-DX or SPC from the program that wrote them."
no_data_remedy <- "If it is in a folder of spectra, see {.arg pattern} and {.arg skip_bad}."
table_remedy <- "Read it with a package for that format, or save the spectra as a table of text."

# Signatures are regular expressions for the first bytes, in which \x1F stands for a zero.
foreign_formats <- list(
  foreign_format("\\xFF\\xFE|\\xFE\\xFF", "text in UTF-16", "Give {.code encoding = \"UTF-16\"}."),
  foreign_format("Spectral Exte File", "a Thermo OMNIC series (.srs)", "Split it into .spa files."),
  foreign_format("PEPE", "a PerkinElmer image or other data set (.fsm)"),
  foreign_format("AVS8", "an Avantes AvaSoft 8 file"),
  foreign_format("NIRCAL Project", "a Buchi NIRCal project"),
  foreign_format("WIT_(PR|DA)", "a WITec project"),
  foreign_format("LabSpec6|NGSNextGen", "a Horiba LabSpec binary file"),
  foreign_format(".Varian UV-VIS", "an Agilent Cary file"),
  foreign_format("PK\\x03\\x04(?s).*opendocument", "an OpenDocument file", "Save it as .xlsx."),
  foreign_format(
    "PK\\x03\\x04", "a zip archive, such as Ocean's .ProcSpec or Excel's .xlsb",
    "Unpack it, or export the spectra as text."
  ),
  foreign_format(
    "\\xD0\\xCF\\x11\\xE0", "a Windows compound file, such as JASCO's .jws or Shimadzu's .spc"
  ),
  foreign_format("\\x1F\\x8B|BZh[1-9]1AY|\\xFD7zXZ|7z\\xBC|Rar!", "compressed", "Unpack it first."),
  foreign_format("MATLAB [0-9.]+ MAT", "a MATLAB file", table_remedy),
  foreign_format("\\x89HDF|CDF[\\x01\\x02]", "an HDF5 or netCDF file", table_remedy),
  foreign_format("\\x93NUMPY", "a NumPy array", table_remedy),
  foreign_format("PAR1[\\x15\\x1F]", "a Parquet file", table_remedy),
  foreign_format("(\\xEF\\xBB\\xBF)?\\s*<([?]xml|!DOCTYPE|html)", "XML or HTML"),
  foreign_format("\\s*(\\[\\s*)?[{]\\s*\"", "JSON", table_remedy),
  foreign_format("%PDF-", "a PDF document", no_data_remedy),
  foreign_format(
    "\\x89PNG|\\xFF\\xD8\\xFF|GIF8[79]a|II[*]\\x1F|MM\\x1F[*]", "a picture", no_data_remedy
  )
)

foreign_signatures <- paste0("^(?:", vapply(foreign_formats, `[[`, "", "signature"), ")")

# Formats without a signature, and damaged files, leave only their extension to go by.
extension_names <- c(
  "spc" = "Galactic SPC", "[0-9]+" = "Bruker OPUS or ASD", "sp[ag]" = "Thermo OMNIC",
  "sp" = "PerkinElmer", "asd" = "ASD", "nir|cal" = "Foss", "wdf" = "Renishaw",
  "xlsx?" = "Excel"
)
unread_extension_names <- c(
  "spe" = "a Princeton Instruments file", "trm|abs|roh|drk|ref|irr" = "an Avantes AvaSoft file",
  "dmt|seq|bsp" = "an Agilent image",
  "raw|img|dat|sli|bil|bip|bsq" = "the data of an ENVI file whose .hdr is missing"
)

# Refuses a source that none of the other formats took, unless it is text.
check_is_text <- function(source) {
  check_not_foreign(source)
  bytes <- as.integer(charToRaw(source$text))
  # Text may be padded with zero bytes, but it has lines and next to no other control characters.
  controls <- mean(bytes < 9 | (bytes > 13 & bytes < 26))
  zeros <- mean(bytes == 31)
  if (controls > 0.01 || zeros > 0.9 || (zeros > 0 && !any(bytes %in% c(10, 13)))) {
    abort_binary(source$file)
  }
  if (text_matches(source, "^(\\x1F?[^\\x1F]\\x1F){4}")) {
    abort_file(source$file, "every other byte is zero, as in UTF-16 text.", "byte 0",
      "Give {.code encoding = \"UTF-16LE\"} or {.code encoding = \"UTF-16BE\"}.",
      class = "format"
    )
  }
}

check_not_foreign <- function(source) {
  start <- bytes_as_string(source$start)
  matches <- function(signature) grepl(signature, start, perl = TRUE, useBytes = TRUE)
  # The mark of UTF-16 is no fault if `encoding` has decoded it.
  decoded <- matches(foreign_signatures[1]) && !text_matches(source, "^\\x1A")
  if (!decoded && matches(paste(foreign_signatures, collapse = "|"))) {
    format <- foreign_formats[[Position(matches, foreign_signatures)]]
    problem <- paste0("it is ", format$name, ", which is not read as it is.")
    abort_file(source$file, problem, "byte 0", format$remedy, class = "format")
  }
}

abort_binary <- function(file) {
  by_extension <- function(names) {
    patterns <- sprintf("[.](%s)$", names(names))
    unname(names[vapply(patterns, grepl, NA, file, ignore.case = TRUE, useBytes = TRUE)])
  }
  guess <- c(
    sprintf("Despite its name, it is not a whole %s file.", by_extension(extension_names)),
    sprintf("By its name, it may be %s.", by_extension(unread_extension_names))
  )
  problem <- paste(c("it is binary, and in no format that is known.", guess), collapse = " ")
  abort_file(file, problem, "byte 0", export_remedy, class = "format")
}
