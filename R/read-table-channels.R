# Telling the channels of one measurement, such as its dark and reference readings, from spectra
# of several samples. Samples may be called "Dark" or "Sigma" too, so one label never decides.

# `block` has a row for each column of the table, and `header` is a list of rows of their labels,
# which end at the `row` of the sheet. Returns a block for each channel, with the one to return
# first, or else one block of named spectra.
split_channels <- function(block, header, sheet, row) {
  found <- Find(Negate(is.null), lapply(header, find_channels, y = block$y))
  if (is.null(found)) {
    if (ends_with_total(sheet, utils::tail(spectrum_names(header), 1), block$x, block$y)) {
      return(list(some_spectra(block, seq_len(nrow(block$y) - 1), header, sheet, row)))
    }
    return(list(with_spectrum_names(block, header, sheet, row)))
  }
  roles <- found$roles
  channels <- ifelse(roles %in% c("spectra", "error"), roles, without_number(found$labels))
  main <- main_channel(roles, block$y)
  # One result among channels that are all known needs no word, but "Raw" and "Processed" alone
  # may be two samples.
  rivals <- unique(channels[roles %in% c(roles[main], "spectra")])
  unsure <- !roles[main] %in% result_roles || setequal(roles, c(roles[main], "sample"))
  if (length(rivals) > 1 || unsure) {
    note_other_channels(sheet$file, found$labels[channels != channels[main]])
  }
  lapply(union(channels[main], channels), function(channel) {
    own <- which(channels == channel)
    part <- some_spectra(block, own, header, sheet, row)
    c(part, list(channel = new_channel(roles[own[1]], channel)))
  })
}

# The two names by which `channel` can ask for a block.
new_channel <- function(role, label) {
  c(if (role %in% c(result_roles, "spectra")) "processed" else role, label)
}

note_other_channels <- function(file, labels) {
  note_file(file, "channel", paste("the", listing("column", labels), "went unread; see `channel`"))
}

result_roles <- c("processed", "corrected")

# list(roles, labels), or NULL if the columns are samples. Those that are get the role "spectra".
find_channels <- function(labels, y) {
  if (length(labels) < 2) {
    return(NULL)
  }
  # No instrument has more channels, and a table may have thousands of samples.
  leading <- utils::head(labels, 50)
  roles <- c(channel_role(leading), rep(NA, length(labels) - length(leading)))
  axes <- Filter(function(i) mostly_monotone(y[i, ]), which(labels_further_axis(leading)))
  roles[axes] <- "axis"
  if (!is_one_measurement(roles, labels, y)) {
    others <- which(!roles %in% "axis")
    roles[others] <- ifelse(are_errors(labels[others], y, others), "error", NA)
  }
  if (!all(is.na(roles)) && !all(roles %in% "axis")) {
    list(roles = replace(roles, is.na(roles), "spectra"), labels = labels)
  }
}

# Either all labels are those of channels, or a dark and a reference column are among them.
is_one_measurement <- function(roles, labels, y) {
  measured <- any(roles %in% c(result_roles, "sample"))
  if (!anyNA(roles)) {
    quantities <- unique(tolower(bare_labels(labels[roles == "processed"])))
    return(measured && (length(unique(roles)) > 1 || length(quantities) > 1))
  }
  (measured && any(endsWith(labels, "(Ref.)"))) ||
    has_dark_and_reference(roles, labels, y, measured)
}

# Unless a label says what was `measured`, the other columns must lie between the two.
has_dark_and_reference <- function(roles, labels, y, measured) {
  dark <- match("dark", roles)
  reference <- which(roles == "reference" & grepl("ref", labels, ignore.case = TRUE))[1]
  if (is.na(dark) || is.na(reference)) {
    return(FALSE)
  }
  level <- rowMeans(y, na.rm = TRUE)
  measured || isTRUE(all(level[is.na(roles)] > level[dark], level[is.na(roles)] < level[reference]))
}

# "Abs #1" and "Abs #2" are two spectra of one channel.
without_number <- function(labels) {
  sub("\\s*#\\s*[0-9]+$", "", labels)
}

# Errors follow each spectrum, are never negative, and stay below its size.
are_errors <- function(labels, y, rows) {
  second <- seq_along(labels) %% 2 == 0
  if (length(labels) %% 2 == 1 || !labels_error(labels[2]) || any(labels_error(labels) != second)) {
    return(FALSE)
  }
  errors <- y[rows[second], ]
  size <- max(abs(y[rows[!second], ]), 0, na.rm = TRUE)
  # A standard has peaks of its own, which errors lack.
  standard <- grepl("std$", labels[2], ignore.case = TRUE) && any(errors > 0.3 * size, na.rm = TRUE)
  second & all(!standard, errors >= 0, mean(errors, na.rm = TRUE) < 0.7 * size, na.rm = TRUE)
}

# The column of the spectrum to return: the last of the most processed kind. Exports fill the
# channels that were not measured with one number, and a ratio to such a reference means nothing.
main_channel <- function(roles, y) {
  flat <- apply(y, 1, function(values) length(unique(values[!is.na(values)])) <= 1)
  no_reference <- any(flat & roles == "reference") && any(!flat & roles == "corrected")
  unmeasured <- flat | (roles == "processed" & no_reference)
  rank <- match(roles, c(result_roles, "sample", "spectra"))
  order(is.na(rank), unmeasured, rank, -seq_along(roles))[1]
}

some_spectra <- function(block, rows, header, sheet, row) {
  block$y <- block$y[rows, , drop = FALSE]
  with_spectrum_names(block, lapply(header, `[`, rows), sheet, row)
}

# Several spectra take their names from the header. One is named after its file.
with_spectrum_names <- function(block, header, sheet, row) {
  unit <- shared_value(find_unit(shared_labels(header), y_units))
  block$columns$y_unit <- unit %||% block$columns$y_unit
  if (nrow(block$y) == 1) {
    labels <- gsub(zero_character, "", as.character(header), fixed = TRUE)
    block$columns$title <- if (length(labels) > 0) labels[order(startsWith(labels, "["))[1]]
  } else if (!is.null(spectrum_names(header))) {
    block$columns$sample <- returned_text(sheet, spectrum_names(header), row)
  }
  block
}
