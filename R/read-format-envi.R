# ENVI cubes and spectral libraries: a header of text, and beside it a file of bare numbers.

envi_extensions <- c("img", "dat", "raw", "sli", "bsq", "bil", "bip", "bin")

is_envi <- function(source) {
  is_envi_header(source$start) || !is.na(envi_header_of(source$file))
}

# The first line is "ENVI", perhaps after a byte order mark.
is_envi_header <- function(start) {
  length(grepRaw("ENVI", start[1:7], fixed = TRUE)) > 0 &&
    grepl("^(\\xEF\\xBB\\xBF)?ENVI[ \\t]*\\v", bytes_as_string(start), perl = TRUE, useBytes = TRUE)
}

# The header beside each file of data, or NA. For "a.img" it is "a.img.hdr" or "a.hdr".
envi_header_of <- function(files) {
  extension <- sprintf("[.](%s)$", paste(envi_extensions, collapse = "|"))
  stems <- c(files, sub(extension, "", files, ignore.case = TRUE, perl = TRUE, useBytes = TRUE))
  headers <- paste0(stems, rep(c(".hdr", ".HDR"), each = length(stems)))
  found <- rep(NA_character_, length(files))
  for (i in rev(which(file.access(headers, 4) == 0 & !dir.exists(headers)))) {
    if (is_envi_header(read_start(headers[i], 100))) {
      found[(i - 1) %% length(files) + 1] <- headers[i]
    }
  }
  found
}

envi_data_of <- function(header) {
  stem <- sub("[.]hdr$", "", header, ignore.case = TRUE)
  files <- paste0(stem, c("", paste0(".", c(envi_extensions, toupper(envi_extensions)))))
  files <- setdiff(files[file.exists(files) & !dir.exists(files)], header)
  if (length(files) == 0) {
    abort_file(header, "it is an ENVI header, but no file of data lies beside it.",
      hint = "The data have the same name, with no extension or one such as .img, .dat or .raw."
    )
  }
  files[1]
}

read_envi <- function(source, options) {
  given_header <- is_envi_header(source$start)
  data <- if (given_header) envi_data_of(source$file) else source$file
  header <- read_envi_header(
    if (given_header) source else open_file(envi_header_of(data)), options$encoding %||% "UTF-8"
  )
  layout <- envi_layout(header)
  check_envi_size(layout, data)
  check_memory(8 * layout$pixels * layout$bands, "The cube", call = NULL)
  axis <- envi_axis(header, layout$bands, source$file)
  read <- read_cube_cpp(
    enc2native(normalizePath(data)), layout, axis$bands, axis_names_cpp(axis$x),
    runtime("Reading a cube")
  )
  check_parsed(read, data)
  list(c(new_spectra_block(axis$x, read$y, envi_columns(header, layout)), clean = TRUE))
}

# list(file, keys, values, lines). A value in braces may span lines.
read_envi_header <- function(source, encoding) {
  lines <- text_lines(all_bytes(source), encoding)
  lines[grepl("^\\s*;", lines)] <- ""
  depth <- cumsum(count_byte_cpp(lines, "{") - count_byte_cpp(lines, "}"))
  starts <- which(c(0, depth[-length(depth)]) <= 0)
  if (depth[length(depth)] > 0) {
    abort_file(source$file, "a brace is never closed, so the header may be cut short.", max(starts))
  }
  entries <- vapply(split(lines, findInterval(seq_along(lines), starts)), paste, "", collapse = " ")
  list(
    file = source$file, lines = starts,
    keys = tolower(gsub("\\s+", " ", trimws(sub("=.*", "", entries)))),
    values = unname(gsub("^[^=]*=[\\s{]*|[\\s}]+$", "", entries, perl = TRUE))
  )
}

# The items of a key's value; NULL if the header lacks the key.
envi_items <- function(header, key) {
  if (key %in% header$keys) {
    trimws(strsplit(header$values[match(key, header$keys)], ",", fixed = TRUE)[[1]])
  }
}

abort_envi <- function(header, key, problem, envir = parent.frame()) {
  line <- header$lines[match(key, header$keys, length(header$keys))]
  abort_file(header$file, paste0("`", key, "` ", problem), line, envir = envir)
}

envi_numbers <- function(header, key, count, default = NULL) {
  items <- envi_items(header, key)
  if (is.null(items)) {
    return(default %||% abort_envi(header, key, "is missing."))
  }
  numbers <- suppressWarnings(as.numeric(items))
  if (length(numbers) != count || !all(is.finite(numbers))) {
    abort_envi(header, key, "must be {counted(count, 'number')}.")
  }
  numbers
}

envi_count <- function(header, key, least, most = .Machine$integer.max, default = NULL) {
  count <- envi_numbers(header, key, 1, default)
  if (count != round(count) || count < least || count > most) {
    abort_envi(header, key, "must be a whole number from {least} to {most}.")
  }
  count
}

# What read_cube_cpp() needs. A library has a spectrum in each line, along its `samples`.
envi_layout <- function(header) {
  size <- vapply(c("samples", "lines", "bands"), envi_count, 0, header = header, least = 1)
  library <- any(grepl("spectral library", envi_items(header, "file type"), ignore.case = TRUE))
  if (library && size[["bands"]] != 1) {
    abort_envi(header, "bands", "must be 1 in a spectral library.")
  }
  pixels <- if (library) size[["lines"]] else size[["samples"]] * size[["lines"]]
  runs <- c(bsq = pixels, bil = size[["samples"]], bip = 1)
  interleave <- if (library) "bip" else tolower(envi_items(header, "interleave")[1])
  if (!isTRUE(interleave %in% names(runs))) {
    abort_envi(header, "interleave", "must be bsq, bil or bip.")
  }
  type <- envi_count(header, "data type", 1)
  if (cube_value_width_cpp(type) == 0) {
    abort_envi(header, "data type", "is {type}, which is no type of real numbers.")
  }
  scale <- envi_numbers(header, "reflectance scale factor", 1, 1)
  list(
    library = library, width = size[["samples"]], pixels = pixels, run = runs[[interleave]],
    bands = size[[if (library) "samples" else "bands"]], type = type,
    offset = envi_count(header, "header offset", 0, default = 0),
    byte_order = envi_count(header, "byte order", 0, 1, default = 0),
    ignored = suppressWarnings(as.numeric(c(envi_items(header, "data ignore value"), NA)[1])),
    scale = if (scale > 0) scale else 1
  )
}

check_envi_size <- function(layout, data) {
  size <- file.size(data)
  needed <- layout$offset + layout$pixels * layout$bands * cube_value_width_cpp(layout$type)
  if (size < needed) {
    abort_file(
      data, "the file ends here, but its header needs {sprintf('%.0f', needed)} bytes. It is cut
      short or damaged.", sprintf("byte %.0f", size)
    )
  }
  if (layout$pixels > .Machine$integer.max) {
    abort_file(data, "it has more pixels than a table of R has rows.")
  }
  # With a wrong size or type in the header, every pixel would be made of the wrong bytes.
  if (size > needed) {
    note_file(data, "size", warn = TRUE, sprintf(
      "the header accounts for only %.0f of the %.0f bytes; check its sizes and data type",
      needed, size
    ))
  }
}

# list(x, bands): the axis, and the bands to read for it. They are chosen before the cube is read,
# since it may be too large to copy.
envi_axis <- function(header, count, file) {
  if (!"wavelength" %in% header$keys) {
    note_file(file, "axis", "the header has no wavelengths, so the bands are numbered")
  }
  x <- envi_numbers(header, "wavelength", count, as.double(seq_len(count)))
  bands <- which(envi_numbers(header, "bbl", count, rep(1, count)) != 0)
  if (length(bands) == 0) {
    abort_envi(header, "bbl", "marks every band as bad.")
  }
  if (length(bands) < count) {
    note_file(
      file, "bands", paste("the bad", listing("band", seq_len(count)[-bands]), "went unread")
    )
  }
  bands <- bands[points_in_order(x[bands], file)]
  list(x = x[bands], bands = bands)
}

envi_columns <- function(header, layout) {
  unit <- envi_items(header, "wavelength units")[1]
  titles <- envi_items(header, "z plot titles")
  columns <- list(
    x_unit = unit[!tolower(unit) %in% c("unknown", "index", NA)],
    y_unit = shared_value(find_unit(titles[-1], y_units))
  )
  if (layout$library) {
    names <- envi_items(header, "spectra names")
    if (!is.null(names) && length(names) != layout$pixels) {
      note_file(header$file, "names", "the names do not fit the spectra in number", warn = TRUE)
    }
    columns$sample <- if (length(names) == layout$pixels) names
  } else {
    columns$map_x <- rep_len(seq_len(layout$width), layout$pixels)
    columns$map_y <- rep(seq_len(layout$pixels / layout$width), each = layout$width)
  }
  Filter(length, columns)
}
