# One file: its blocks, the channel to return, and the names of its spectra.

# The blocks as the file has them.
parse_file <- function(file, options) {
  source <- with_start_text(open_file(file), options$encoding %||% "UTF-8")
  format <- Find(function(format) format$matches(source), file_formats())
  choose_channel(format$read(source, options), options$channel, file)
}

# The blocks, ready to join: each has the `file` and the `sample` of its spectra. There are several
# `files` if each gave the same number of spectra to one block.
finish_blocks <- function(blocks, files) {
  named <- vapply(blocks, function(block) all((block$columns[["sample"]] %||% "") != ""), NA)
  names <- if (!all(named)) default_names(blocks, files) else NA_character_
  ends <- cumsum(vapply(blocks, function(block) nrow(block$y), 1L))
  lapply(seq_along(blocks), function(i) {
    block <- mend_block(blocks[[i]], files)
    count <- nrow(block$y)
    own <- if (length(blocks) == 1) names else names[ends[i] - count + seq_len(count)]
    given <- block$columns[["sample"]]
    if (!is.null(given)) {
      given <- rep_len(given, count)
      own <- if (named[i]) given else ifelse(given == "", own, given)
      note_lost_names(own, files)
      note_odd_names(given, files)
    }
    block$columns$sample <- if (is.null(block$suffix)) own else paste0(own, "_", block$suffix)
    block$file <- rep(files, each = count / length(files))
    block
  })
}

# The name of the file, or else the spectra's own titles, or else that name and a number.
default_names <- function(blocks, files) {
  stems <- basename(files)
  # A name from another system may be no text in this locale.
  stems[!validEnc(stems)] <- as_valid_text(decode_text(stems[!validEnc(stems)], "UTF-8"))
  stems <- sub("(?<=.)([.](sli|img|dat|raw)[.]hdr|[.][^.]*)$", "", stems, perl = TRUE)
  counts <- vapply(blocks, function(block) nrow(block$y), 1L) / length(files)
  # Each channel of a measurement counts its spectra for itself.
  channels <- vapply(blocks, function(block) block$suffix %||% "", "")
  if (all(counts == 1) && !anyDuplicated(channels)) {
    return(rep(stems, length(blocks)))
  }
  titles <- unlist(lapply(blocks, function(block) block$columns[["title"]]))
  if (length(titles) == sum(counts) && !anyDuplicated(titles)) {
    note_lost_names(titles, files)
    return(titles)
  }
  sprintf("%s_%d", rep(stems, each = sum(counts)), seq_len(sum(counts)))
}

note_lost_names <- function(names, file) {
  lost <- names[has_lost_character(names)]
  if (length(lost) > 0) {
    note_file(file, "encoding", warn = TRUE, paste(
      "a byte of the", listing("name", lost), "is no character; give the file's `encoding`"
    ))
  }
}

note_odd_names <- function(names, file) {
  if (any(names == "") && any(names != "")) {
    note_file(file, "unnamed", "spectra without a name are samples of their own, not replicates")
  }
  computed <- "^(mean|average|median|sd|std?[ _.]?dev|temperature)\\b[^0-9]*$"
  odd <- names[grepl(computed, names, ignore.case = TRUE, perl = TRUE)]
  if (length(odd) > 0 && length(odd) < length(names)) {
    note_file(file, "summary", paste(
      "the", listing("sample", odd), "may not have been measured; if so, remove such rows"
    ))
  }
}

# The blocks of the `wanted` role or label. The default is the channel of the first block.
choose_channel <- function(blocks, wanted, file) {
  if (is.null(wanted) && length(blocks) == 1) {
    return(blocks)
  }
  channels <- vapply(blocks, function(block) block$channel %||% rep("processed", 2), c("", ""))
  if (identical(wanted, "all")) {
    several <- length(unique(channels[2, ])) > 1
    return(Map(function(block, label) {
      block$columns$channel <- label
      block$suffix <- if (several) label
      block
    }, blocks, channels[2, ]))
  }
  first <- if (is.null(wanted)) 1 else which(colSums(tolower(channels) == tolower(wanted)) > 0)[1]
  if (is.na(first)) {
    abort_file(
      file, "{.arg channel} is {.val {wanted}}, but it has only {.val {unique(channels[2, ])}}."
    )
  }
  blocks[channels[2, ] == channels[2, first]]
}
