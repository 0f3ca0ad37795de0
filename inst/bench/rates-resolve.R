# Measures the level and power of the tests of ASCA, and the false alarms of robust PCA.
#
#   Rscript inst/bench/rates-resolve.R [data sets]
#
# The default is 1,000 data sets for ASCA, and a tenth as many for robust PCA.

suppressPackageStartupMessages(library(cuvette))
options(cuvette.threads = 1, cuvette.progress = FALSE)
times <- as.integer(c(commandArgs(TRUE), 1000)[1])
set.seed(1)

noise <- function(n, p) matrix(stats::rnorm(n * p), n)
report <- function(name, rates) {
  cat(name, sprintf("| %s %.3f", rownames(rates), rowMeans(rates)), "\n")
}

# The share of p-values of at most 0.05. Subjects lie within the levels of `a`.
asca_rates <- function(name, sizes, subjects = 0, lost = 0, p = 40, uneven = 0) {
  report(name, replicate(times, {
    table <- expand.grid(a = gl(3, 1), b = gl(2, 1), copy = 1:3)
    table$subject <- interaction(table$a, table$copy)
    effect <- function(factor, size) size * noise(nlevels(factor), p)[factor, ]
    table$y <- effect(table$a, sizes[1]) + effect(table$b, sizes[2]) +
      effect(table$subject, subjects) + noise(18, p) * exp(stats::rnorm(18, sd = uneven))
    table <- table[sample(18, 18 - lost), ]
    fit <- fit_asca(y ~ a * b, table, 99, groups = if (subjects > 0) table$subject)
    stats::setNames(tidy(fit)$p.value[1:3] <= 0.05, c("a", "b", "a:b"))
  }))
}

asca_rates("noise", c(0, 0))
asca_rates("noise in 2 variables", c(0, 0), p = 2)
asca_rates("noise in 1,000 variables; two rows lost", c(0, 0), p = 1000, lost = 2)
asca_rates("some rows far noisier; two rows lost", c(0, 0), uneven = 0.7, lost = 2)
asca_rates("a is 100 times the noise, b 0.5 times; two rows lost", c(100, 0.5), lost = 2)
asca_rates("subjects differ, b is large; two rows lost", c(0, 10), subjects = 2, lost = 2)

# Seven subjects, each measured twice, are too few to permute.
pairs <- expand.grid(time = gl(2, 1), subject = gl(7, 1))
pairs$diet <- factor(c(1, 1, 1, 2, 2, 3, 3))[pairs$subject]
for (size in c(0, 1)) {
  report(paste("seven pairs, time is", size, "times the noise"), replicate(times, {
    pairs$y <- noise(14, 40) + size * noise(2, 40)[pairs$time, ]
    fit <- fit_asca(y ~ time * diet, pairs, 99, groups = pairs$subject)
    stats::setNames(tidy(fit)$p.value[1:3] <= 0.05, c("time", "diet", "time:diet"))
  }))
}

for (n in c(15, 25, 40, 100)) {
  report(paste("robust PCA,", n, "x 200, at 1%"), replicate(times / 10, {
    loadings <- noise(3, 200)
    spectra <- function(n) noise(n, 3) %*% loadings + 0.1 * noise(n, 200)
    fit <- fit_pca(spectra(n), 3, "robust")
    flags <- function(table) c(q = mean(table$.outlier), t2 = mean(table$.extrapolation))
    c(training = flags(augment(fit)), new = flags(augment(fit, spectra(200))))
  }))
}
