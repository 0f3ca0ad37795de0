#' Read spectra from instrument files
#'
#' Reads files, or all files of a folder, into one table with a row for each spectrum. Join it to
#' reference values by `sample`, with [merge()] or dplyr, and give it to any model or to
#' [predict()][predict.cuvette_model]. The format is told from the content of each file.
#'
#' @section Formats:
#' * **JCAMP-DX**: `XYDATA`, plain or compressed (AFFN, PAC, SQZ, DIF, DUP), `XYPOINTS`, peak tables
#'   and compound files, but not `NTUPLES`. Factors are applied as written. Check values, line
#'   positions and `NPOINTS` must agree with the data; a `FIRSTY` that does not gives a warning.
#' * **Bruker OPUS**: the final result, such as absorbance after atmospheric compensation, and never
#'   a single beam or a report. The column `block` says which it is. Series (3D files) are not read.
#' * **Galactic SPC**: old and new, with one spectrum or many, and an even or a stored axis.
#' * **Text**, separated by tabs, semicolons, commas, bars or spaces, with decimal points or commas.
#'   Either the axis runs down the first column and each other column is a spectrum, or it runs
#'   along the header and each row is one. In that case, further columns are kept. Titles,
#'   footers, a row of totals and a column of remarks beside spectra in columns are passed over.
#'   Empty cells and `NA` are missing values; other text among the numbers is an error. So is a
#'   table without an axis.
#'
#' @section Names and axes:
#' A file with one spectrum gives it the file's name, without the extension, unless a row of text
#' names it. Spectra of a larger file have their own names, or else the file's name and a number.
#' Models take spectra with the same name for replicates, and never split them in validation. That
#' includes `oil.0` and `oil.1`, and files of one name in different folders; a message says so.
#'
#' All spectra must have the same axis, in either direction, to within 2% of a step; the first
#' gives the column names. Otherwise give `axis`. Curves are then interpolated as by
#' [prep_resample()], and each peak of a peak table is added to the nearest position.
#'
#' @section Bad files and limits:
#' A damaged, empty or foreign file is an error that gives its name and the line, or the byte
#' counted from 0. No file of a folder is passed over, except hidden ones and those that `pattern`
#' leaves out. A file may have up to 1 GB, and a compressed JCAMP-DX file up to a million points
#' and 8 more for each of its bytes.
#'
#' @param path Character vector of files or folders.
#' @param axis Positions to resample all spectra to, or `"shared"` for those of the first spectrum
#'   that all the others cover.
#' @param pattern Regular expression, in either case: read only the files of a folder whose names
#'   match it, as `"[.]spc$"`.
#' @param recursive Logical: read subfolders too?
#' @param block Whole numbers: which data tables of each compound JCAMP-DX file to read. The default
#'   is all, but leaves out peak tables beside full spectra, with a message.
#' @param layout String, for text: `"rows"` if each row is a spectrum and `"columns"` if each column
#'   is. Like `sep` and `decimal`, it is needed only if an error says that a file is ambiguous.
#' @param sep,decimal Strings, for text: the separator and the decimal mark.
#' @param encoding String: the encoding of text, such as `"windows-1252"` or `"UTF-16"`.
#' @returns A data frame with a row for each spectrum:
#' * `sample`, as text, and `file`.
#' * `x_unit` (such as `"1/cm"` or `"nm"`) and `y_unit`, or `NA` where the file does not say.
#' * As far as the files have them: `title`, `date`, `instrument`, `resolution`, `block`, and `z`,
#'   the time or other position in a series; and the other columns of a text file.
#' * `spectra`, a matrix whose column names are the axis, in the order of the file.
#' @references McDonald RS, Wilks PA (1988). JCAMP-DX: a standard form for exchange of infrared
#'   spectra in computer readable form. *Applied Spectroscopy* 42, 151-162.
#' @seealso [plot_spectra()], [preprocess()]
#' @examples
#' folder <- system.file("extdata", "spectra", package = "cuvette")
#' spectra <- read_spectra(folder)
#' spectra
#'
#' reference <- read.csv(system.file("extdata", "spectra-reference.csv", package = "cuvette"))
#' plot_spectra(merge(spectra, reference, by = "sample"), color = grade)
#' @export
read_spectra <- function(path, axis = NULL, pattern = NULL, recursive = FALSE, block = NULL,
                         layout = NULL, sep = NULL, decimal = NULL, encoding = NULL,
                         channel = NULL, sheet = NULL, skip_bad = FALSE) {
  call <- rlang::current_env()
  check_text_options(sep, decimal, encoding %||% "UTF-8", call)
  if (!is.null(axis)) {
    axis <- if (is.character(axis)) check_choice(axis, "shared") else check_axis(axis)
  }
  options <- list(
    block = vapply(block, check_count, 1L, arg = "block", call = call),
    layout = if (!is.null(layout)) check_choice(layout, c("rows", "columns", "long")),
    sep = sep, decimal = decimal, encoding = encoding,
    narrow_encoding = if (!is.null(encoding) && keeps_ascii(encoding)) encoding,
    channel = if (!is.null(channel)) check_string(channel),
    sheet = check_sheets(sheet, call)
  )
  files <- find_files(path, pattern, check_flag(recursive), call)
  check_flag(skip_bad)
  with_file_notes({
    read <- read_files(files, options, skip_bad, call)
    table <- join_blocks(read$blocks, axis, call)
    attr(table, "skipped") <- read$skipped
    table
  })
}

keeps_ascii <- function(encoding) {
  identical(decode_text("ab", encoding), "ab")
}

check_sheets <- function(sheet, call) {
  if (is.numeric(sheet)) {
    return(vapply(sheet, check_count, 1L, arg = "sheet", call = call))
  }
  if (!is.null(sheet) && (!is.character(sheet) || anyNA(sheet))) {
    abort_argument(sheet, "the names or numbers of worksheets", "sheet", call)
  }
  sheet
}

#' @export
print.cuvette_spectra <- function(x, ...) {
  if (is.null(describe_spectra(x))) {
    return(NextMethod())
  }
  write_text(describe_spectra(x))
  shown <- utils::head(as.data.frame(x)[names(x) != "spectra"], 10)
  text <- vapply(shown, is.character, NA)
  shown[text] <- lapply(shown[text], shorten)
  print(shown, ...)
  if (nrow(x) > 10) {
    write_text(paste0("... and ", counted(nrow(x) - 10, "more row"), "."))
  }
  invisible(x)
}

describe_spectra <- function(x) {
  if (is_spectra_table(x) && !is.null(parse_axis(colnames(x$spectra)))) {
    unit <- shared_value(x[["x_unit"]])
    paste0(
      counted(nrow(x), "spectrum", "spectra"), " of ", describe_axis(colnames(x$spectra)),
      if (!is.null(unit)) paste0(" ", unit), ", in the column `spectra`."
    )
  }
}
