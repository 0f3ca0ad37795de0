test_that("products are right for every form, ragged size and SIMD level", {
  withr::local_seed(1)
  for_each_simd_level(function() {
    worst <- 0
    for (i in 1:60) {
      size <- sample(c(0:20, 33, 200, 530), 3, replace = TRUE)
      a <- random_matrix(size[1], size[2])
      b <- random_matrix(size[2], size[3])
      results <- list(multiply(a, b), multiply(t(a), b, "a'b"), multiply(a, t(b), "ab'"))
      worst <- max(worst, abs(unlist(results) - as.vector(a %*% b)))
    }
    expect_lt(worst, 1e-11)
  })
})

test_that("options are checked", {
  withr::with_options(list(cuvette.threads = 0), expect_error(runtime(), "cuvette.threads"))
  withr::with_options(list(cuvette.simd = "sse"), expect_error(runtime(), "cuvette.simd"))
  withr::with_options(list(cuvette.threads = NULL), expect_gte(runtime()$threads, 1))
})

test_that("a job too large for memory is refused, with its size", {
  withr::local_options(cuvette.memory = 1e5)
  expect_error(fit_pls(fat ~ spectra, meat, 2), "needs [0-9.]+ kB", class = "cuvette_error_memory")
})

test_that("a condition raised while threads run stops them and leaves R usable", {
  skip_on_cran()
  withr::local_seed(2)
  x <- random_matrix(3000, 600)
  settings <- runtime()
  settings$progress <- function(done) stop("stopped by the user")
  splits <- lapply(1:3000, new_split)
  expect_error(
    pls_validate_cpp(x, x[, 1:2], splits, 40L, TRUE, FALSE, TRUE, settings), "stopped by the user"
  )
  expect_close(multiply(x, x, "a'b"), crossprod(x))
})

test_that("work that lasts reports its progress", {
  withr::local_options(cli.progress_show_after = 0, cli.progress_handlers_only = "logger")
  work <- function() runtime("Working")$progress(0.5)
  expect_output(work(), "500/1000")
  expect_silent(quietly(work()))
})

test_that("fits in forked processes finish", {
  skip_on_os("windows")
  withr::local_seed(3)
  data <- mixture_data(300, 600)
  fit <- function(...) coef(fit_pls(data$x, data$y, folds = folds_venetian(40)))
  expect_equal(parallel::mclapply(1:2, fit, mc.cores = 2), list(fit(), fit()))
})

test_that("intervals and refits leave the random stream alone", {
  fit <- fit_pls(fat ~ spectra, meat, 5)
  withr::local_seed(4)
  before <- .Random.seed
  predict(fit, meat[1, ], interval = "prediction")
  expect_identical(.Random.seed, before)
})

test_that("rows of a large matrix are taken as R takes them", {
  x <- matrix(as.double(1:30000), 300, dimnames = list(paste0("s", 1:300), 1:100))
  for (rows in list(c(7L, 3L, 3L), integer(), -1L, c(2L, NA), 1:300 > 5)) {
    expect_identical(take_rows(x, rows), x[rows, , drop = FALSE])
    expect_identical(take_rows(unname(x), rows), unname(x)[rows, , drop = FALSE])
  }
})
