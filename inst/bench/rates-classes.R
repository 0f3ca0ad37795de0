# Measures how many members SIMCA accepts, and how often a permutation test passes noise.
#
#   Rscript inst/bench/rates-classes.R [simca|permutation] [data sets]
#
# The default is both, with 200 data sets for each case. With mdatools installed, its rejection of
# strangers is given too, at the limit that truly accepts 95% of members.

suppressPackageStartupMessages(library(cuvette))
options(cuvette.threads = 1, cuvette.progress = FALSE)
arguments <- c("simca|permutation", "200")
arguments[seq_along(commandArgs(TRUE))] <- commandArgs(TRUE)
sets <- seq_len(as.integer(arguments[2]))

noise <- function(rows, columns, sd = 1) matrix(stats::rnorm(rows * columns, sd = sd), rows)

# Members have three components and white noise. Strangers have a fourth, or too much of the three.
one_class <- function(seed, n, scans, p = 200) {
  set.seed(seed)
  loadings <- c(3, 2, 1, 1) * noise(4, p, 0.25)
  draw <- function(n, foreign = 0, spread = 1) {
    cbind(noise(n, 3, spread), foreign) %*% loadings + noise(n, p, 0.3)
  }
  scan <- function(x) x + noise(nrow(x), p, 0.05)
  groups <- rep(seq_len(n), each = scans)
  x <- scan(draw(n)[groups, ])
  new <- scan(rbind(draw(300), draw(100, foreign = 0.7), draw(100, spread = 4)))
  set <- rep(1:3, c(300, 100, 100))
  rejected <- function(d) tapply(d > stats::quantile(d[set == 1], 0.95), set, mean)[2:3]
  ours <- predict(fit_simca(x, groups = groups), new, type = "scores")
  theirs <- if (requireNamespace("mdatools", quietly = TRUE)) {
    peer <- mdatools::pca(x, 3, lim.type = "ddmoments")
    found <- predict(peer, new)
    weight <- function(limits) limits[4, 3] / limits[3, 3]
    weight(peer$T2lim) * found$T2[, 3] + weight(peer$Qlim) * found$Q[, 3]
  }
  c(mean(ours[set == 1] <= 1), rejected(ours), if (is.null(theirs)) c(NA, NA) else rejected(theirs))
}

if (grepl(arguments[1], "simca")) {
  for (case in list(c(20, 1), c(20, 3), c(50, 1), c(200, 1))) {
    rates <- rowMeans(sapply(sets, one_class, case[1], case[2]))
    cat(sprintf(
      "n=%3d x %d scans | accepted %.3f | strangers rejected %.3f %.3f | mdatools %.3f %.3f\n",
      case[1], case[2], rates[1], rates[2], rates[3], rates[4], rates[5]
    ))
  }
}

one_test <- function(seed, classes, scans, n = 20) {
  set.seed(seed)
  groups <- rep(seq_len(n), each = scans)
  x <- noise(n, 50)[groups, ] + noise(n * scans, 50, 0.05)
  y <- if (classes) factor(rep_len(1:2, n)) else stats::rnorm(n)
  fit <- suppressWarnings(fit_pls(x, y[groups], max_ncomp = 3, groups = groups, folds = 5))
  permutation_test(fit, 19)$p_value
}

if (grepl(arguments[1], "permutation")) {
  for (case in list(c(0, 1), c(0, 3), c(1, 1), c(1, 3))) {
    p <- sapply(sets, one_test, case[1], case[2])
    cat(sprintf(
      "%-7s x %d scans | p <= 0.05 in %.3f, p <= 0.2 in %.3f\n",
      c("numbers", "classes")[case[1] + 1], case[2], mean(p <= 0.05), mean(p <= 0.2)
    ))
  }
}
