all_shapes <- list(c(2000, 2000), "small", "tall", "wide", "soil")

step_case <- function(name, step, peer = NULL, agree = is_close, package = "prospectr",
                      rows = function(d) TRUE, ...) {
  ways <- lapply(c(matrix = "x", frame = "frame", table = "table"), function(part) {
    function(d) preprocess(d[[part]], if (is.function(step)) step(d) else step)
  })
  bench_case(name, ways,
    peers = if (!is.null(peer)) stats::setNames(list(peer), package) else list(),
    agree = function(ours, theirs, d, peer) agree(ours[rows(d), ], theirs[rows(d), ]), ...
  )
}

positions <- function(d) as.numeric(colnames(d$x))

# prospectr drops the points at the ends.
step_case("Savitzky-Golay, 17 points, first derivative", prep_savgol(17, derivative = 1),
  function(d) prospectr::savitzkyGolay(d$x, 1, 2, 17, delta.wav = 2),
  function(ours, theirs) is_close(ours[, colnames(theirs)], theirs),
  shapes = all_shapes, goal = 5
)
step_case("SNV", prep_snv(), function(d) prospectr::standardNormalVariate(d$x),
  shapes = all_shapes, goal = 5
)

# A spectrum whose correlation with the reference, net of a baseline of this degree, is below 0.2 is
# corrected in another way; see ?prep_msc.
like_the_mean <- function(degree) {
  function(d) {
    baseline <- qr(outer(drop(scale(positions(d))), 0:degree, `^`))
    drop(stats::cor(qr.resid(baseline, t(d$x)), qr.resid(baseline, colMeans(d$x)))) >= 0.2
  }
}
step_case("MSC", prep_msc(), function(d) prospectr::msc(d$x),
  rows = like_the_mean(0), shapes = all_shapes, goal = 5
)

# prospectr pads the ends of the spectrum, which lowers its hull there.
step_case(
  "Baseline, convex hull", prep_baseline("hull"),
  function(d) prospectr::baseline(d$x, positions(d)),
  function(ours, theirs) is_close(ours, theirs, 0.02),
  shapes = c("small", "wide", "soil")
)
step_case(
  "Baseline, one polynomial", prep_baseline("polynomial", iterations = 1),
  function(d) prospectr::detrend(d$x, positions(d), snv = FALSE, method = "raw")
)
step_case("Baseline, iterated polynomial", prep_baseline("polynomial"))
step_case("Baseline, asymmetric least squares", prep_baseline("als"))
step_case("Absorbance", prep_absorbance(percent = FALSE), shapes = "soil")

between <- function(d) positions(d)[-1] - 0.5
step_case(
  "Resampling", function(d) prep_resample(between(d)),
  function(d) prospectr::resample(d$x, positions(d), between(d), "linear"),
  shapes = c("small", "wide", "soil")
)
step_case("Binning", prep_bin(20), function(d) prospectr::binning(d$x, bins = 20),
  shapes = c("small", "wide", "soil")
)

two_shapes <- list(c(3000, 900), "small")

step_case("EMSC", prep_emsc(), function(d) {
  basis <- cbind(colMeans(d$x), 1, stats::poly(positions(d), 2))
  found <- t(qr.solve(basis, t(d$x)))
  (d$x - tcrossprod(found[, -1], basis[, -1])) / found[, 1]
}, rows = like_the_mean(2), package = "base qr.solve()", shapes = two_shapes)
step_case("Removing spikes", prep_despike(), shapes = two_shapes)
step_case("Joining detectors", prep_splice(1400), shapes = two_shapes)
step_case("Part of the axis", prep_window(1200, 1600), shapes = two_shapes)
step_case("Autoscaling", prep_scale(), function(d) scale(d$x),
  package = "base scale()", shapes = two_shapes
)
step_case("Normalizing to the sum", prep_normalize(),
  function(d) mdatools::prep.norm(d$x, "sum"),
  package = "mdatools", shapes = two_shapes
)
step_case("Scores of ten components", prep_pca(10),
  function(d) stats::prcomp(d$x, rank. = 10)$x,
  function(ours, theirs) is_close(abs(ours), abs(theirs)),
  package = "stats prcomp()", shapes = list(c(1000, 500), "small")
)

# Positive amounts, of which every 97th is missing.
with_gaps <- function(d) {
  d$x <- exp(d$x)
  d$x[seq(1, length(d$x), by = 97)] <- NA
  d$frame <- as.data.frame(d$x)
  d$table$spectra <- d$x
  d
}

step_case("Logarithm", prep_log(), shapes = two_shapes, setup = with_gaps)
step_case("Quotient normalization", prep_normalize("quotient"),
  shapes = two_shapes, setup = with_gaps
)
step_case("Filling gaps by the median", prep_impute(), function(d) {
  apply(d$x, 2, function(column) replace(column, is.na(column), stats::median(column, TRUE)))
}, package = "base apply()", shapes = two_shapes, setup = with_gaps)
step_case("Filling gaps by PCA", prep_impute("pca"), shapes = two_shapes, setup = with_gaps)

tuned_step_case <- function(name, step, shapes) {
  bench_case(name, list(matrix = function(d) fit_pls(d$x, d$y, prep = step)), shapes = shapes)
}

tuned_step_case("PLS with selection by VIP in each fold", prep_select(), c("small", "soil"))
tuned_step_case("PLS with selection of intervals in each fold", prep_select("intervals"), "small")
tuned_step_case(
  "PLS with a choice among seven chains",
  prep_choice(NULL, prep_snv(), prep_savgol(derivative = 1)), c("small", "soil")
)
