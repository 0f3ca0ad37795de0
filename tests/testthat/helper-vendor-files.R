# Writers of the vendors' binary files, from their layouts.

u16 <- function(values) as_bytes(as.integer(values), 2)
u32 <- function(values) as_bytes(as.integer(values), 4)
u64 <- function(values) u32(rbind(values, 0))
f32 <- function(values) as_bytes(as.double(values), 4)
f64 <- function(values) as_bytes(as.double(values), 8)

# `y` is a list of spectra. With `titles` the file is a group.
omnic_bytes <- function(y, ends = c(4000, 3000), titles = NULL, codes = c(1, 17)) {
  parts <- unlist(recursive = FALSE, lapply(seq_along(y), function(i) {
    header <- byte_block(140,
      "4" = u32(length(y[[i]])), "8" = as.raw(codes[1]), "12" = as.raw(codes[2]), "16" = f32(ends)
    )
    title <- if (!is.null(titles)) byte_block(260, "0" = charToRaw(titles[i]), "256" = u32(86400))
    c(
      list("2" = header, "27" = raw(10), "3" = f32(y[[i]])),
      if (!is.null(title)) list("107" = title)
    )
  }))
  starts <- 304 + 16 * length(parts) + cumsum(lengths(parts)) - lengths(parts)
  directory <- Map(function(key, at, size) {
    byte_block(16, "0" = as.raw(as.integer(key)), "2" = u32(c(at, size)))
  }, names(parts), starts, lengths(parts))
  header <- byte_block(304,
    "0" = charToRaw("Spectral Data File"), "30" = c(charToRaw("caf"), as.raw(0xe9)),
    "294" = u16(length(parts)), "296" = u32(1866376980)
  )
  c(header, unlist(c(directory, parts), use.names = FALSE))
}

perkin_elmer_bytes <- function(y, ends = c(4000, 3000), points = length(y), limits = range(y)) {
  block <- function(id, ...) c(u16(id), u32(length(c(...))), ...)
  text <- function(id, text) block(id, u16(c(29987, nchar(text))), charToRaw(text))
  c(byte_block(44, "0" = charToRaw("PEPE2D constant interval DataSet file")), block(
    120,
    # The history holds blocks with the ids of the real ones.
    block(35711, block(35698, u16(29981), f64(1:2))),
    block(35698, u16(29981), f64(ends)), block(35699, u16(29981), f64(limits)),
    block(35701, u16(29995), u32(points)), text(35703, "cm-1"), text(35704, "%T"),
    block(35708, u16(29974), u32(8 * length(y)), f64(y)), text(35713, "film")
  ))
}

asd_bytes <- function(y, reference = NULL, taken = TRUE, real = f64, note = "") {
  header <- byte_block(484,
    "0" = charToRaw(if (is.null(reference)) "ASD" else "as8"), "160" = u16(c(0, 5, 14, 9, 2, 124)),
    "186" = as.raw(1), "191" = f32(c(350, 2)), "199" = as.raw(if (length(real(1)) == 8) 2 else 0),
    "204" = u16(length(y))
  )
  c(header, real(y), if (!is.null(reference)) {
    c(u16(-taken), f64(1:2), u16(nchar(note)), charToRaw(note), real(reference))
  })
}

# `y` and `values` have a row for each sample. Each of the `segments` is an even axis.
foss_bytes <- function(y, segments, names, values, deleted = logical(nrow(y))) {
  header <- byte_block(896,
    "0" = u16(c(2, sum(!deleted), sum(deleted), ncol(y), ncol(values))),
    "160" = u16(c(length(segments), lengths(segments), 77)), "202" = u16(1),
    "204" = f32(sapply(segments, min)), "232" = f32(sapply(segments, function(x) x[2] - x[1])),
    "260" = f32(sapply(segments, max)),
    "384" = unlist(lapply(colnames(values), function(name) byte_block(16, "0" = charToRaw(name))))
  )
  records <- lapply(seq_len(nrow(y)), function(i) {
    c(
      byte_block(256, "0" = charToRaw(names[i]), "15" = as.raw(deleted[i])),
      byte_block(128 * ceiling(ncol(y) / 32), "0" = f32(y[i, ])),
      byte_block(128, "0" = f32(values[i, ]))
    )
  })
  c(header, unlist(records), raw(16 * nrow(y)))
}

# `y` has a row for each spectrum. `places` is a list of their coordinates, named by kind.
renishaw_bytes <- function(y, x, places = list(), capacity = nrow(y)) {
  block <- function(name, ...) c(charToRaw(name), u32(0), u64(16 + length(c(...))), ...)
  lists <- Map(function(kind, values) {
    c(u32(c(kind, 5)), raw(16), byte_block(8 * capacity, "0" = f64(values)))
  }, names(places), places)
  c(
    byte_block(512,
      "0" = c(charToRaw("WDF1"), u32(1), u64(512)), "60" = u32(length(x)),
      "64" = u64(c(capacity, nrow(y))), "84" = u32(c(1, length(x), length(places))),
      "132" = u32(if (length(places) > 0) 3 else 1), "152" = u32(6)
    ),
    block("DATA", byte_block(4 * capacity * length(x), "0" = f32(t(y)))),
    block("XLST", u32(c(1, 1)), f32(x)),
    if (length(places) > 0) block("ORGN", u32(length(places)), unlist(lists, use.names = FALSE))
  )
}

# Returns the path of the header. `...` are its keys, with dots for spaces.
local_envi <- function(data, ..., name = "cube.img", envir = parent.frame()) {
  file <- local_file(data, name, envir = envir)
  keys <- list(...)
  values <- vapply(keys, function(value) {
    if (length(value) > 1) paste0("{\n ", paste(value, collapse = ",\n "), "}") else paste(value)
  }, "")
  header <- sub("[.][a-z]+$", ".hdr", file)
  writeLines(c("ENVI", "; a {remark", paste(chartr(".", " ", names(keys)), "=", values)), header)
  header
}

# Each argument is a list of the rows of a worksheet. Cells that spell a number are stored as one.
local_workbook <- function(..., name = "data.xlsx", envir = parent.frame()) {
  testthat::skip_if_not_installed("openxlsx")
  book <- openxlsx::createWorkbook()
  sheets <- list(...)
  for (tab in names(sheets)) {
    openxlsx::addWorksheet(book, tab)
    rows <- strsplit(sheets[[tab]], ",", fixed = TRUE)
    for (i in which(lengths(rows) > 0)) {
      cells <- lapply(rows[[i]], function(cell) {
        if (grepl("^0[0-9]", cell)) cell else utils::type.convert(cell, as.is = TRUE)
      })
      openxlsx::writeData(book, tab, as.data.frame(cells), startRow = i, colNames = FALSE)
    }
  }
  file <- file.path(withr::local_tempdir(.local_envir = envir), "book.xlsx")
  openxlsx::saveWorkbook(book, file)
  file.rename(file, file.path(dirname(file), name))
  file.path(dirname(file), name)
}

# A file that is cut at any of many places is refused with its name and the byte.
expect_cuts_refused <- function(bytes, from = 30) {
  for (size in unique(round(seq(from, length(bytes) - 1, length.out = 8)))) {
    expect_unreadable(bytes[seq_len(size)], "byte [0-9]")
  }
}
