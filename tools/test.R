# Installs cuvette and what it needs, then runs the tests. Those that compare with another
# package are skipped unless it is installed.
# Usage: Rscript tools/test.R [pattern of test files]

source("tools/setup.R")
install_cuvette(also = "testthat")

Sys.setenv(NOT_CRAN = "true")
results <- as.data.frame(testthat::test_dir(
  "tests/testthat",
  filter = if (length(commandArgs(TRUE)) > 0) commandArgs(TRUE)[1],
  package = "cuvette", load_package = "installed", reporter = "check", stop_on_failure = FALSE
))
failed <- results$failed > 0 | results$error | results$warning > 0
passed <- !failed & !results$skipped
cat(sum(passed), "passed,", sum(failed), "failed,", sum(results$skipped), "skipped\n")
quit(status = as.integer(any(failed)))
