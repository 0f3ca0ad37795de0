all_shapes <- list(c(2000, 2000), "small", "tall", "wide", "soil")

step_case <- function(name, step, peer = NULL, agree = is_close, ...) {
  ways <- lapply(c(matrix = "x", frame = "frame", table = "table"), function(part) {
    function(d) preprocess(d[[part]], if (is.function(step)) step(d) else step)
  })
  bench_case(name, ways,
    peers = if (!is.null(peer)) list(prospectr = peer) else list(),
    agree = function(ours, theirs, d, peer) agree(ours, theirs), ...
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
step_case("MSC", prep_msc(), function(d) prospectr::msc(d$x), shapes = all_shapes, goal = 5)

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
