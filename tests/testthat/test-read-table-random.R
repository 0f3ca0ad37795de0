# Random tables, written in every layout and dialect. Each must come back as it was, or end in a
# question. CUVETTE_TABLES sets their number.

awkward_names <- c(
  "Biomass", "microwave", "10 ppm", "20 ppm", "Total", "007", "1.10", "1.1", "a,b", "x;y",
  "5\" pipe", "Dark", "Reference", "sd", "\u00b5g", "{oil}", "#3", "2024-03-09", "1e3", "TRUE",
  "Energy", "A", "T", "film_A2", "it's", "shift 2", "Mass", "=1+1", "50%", "blank"
)

random_spectra <- function() {
  pick <- function(...) list(...)[[sample.int(...length(), 1)]]
  count <- pick(1, 2, 3, 6, 12, 25)
  points <- pick(3, 4, 8, 25, 60, 300)
  steps <- pick(1, 2, 0.5, 3.857, stats::runif(points, 1, 2), sample(c(10, 30, 150), points, TRUE))
  x <- pick(identity, rev)(round(pick(400, 1100, 2.5, 50) + cumsum(rep_len(steps, points)), 3))
  y <- pick(
    round(matrix(stats::rnorm(count * points), count), 4),
    round(outer(1 + seq_len(count), sort(stats::runif(points))), 5) + 1e-5,
    matrix(stats::rpois(count * points, pick(3, 5000)), count)
  )
  names <- pick(
    sample(awkward_names, count), paste0("S", seq_len(count)), seq_len(count), 100 + seq_len(count),
    sort(sample(900, count)), paste(10 * seq_len(count), "ppm"), sample(900, count)
  )
  sep <- pick(",", ";", "\t", "|", " ")
  list(
    x = x, y = y, names = as.character(names), sep = sep,
    decimal = if (sep == ",") "." else pick(".", ","), layout = pick("rows", "columns", "long"),
    axis_label = pick("nm", "Wavelength (nm)", "cm-1", "t", ""),
    sample_label = pick("sample", "ID", "oil", ""),
    title = pick(NULL, NULL, c("Study 7, week 2", "")), eol = pick("\n", "\r\n")
  )
}

table_lines <- function(case) {
  number <- function(values) chartr(".", case$decimal, as.character(values))
  text <- function(cells) {
    quoted <- grepl("[,;\" ]|^$", cells)
    replace(cells, quoted, paste0("\"", gsub("\"", "\"\"", cells[quoted]), "\""))
  }
  y <- matrix(number(case$y), nrow(case$y))
  cells <- switch(case$layout,
    rows = cbind(text(c(case$sample_label, case$names)), rbind(number(case$x), y)),
    columns = rbind(text(c(case$axis_label, case$names)), cbind(number(case$x), t(y))),
    long = rbind(
      text(c(case$sample_label, case$axis_label, "value")),
      cbind(rep(text(case$names), each = ncol(y)), number(case$x), c(t(y)))
    )
  )
  c(case$title, apply(cells, 1, paste, collapse = case$sep))
}

# "same", "question" or "wrong".
outcome <- function(case, file, ...) {
  table <- tryCatch(suppressMessages(read_spectra(file, ...)), cuvette_error_file = identity)
  if (inherits(table, "error")) {
    return(if (grepl("`(layout|decimal|sep)", conditionMessage(table))) "question" else "wrong")
  }
  # A lone spectrum may be named after its file, and numbers under "oil" are a property.
  named <- nrow(case$y) == 1 || identical(table$sample, case$names) ||
    identical(table[["oil"]], suppressWarnings(as.numeric(case$names)))
  same <- isTRUE(all.equal(as.numeric(colnames(table$spectra)), case$x)) &&
    isTRUE(all.equal(as.vector(table$spectra), as.double(case$y)))
  if (named && same) "same" else "wrong"
}

test_that("random tables give the same spectra back, or a question that `layout` answers", {
  seeds <- seq_len(as.integer(Sys.getenv("CUVETTE_TABLES", "300")))
  outcomes <- vapply(seeds, function(seed) {
    case <- withr::with_seed(seed, random_spectra())
    file <- local_file(table_lines(case), eol = case$eol)
    c(outcome(case, file), outcome(case, file, layout = case$layout, decimal = case$decimal))
  }, c("", ""))
  expect_equal(which(outcomes[1, ] == "wrong"), integer())
  expect_equal(which(outcomes[2, ] != "same"), integer())
  expect_lt(mean(outcomes[1, ] == "question"), 0.2)
})

test_that("a mangled table or header ends in spectra or in an error about the file", {
  tokens <- c(lapply(c("\n", ",", ";", "\"", " ", "-", "{", "}", "e9", "#", "nm"), charToRaw), list(
    as.raw(0), as.raw(0xb5), raw()
  ))
  mangle <- function(bytes) {
    for (at in sample(length(bytes), 3)) {
      bytes <- c(head(bytes, at), sample(tokens, 1)[[1]], bytes[-seq_len(at + sample(0:6, 1))])
    }
    bytes
  }
  header <- local_envi(f32(1:24),
    samples = 3, lines = 2, bands = 4, data.type = 4, interleave = "bil", wavelength = 5:8
  )
  envi <- readBin(header, "raw", 1000)
  classes <- vapply(seq_len(as.integer(Sys.getenv("CUVETTE_TABLES", "300")) / 2), function(seed) {
    withr::local_seed(seed)
    file <- if (seed %% 5 == 0) header else local_file(table_lines(random_spectra()))
    writeBin(mangle(if (seed %% 5 == 0) envi else readBin(file, "raw", 1e6)), file)
    read <- function() suppressMessages(suppressWarnings(read_spectra(file), "cuvette_warning"))
    inherits(
      tryCatch(read(), warning = identity, error = identity), c("cuvette_spectra", "cuvette_error")
    )
  }, NA)
  expect_equal(which(!classes), integer())
})
