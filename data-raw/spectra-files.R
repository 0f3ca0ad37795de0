# Writes the example files of read_spectra(): simulated infrared spectra of six lots.
source("tests/testthat/helper-spectra-files.R")
set.seed(1)
folder <- "inst/extdata/spectra"
dir.create(folder, showWarnings = FALSE)

x <- seq(4000, 400, -2)
bands <- 1 / (1 + (outer(x, c(3350, 2920, 2850, 1740, 1640, 1460, 1160, 720), "-") /
  rep(c(160, 25, 18, 12, 35, 18, 40, 14), each = length(x)))^2)
water <- c(2.1, 2.6, 1.8, 7.4, 8.3, 6.9)
for (i in seq_along(water)) {
  heights <- c(water[i] / 20, 0.8, 0.5, 0.9, water[i] / 35, 0.25, 0.45, 0.15)
  y <- round(drop(bands %*% heights) + runif(1, 0, 0.08) + rnorm(length(x), sd = 2e-4), 4)
  file <- file.path(folder, paste0("lot", i, c(".jdx", ".spc")[(i - 1) %% 2 + 1]))
  title <- paste("Simulated lot", i)
  if (endsWith(file, "spc")) {
    writeBin(spc_bytes(list(y), x, title = title), file)
  } else {
    writeLines(jcamp_lines(difdup_lines(x, round(1e4 * y)),
      "DATA TYPE" = "INFRARED SPECTRUM", XUNITS = "1/CM", YUNITS = "ABSORBANCE", XFACTOR = 1,
      YFACTOR = "0.0001", FIRSTX = 4000, LASTX = 400, NPOINTS = length(x), FIRSTY = y[1],
      title = title
    ), file)
  }
}
grade <- rep(c("dry", "moist"), each = 3)
reference <- data.frame(sample = paste0("lot", 1:6), grade, water)
write.csv(reference, "inst/extdata/spectra-reference.csv", row.names = FALSE, quote = FALSE)
