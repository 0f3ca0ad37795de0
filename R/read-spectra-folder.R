# Finding the files to read, reading them in turn, and reporting on all of them at once.

# What systems and office programs leave in folders. Names that start with a dot are never listed.
system_files <- paste0(
  "(^|/)((eh)?thumbs[.]db|desktop[.]ini|icon\r|~[$][^/]*|[^/]*:zone[.]identifier)$|",
  "(^|/)(__macosx|[$]recycle[.]bin|system volume information|@eadir)(/|$)"
)

find_files <- function(path, pattern, recursive, call) {
  if (!is.character(path) || length(path) == 0 || anyNA(path)) {
    abort_argument(path, "the names of files or folders", "path", call)
  }
  if (!is.null(pattern)) check_string(pattern, call = call)
  files <- as.list(unname(path))
  folders <- dir.exists(path)
  files[folders] <- lapply(path[folders], files_in_folder, pattern, recursive, call)
  files <- unlist(files)
  # An ENVI header and its data are one set of spectra.
  headers <- files[grepl("[.]hdr$", files, ignore.case = TRUE, useBytes = TRUE)]
  # Where a disk ignores case, "A.HDR" is found as "A.hdr".
  stem <- function(paths) sub("...$", "", paths, useBytes = TRUE)
  if (length(headers) > 0) files[!stem(envi_header_of(files)) %in% stem(headers)] else files
}

files_in_folder <- function(folder, pattern, recursive, call) {
  names <- list.files(folder, pattern, recursive = recursive, ignore.case = TRUE)
  names <- names[!grepl(system_files, names, ignore.case = TRUE, perl = TRUE, useBytes = TRUE)]
  # With their numbers padded, "run2" comes before "run10", in any locale.
  padded <- gsub("([0-9]+)", "000000000000\\1", names, perl = TRUE, useBytes = TRUE)
  padded <- gsub("0+([0-9]{12})", "\\1", padded, perl = TRUE, useBytes = TRUE)
  Encoding(padded) <- "bytes"
  names <- names[order(padded, method = "radix")]
  files <- paste0(sub("/*$", "/", folder), names, recycle0 = TRUE)
  inner <- dir.exists(files)
  if (any(inner)) {
    inform_fit(
      "Not reading the {listing('subfolder', names[inner])}; see {.arg recursive}.", "skipped"
    )
  }
  if (all(inner)) {
    abort_file(folder, "the folder has no files{if (!is.null(pattern)) ' that match' else ''}.",
      call = call
    )
  }
  files[!inner]
}

# list(blocks, skipped): the blocks of all files, and a table of those that were left out.
read_files <- function(files, options, skip_bad, call) {
  results <- read_in_turn(files, options)
  failed <- vapply(results, inherits, NA, "error")
  if (any(failed) && (!skip_bad || all(failed))) {
    abort_unreadable(results[failed][[1]], files, failed, call)
  }
  list(
    blocks = unlist(results[!failed], recursive = FALSE),
    skipped = if (any(failed)) report_skipped(files[failed], results[failed])
  )
}

# For each file its blocks, or its error, or NULL if the block of an earlier file holds its spectra.
read_in_turn <- function(files, options) {
  progress <- runtime("Reading spectra")$progress
  start <- proc.time()[[3]]
  results <- vector("list", length(files))
  done <- 0
  while (done < length(files)) {
    if (proc.time()[[3]] - start > 0.5) progress(done / length(files))
    at <- done <- done + 1
    results[[at]] <- tryCatch(cuvette_error_file = identity, {
      blocks <- parse_file(files[at], options)
      more <- if (length(blocks) == 1) read_alike(blocks[[1]], files, at)
      if (NROW(more) > 0) {
        done <- at + nrow(more) / nrow(blocks[[1]]$y)
        blocks[[1]]$y <- rbind(blocks[[1]]$y, more)
      }
      finish_blocks(blocks, files[at:done])
    })
  }
  results
}

abort_unreadable <- function(error, files, failed, call) {
  error$body <- c(
    error$body,
    x = if (sum(failed) > 1) paste0("Also unreadable: ", listing("file", files[failed][-1])),
    i = if (!all(failed)) "Choose the others with `pattern`, or go on with `skip_bad = TRUE`."
  )
  abort_again(error, call)
}

report_skipped <- function(files, errors) {
  problems <- gsub("\\s+", " ", cli::ansi_strip(vapply(errors, function(e) e$message[[1]], "")))
  shown <- utils::head(seq_along(files), 5)
  warn_fit(c(
    "Left out the {listing('file', files)}.",
    stats::setNames(sprintf("{problems[%d]}", shown), rep("x", length(shown))),
    i = "The attribute {.val skipped} of the result lists all of them, with the reasons."
  ), "skipped")
  new_table(list(file = files, problem = problems))
}

# The table that `code` returns, after reporting the notes on the files that are in it.
with_file_notes <- function(code) {
  notes <- list()
  table <- withCallingHandlers(code, cuvette_file_note = function(note) {
    notes[[length(notes) + 1]] <<- note
    invokeRestart("cuvette_note_taken")
  })
  report_notes(Filter(function(note) !note$file[1] %in% attr(table, "skipped")$file, notes))
  table
}

# One message or warning for each class of note, in the words of its first file.
report_notes <- function(notes) {
  classes <- vapply(notes, function(note) paste(note$class, note$warn), "")
  for (class in unique(classes)) {
    first <- notes[[match(class, classes)]]
    files <- unique(unlist(lapply(notes[classes == class], `[[`, "file")))
    report <- if (first$warn) warn_fit else inform_fit
    report(c(
      "In {quote_path(files[1])}, {first$text}.",
      i = if (length(files) > 1) "Likewise in {listing('file', files[-1])}."
    ), first$class)
  }
}
