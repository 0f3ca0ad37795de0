# Times cuvette beside its peers, after checking that their answers agree.
#
#   Rscript inst/bench/run.R [pattern] [--shape=NAME] [--scaling] [--out=FILE]
#
# `pattern` selects cases by "file: name". --scaling adds peak memory, growth with ten times the
# rows, two threads against one, and each SIMD level. Peers that are not installed are left out.
# CUVETTE_PYTHON names a Python with scikit-learn and, optionally, Intel's extension. Linux only.

suppressPackageStartupMessages(library(cuvette))
options(cuvette.threads = 1, width = 200, cli.progress_show_after = Inf)

here <- dirname(sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE)))
for (file in list.files(file.path(here, "harness"), "\\.R$", full.names = TRUE)) {
  source(file)
}

arguments <- commandArgs(TRUE)
flag <- function(name) sub(".*?=", "", grep(paste0("^--", name), arguments, value = TRUE))
pattern <- c(grep("^--", arguments, value = TRUE, invert = TRUE), "")[1]

rows <- list()
for (case in read_cases(file.path(here, "cases"))) {
  wanted <- length(flag("shape")) == 0 | names(case$shapes) %in% flag("shape")
  for (shape in names(case$shapes)[wanted & grepl(pattern, paste0(case$family, ": ", case$name))]) {
    row <- run_case(case, shape, scaling = length(flag("scaling")) > 0)
    if (!is.null(row)) {
      print_row(row)
      rows <- c(rows, list(row))
    }
  }
}
if (length(flag("out")) > 0) {
  results <- do.call(rbind, rows)
  results[] <- lapply(results, function(x) if (is.double(x)) signif(x, 4) else x)
  table <- utils::capture.output(utils::write.csv(results, row.names = FALSE))
  writeLines(c(paste("#", describe_machine()), table), flag("out"))
}
