# Times cuvette beside its peers, after checking that their answers agree.
#
#   Rscript inst/bench/run.R [pattern] [--shape=NAME] [--scaling] [--out=FILE]
#
# `pattern` selects cases by "file: name". --scaling adds peak memory, growth with ten times the
# rows, two threads against one, and each SIMD level, for work of 10 ms or more. --out puts each
# row into a file, in place of an older one for the same work and shape. Peers that are not
# installed are left out.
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

for (case in read_cases(file.path(here, "cases"))) {
  wanted <- length(flag("shape")) == 0 | names(case$shapes) %in% flag("shape")
  for (shape in names(case$shapes)[wanted & grepl(pattern, paste0(case$family, ": ", case$name))]) {
    row <- try(run_case(case, shape, scaling = length(flag("scaling")) > 0))
    if (is.data.frame(row)) {
      print_row(row)
      for (file in flag("out")) save_row(row, file)
    }
  }
}
