# Excel workbooks, through readxl. Each worksheet is read like a table of text.

is_workbook <- function(source) {
  !is.null(workbook_extension(source))
}

# ".xlsx", ".xls" or NULL. Other programs use both containers too, so look for Excel's own part.
workbook_extension <- function(source) {
  holds <- function(part) length(grepRaw(part, all_bytes(source), fixed = TRUE)) > 0
  if (starts_with_bytes(source, 0x50, 0x4b, 3, 4)) {
    if (holds("xl/workbook.xml") || holds("xl/worksheets/") && !holds("xl/workbook.bin")) ".xlsx"
  } else if (starts_with_bytes(source, 0xd0, 0xcf, 0x11, 0xe0)) {
    if (holds(c(rbind(charToRaw("Workbook"), as.raw(0))))) ".xls"
  }
}

# Worksheets without spectra, such as notes, are passed over if another has some.
read_workbook <- function(source, options) {
  book <- open_workbook(source)
  tabs <- choose_tabs(book, options$sheet)
  found <- lapply(tabs, function(tab) {
    tryCatch(read_worksheet(book, tab, options), cuvette_error_no_spectra = identity)
  })
  empty <- vapply(found, inherits, NA, "error")
  # An unclear table is passed over only beside a larger one, as reference values are.
  unclear <- vapply(found, function(one) if (inherits(one, "error")) one$size %||% 0 else 0, 0)
  largest <- max(0, vapply(found[!empty], function(blocks) length(blocks[[1]]$y), 0))
  if (max(unclear) >= largest || (any(empty) && !is.null(options$sheet))) {
    stop(found[empty][[which.max(unclear[empty])]])
  }
  if (any(empty)) {
    named <- listing("sheet", tabs[empty])
    note_file(source$file, "skipped", paste("no spectra were found on the", named))
  }
  if (sum(!empty) == 1) {
    return(found[!empty][[1]])
  }
  join_worksheets(found[!empty], tabs[!empty], source$file, chosen = !is.null(options$sheet))
}

# `found` has the blocks of each of the `tabs`. A lone spectrum is named after its worksheet.
join_worksheets <- function(found, tabs, file, chosen) {
  axes <- unique(lapply(found, function(blocks) sort(blocks[[1]]$x)))
  if (length(axes) > 1 && !chosen) {
    abort_file(file, "the {listing('sheet', tabs)} have tables with different axes.",
      hint = "Say which to read with {.arg sheet}.", class = "layout"
    )
  }
  unlist(Map(function(blocks, tab) {
    lone <- nrow(blocks[[1]]$y) == 1 && is.null(blocks[[1]]$columns[["sample"]])
    with_block_columns(blocks, list(sheet = tab, sample = if (lone) tab))
  }, found, tabs), recursive = FALSE)
}

read_worksheet <- function(book, tab, options) {
  sheet <- worksheet(book, tab, options$decimal)
  blocks <- tryCatch(table_spectra(sheet, options), cuvette_error_layout = function(error) {
    if (!inherits(error, "cuvette_error_no_spectra")) error$size <- sum(sheet$counts)
    stop(structure(error, class = union("cuvette_error_no_spectra", class(error))))
  })
  if (anyNA(blocks[[1]]$y)) {
    note_file(book$file, "missing", warn = TRUE, paste(
      "the", listing("sheet", tab), "has values that are missing: their cells are empty, or hold",
      "an error such as #DIV/0!"
    ))
  }
  blocks
}

# list(file, size, path, tabs). readxl goes by the extension, so it gets a copy with the right one,
# which lasts as long as the caller.
open_workbook <- function(source, frame = parent.frame()) {
  extension <- workbook_extension(source)
  path <- withr::local_tempfile(fileext = extension, .local_envir = frame)
  writeBin(all_bytes(source), path)
  book <- list(file = source$file, size = source$size, path = path)
  if (extension == ".xlsx") {
    parts <- in_workbook(book, utils::unzip(path, list = TRUE))
    check_file_size(book$file, sum(parts$Length))
    for (i in grep("^xl/worksheets/[^/]*[.]xml$", parts$Name)) check_extent(book, parts[i, ])
  }
  c(book, list(tabs = in_workbook(book, readxl::excel_sheets(path))))
}

# readxl makes every cell up to the last that is filled, so one stray cell can take all memory.
check_extent <- function(book, part) {
  connection <- withr::local_connection(in_workbook(book, unz(book$path, part$Name, "rb")))
  xml <- bytes_as_string(in_workbook(book, readBin(connection, "raw", part$Length)))
  filled <- "\\br=\"([A-Z]{1,3})([0-9]+)\"[^>/]*><(?!/)"
  found <- gregexpr(filled, xml, perl = TRUE, useBytes = TRUE)[[1]]
  # The lengths of their addresses bound the rows and columns, which spares most sheets the rest.
  digits <- attr(found, "capture.length")
  most <- 1e7 + 50 * length(found)
  if (26^max(digits[, 1]) * 10^max(digits[, 2]) <= most) {
    return()
  }
  Encoding(xml) <- "bytes"
  starts <- attr(found, "capture.start")
  longest <- function(k) {
    at <- which(digits[, k] == max(digits[, k]))
    substring(xml, starts[at, k], starts[at, k] + digits[at, k] - 1)
  }
  column <- max(longest(1))
  row <- max(as.numeric(longest(2)))
  if (row * sum((utf8ToInt(column) - 64) * 26^(nchar(column):1 - 1)) > most) {
    abort_file(
      book$file, "a sheet is nearly empty, but has cells as far as column {column} and this row.",
      sprintf("row %.0f", row), "Delete the stray cells."
    )
  }
}

in_workbook <- function(book, code, place = sprintf("before byte %.0f", book$size)) {
  tryCatch(suppressWarnings(code), error = function(error) {
    abort_file(book$file, "the workbook is cut short, damaged or locked with a password.", place,
      hint = "Open it in a spreadsheet program, and save it again."
    )
  })
}

choose_tabs <- function(book, wanted) {
  tabs <- if (is.numeric(wanted)) book$tabs[wanted] else wanted %||% book$tabs
  if (length(tabs) == 0 || !all(tabs %in% book$tabs)) {
    abort_file(book$file, "{.arg sheet} is {.val {wanted}}, but its sheets are {.val {book$tabs}}.")
  }
  tabs
}

# A worksheet as a sheet. Cells keep their types, so that no number passes through text.
worksheet <- function(book, tab, decimal) {
  table <- in_workbook(book, place = paste("sheet", quote_path(tab)), readxl::read_excel(
    book$path, tab,
    range = readxl::cell_limits(c(1, 1), c(NA, NA)), col_names = FALSE, col_types = "list",
    progress = FALSE, .name_repair = "minimal"
  ))
  values <- unlist(table, recursive = FALSE, use.names = FALSE)
  numeric <- vapply(values, is.numeric, NA)
  text <- !numeric & !is.na(values)
  cells <- matrix(ifelse(numeric, NA_character_, ""), nrow(table), ncol(table))
  cells[text] <- trim_cells(vapply(values[text], as.character, ""))
  origin <- list(
    lines = seq_len(nrow(table)), widths = rep(ncol(table), nrow(table)), file = book$file,
    tab = tab, sep = ""
  )
  sheet <- new_sheet(cells, origin, decimal)
  # Dropping blank rows and columns has left the numbers in their order.
  with_numbers(sheet, replace(sheet$numbers, is.na(sheet$cells), as.double(values[numeric])))
}
