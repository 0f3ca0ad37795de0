# Small text files from one instrument. Finding the layout of a file costs far more than reading its
# numbers, so the files that follow it and are like it go through one call of fread(). A file is
# alike if it has the same lines around its table, but for the digits of titles, and the same axis.

# Where a table of an axis and its spectra lies in its file; NULL unless it fills whole lines there.
table_origin <- function(sheet, rows, columns, headers) {
  lines <- sheet$lines[rows]
  plain <- all(is.null(sheet$tab), sheet$margin == 0, sheet$decimal != sheet$sep)
  if (plain && all(diff(lines) == 1, columns == seq_along(columns))) {
    list(
      first = lines[1], last = max(lines), header = min(sheet$lines[headers], lines[1]),
      width = sheet$widths[rows[1]], sep = sheet$sep, decimal = sheet$decimal
    )
  }
}

# The spectra of the files after the one `at`, which gave `block`, as far as they are alike.
read_alike <- function(block, files, at) {
  if (is.null(block$origin) || at == length(files) || length(find_markers_cpp(block$y)) > 0) {
    return(NULL)
  }
  model <- cut_around_table(normalizePath(files[at]), file.size(files[at]), block$origin)
  if (is.null(model)) {
    return(NULL)
  }
  found <- list()
  # Batches grow, so that little is read in vain where files differ.
  size <- 2
  while (at < length(files)) {
    batch <- files[at + seq_len(min(size, length(files) - at))]
    y <- read_batch(batch, model, block)
    found <- c(found, list(y))
    if (NROW(y) < length(batch) * nrow(block$y)) break
    at <- at + length(batch)
    size <- min(4 * size, ceiling(2^23 / length(model$table)))
  }
  do.call(rbind, found)
}

# list(frame, table) as bytes, or NULL for a file that is too short or too large.
cut_around_table <- function(file, size, origin) {
  if (is.na(size) || size == 0 || size > 2^20) {
    return(NULL)
  }
  newline <- as.raw(10)
  bytes <- readBin(file, "raw", size)
  if (!identical(bytes[length(bytes)], newline)) bytes <- c(bytes, newline)
  ends <- c(0L, grepRaw(newline, bytes, fixed = TRUE, all = TRUE))
  if (length(ends) <= origin$last) {
    return(NULL)
  }
  titles <- bytes[seq_len(ends[origin$header])]
  before <- ends[origin$first]
  after <- ends[origin$last + 1]
  list(
    frame = list(
      titles[titles < as.raw(48) | titles > as.raw(57)],
      bytes[length(titles) + seq_len(before - length(titles))],
      bytes[after + seq_len(length(bytes) - after)]
    ),
    table = if (after - before == length(bytes)) bytes else bytes[(before + 1L):after]
  )
}

# The spectra of the leading `files` that are like the `model`; NULL if there are none.
read_batch <- function(files, model, block) {
  sizes <- replace(file.size(files), file.access(files, 4) != 0 | dir.exists(files), NA)
  paths <- normalizePath(files, mustWork = FALSE)
  path <- withr::local_tempfile()
  connection <- file(path, "wb")
  count <- 0
  for (i in seq_along(files)) {
    parts <- cut_around_table(paths[i], sizes[i], block$origin)
    if (!identical(parts$frame, model$frame)) break
    writeBin(parts$table, connection)
    count <- i
  }
  close(connection)
  if (count > 0) batch_spectra(read_numbers(path, block$origin), count, block)
}

batch_spectra <- function(table, count, block) {
  points <- length(block$x)
  used <- seq_len(nrow(block$y) + 1)
  plain <- length(table) == block$origin$width && length(table[[1]]) == count * points &&
    all(vapply(table[used], is.numeric, NA), is.na(unlist(table[-used])))
  if (!plain) {
    return(NULL)
  }
  y <- as.double(unlist(table[used[-1]], use.names = FALSE))
  # A file with a gap or a marker is read on its own, which reports it.
  odd <- c(which(!is.finite(y)), find_markers_cpp(y))
  moved <- which(!(abs(table[[1]] - block$x) <= axis_slack(block$x)) | is.na(table[[1]]))
  alike <- min(count, (c(odd, moved) - 1) %/% points %% count)
  # `y` runs along the axis, then through the files, then through the columns of a file.
  dim(y) <- c(points, length(y) / points)
  take_cells(y, seq_len(points), outer((used[-1] - 2) * count, seq_len(alike), "+"), TRUE)
}
