stored_pls <- function(d) {
  steps <- list(prep_savgol(11, derivative = 1), prep_snv())
  rows <- seq_len(min(200, nrow(d$x)))
  d$stored <- strip_data(fit_pls(d$x[rows, ], d$y[rows], ncomp = 10, prep = steps))
  d$one <- d$x[1, , drop = FALSE]
  d
}

bench_case("One prediction with interval and flag, stored PLS",
  list(matrix = function(d) {
    list(predict(d$stored, d$one, interval = "prediction"), augment(d$stored, d$one))
  }),
  shapes = list(c(200, 700), "soil"), setup = stored_pls
)

bench_case("Pixels with intervals, stored PLS",
  list(matrix = function(d) suppressWarnings(predict(d$stored, d$x, interval = "prediction"))),
  shapes = list(c(200000, 200)), setup = stored_pls
)
