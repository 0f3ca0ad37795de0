# Measures the rates that models state, on new samples and averaged over training sets.
#
#   Rscript inst/bench/rates.R [pattern] [training sets]
#
# `pattern` selects among the studies at the end. The default is 200 training sets.

suppressPackageStartupMessages(library(cuvette))
options(cuvette.threads = 1, cuvette.progress = FALSE, width = 200)
arguments <- commandArgs(TRUE)
times <- as.integer(c(arguments[-1], 200)[1])

# Four bands with an offset and white noise. Replicates share a sample's amounts and a part of its
# noise, as repeated scans of one cup do.
spectra <- function(n, p = 50, scans = 1) {
  at <- seq(0, 1, length.out = p)
  bands <- t(sapply(c(0.2, 0.4, 0.55, 0.8), function(center) exp(-((at - center) / 0.1)^2)))
  noise <- function(rows) matrix(stats::rnorm(rows * p, sd = 0.01), rows)
  amounts <- matrix(stats::runif(4 * n), n)
  rows <- rep(seq_len(n), each = scans)
  x <- (amounts %*% bands + noise(n))[rows, ] + noise(n * scans) / 2
  colnames(x) <- 1000 + 2 * seq_len(p)
  list(x = x, amount = amounts[rows, 1], sample = rows)
}

with_response <- function(d, relative) {
  truth <- 1 + 19 * d$amount
  error <- stats::rnorm(max(d$sample))[d$sample]
  c(d, list(y = truth + error * if (relative) 0.1 * truth else 1))
}

fitters <- list(
  pls = fit_pls, svr = fit_svr, mlp = fit_mlp, gp = fit_gp, local_pls = fit_local_pls,
  auto = fit_auto
)

# `one()` is called with each row of `grid`, for every training set, and returns named rates.
study <- function(grid, one) {
  for (i in seq_len(nrow(grid))) {
    rates <- rowMeans(do.call(cbind, lapply(seq_len(times), function(seed) {
      set.seed(seed)
      suppressMessages(suppressWarnings(do.call(one, grid[i, , drop = FALSE])))
    })), na.rm = TRUE)
    case <- paste0(names(grid), "=", unlist(grid[i, ]))
    cat(case, sprintf("| %s %.3f", names(rates), rates)[!is.na(rates)], "\n")
  }
}

cases <- function(...) expand.grid(..., stringsAsFactors = FALSE)

coverage <- function(kind, n, relative = FALSE, scans = 1) {
  old <- with_response(spectra(n, 20, scans), relative)
  new <- with_response(spectra(500, 20), relative)
  bounds <- predict(fitters[[kind]](old$x, old$y), new$x, interval = "prediction")
  inside <- bounds$lwr <= new$y & new$y <= bounds$upr
  c(covered = mean(inside), top_fifth = mean(inside[rank(bounds$fit) > 400]))
}

coverage_study <- function(kind, sizes = c(15, 30, 60, 200)) {
  function() {
    study(cases(n = sizes, relative = c(FALSE, TRUE), kind = kind), coverage)
    study(cases(n = sizes[1], scans = 3, kind = kind), coverage)
  }
}

# The impurity is a narrow band, just large enough to double the length of a typical residual.
alarms <- function(kind, n, scans, ncomp) {
  old <- with_response(spectra(n, 200, scans), FALSE)
  new <- spectra(500, 200)$x
  fit <- switch(kind,
    pca = fit_pca(old$x, ncomp, groups = old$sample),
    pca_unlabeled = fit_pca(old$x, ncomp),
    pls = fit_pls(old$x, old$y, ncomp),
    svr = fit_svr(old$x, old$y, 10, 0.1, 0.001),
    mlp = fit_mlp(old$x, old$y, 1, decay = 1, restarts = 1)
  )
  good <- augment(fit, new)
  band <- exp(-((1:200 - 135) / 2)^2)
  spoiled <- sweep(new, 2, band * sqrt(3 * stats::median(good$.q) / sum(band^2)), "+")
  c(
    t2 = mean(good$.t2 > good$.t2_limit), q = mean(good$.q > good$.q_limit),
    extrapolation = mean(good$.extrapolation),
    caught = if (kind %in% c("svr", "mlp")) NA else mean(augment(fit, spoiled)$.outlier)
  )
}

meat_alarms <- function(kind, n) {
  rows <- sample(nrow(meat), n)
  fit <- if (kind == "pca") {
    fit_pca(meat[rows, ], 5, prep = prep_snv())
  } else {
    fit_pls(fat ~ spectra, meat[rows, ], prep = prep_snv())
  }
  new <- augment(fit, meat[-rows, ])
  bounds <- if (kind == "pls") predict(fit, meat[-rows, ], interval = "prediction")
  c(
    t2 = mean(new$.extrapolation), q = mean(new$.outlier),
    covered = mean(bounds$lwr <= new$.observed & new$.observed <= bounds$upr)
  )
}

noise_skill <- function(labels) {
  i <- rep(1:25, each = 3)
  d <- data.frame(y = stats::rnorm(25)[i])
  d$spectra <- matrix(stats::rnorm(25 * 80), 25)[i, ] + stats::rnorm(6000, sd = 0.05)
  switch(labels,
    integer = d$sample <- i,
    capital = d$Sample <- paste0("s", i),
    counter = d$sample <- paste0("s", i, "_", 1:3),
    rows = rownames(d$spectra) <- paste0("s", i)
  )
  fit <- if (labels == "rows") fit_pls(d$spectra, d$y) else fit_pls(y ~ spectra, d)
  c(r2 = tidy(cross_validate(fit))$r2, printed_r2 = glance(fit)$cv_r2)
}

searches <- list(
  auto = fit_auto,
  choice = function(x, y) fit_pls(x, y, prep = prep_choice(NULL, prep_snv(), prep_savgol())),
  vip = function(x, y) fit_pls(x, y, prep = prep_select()),
  intervals = function(x, y) fit_pls(x, y, prep = prep_select("intervals", intervals = 5))
)

# On pure noise: the R2 of nested validation, and the one that print() tells the user to expect.
search_skill <- function(kind, n) {
  x <- matrix(stats::rnorm(n * 100), n, dimnames = list(NULL, 1:100))
  fit <- searches[[kind]](x, stats::rnorm(n))
  c(
    r2 = tidy(cross_validate(fit, folds = 5))$r2,
    expected_r2 = 1 - (1 - glance(fit)$cv_r2) * fit$tuned$optimism^2
  )
}

# The share of data sets of distinct samples in which any rows are taken for replicates.
mistaken <- function(n, step) {
  d <- spectra(n)
  c(mistaken = !is.null(fit_pls(d$x, round(20 * d$amount / step) * step, 2)$replicates))
}

studies <- list(
  noise = function() {
    study(cases(labels = c("integer", "capital", "counter", "rows", "none")), noise_skill)
    study(cases(n = c(20, 60, 200), step = c(0.1, 1, 5)), mistaken)
  },
  coverage_pls = coverage_study("pls"), coverage_svr = coverage_study("svr"),
  coverage_mlp = coverage_study("mlp"), coverage_gp = coverage_study("gp"),
  coverage_local_pls = coverage_study("local_pls"),
  coverage_auto = coverage_study("auto", c(25, 30, 60, 200)),
  search = function() study(cases(n = c(30, 100), kind = names(searches)), search_skill),
  limits = function() {
    kinds <- c("pca", "pls")
    study(cases(n = c(15, 50, 200), scans = c(1, 3), ncomp = c(4, 10), kind = kinds), alarms)
    study(cases(n = 15, scans = 3, ncomp = c(4, 10), kind = "pca_unlabeled"), alarms)
    study(cases(n = c(15, 50), scans = c(1, 3), ncomp = NA, kind = c("svr", "mlp")), alarms)
  },
  meat = function() study(cases(n = c(20, 50, 150), kind = c("pca", "pls")), meat_alarms)
)
for (name in grep(c(arguments, "")[1], names(studies), value = TRUE)) {
  cat("==", name, "\n")
  studies[[name]]()
}
