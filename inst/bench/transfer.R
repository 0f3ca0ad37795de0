# Measures transfers on public data that may not be shipped: the tablets of the IDRC 2002 shootout,
# and Cargill's corn. Prints the test error on the second instrument over that on the first, and the
# coverage and flags there, as means of 20 draws of 10 standards.
#
#   Rscript inst/bench/transfer.R <folder with tablets.rds and corn.rds> [method ...]

suppressPackageStartupMessages(library(cuvette))
arguments <- commandArgs(TRUE)
methods <- if (length(arguments) > 1) arguments[-1] else c("pds", "epo", "slope-bias")
derivative <- prep_savgol(11, derivative = 1)

measure <- function(first, second, response, test, prep) {
  fit <- fit_pls(first$spectra[!test, ], first[[response]][!test], prep = prep, seed = 1)
  check <- function(model, table) {
    validate_model(model, table$spectra[test, ], table[[response]][test])
  }
  own <- check(fit, first)$errors$rmse
  set.seed(1)
  draws <- replicate(20, sample(which(!test), 10), simplify = FALSE)
  found <- vapply(methods, function(method) {
    rowMeans(vapply(draws, function(rows) {
      moved <- transfer_model(fit, first$spectra[rows, ], second$spectra[rows, ], method)
      result <- check(moved, second)
      c(result$errors$rmse / own, result$errors$coverage, mean(result$predictions$outlier))
    }, c(ratio = 1, coverage = 1, flagged = 1)))
  }, numeric(3))
  cat(response, ": RMSEP", own, "; without transfer", check(fit, second)$errors$rmse / own, "\n")
  print(round(found, 3))
}

tablets <- readRDS(file.path(arguments[1], "tablets.rds"))
tablets <- split(tablets[!tablets$suspect & tablets$set %in% c("calibrate", "test"), ], ~instrument)
test <- tablets[[1]]$set == "test"
measure(tablets[[1]], tablets[[2]], "assay", test, list(derivative, prep_snv()))

corn <- split(readRDS(file.path(arguments[1], "corn.rds")), ~instrument)
for (response in c("oil", "protein")) {
  measure(corn$m5, corn$mp5, response, 1:80 %% 4 == 3, derivative)
}
