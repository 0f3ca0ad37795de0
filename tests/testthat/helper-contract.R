# What every model promises. A kind of model joins by defining contract_<name>() in a helper file:
#   fitter     the fit_*() function
#   response   "numeric", "classes" or "none"
#   fixed      arguments that leave nothing to tune
#   tuned      arguments for a quick fit that tunes; NULL if nothing can be tuned
#   random     TRUE if a fit with `fixed` still depends on the seed
#   tolerance  how closely two fits of equivalent data agree; 1e-8 by default
#   skip       the parts that do not apply, each with its reason in a comment
#   fit        for a model that takes no matrix of predictors: a function that returns one,
#              which is then held to the parts that need no data

contracts <- function() {
  helpers <- environment(sys.function())
  names <- setdiff(ls(helpers, pattern = "^contract_"), "contract_response")
  names <- grep(Sys.getenv("CUVETTE_CONTRACTS"), names, value = TRUE)
  lapply(stats::setNames(names, sub("contract_", "", names)), function(name) helpers[[name]]())
}

contract_response <- function(spec, amounts) {
  switch(spec$response,
    numeric = 10 + 5 * amounts,
    classes = cut(amounts, 3, labels = c("low", "mid", "high"))
  )
}

sample_data <- function(spec) {
  data <- withr::with_seed(1, mixture_data(n = 48, p = 12, noise = 0.05))
  list(x = data$x, y = contract_response(spec, data$y))
}

fit_with <- function(spec, ..., args = spec$fixed) {
  given <- Filter(Negate(is.null), list(...))
  withCallingHandlers(
    withr::with_seed(2, do.call(spec$fitter, c(given, args))),
    cuvette_warning_edge = function(w) invokeRestart("muffleWarning"),
    cuvette_message_size = function(m) invokeRestart("muffleMessage")
  )
}

sample_fit <- function(spec, args = spec$tuned %||% spec$fixed) {
  if (!is.null(spec[["fit"]])) {
    return(withr::with_seed(2, spec[["fit"]]()))
  }
  data <- sample_data(spec)
  fit_with(spec, data$x, data$y, args = args)
}

spectra_table <- function(data) {
  table <- data.frame(id = paste0("s", seq_len(nrow(data$x))))
  table$y <- data$y
  table$spectra <- data$x
  table
}

# Scores may change sign between equivalent fits.
expect_same <- function(spec, a, b) {
  if (spec$response == "none" && is.numeric(a)) {
    a <- abs(a)
    b <- abs(b)
  }
  testthat::expect_equal(a, b, tolerance = spec$tolerance %||% 1e-8, ignore_attr = TRUE)
}

for_each_model <- function(part, promise, check, needs_data = TRUE, responses = NULL) {
  for (name in names(contracts())) {
    spec <- contracts()[[name]]
    applies <- !part %in% spec$skip && (!needs_data || is.null(spec[["fit"]])) &&
      (is.null(responses) || spec$response %in% responses)
    if (applies) {
      testthat::test_that(paste0(name, ": ", promise), {
        check(spec, if (needs_data) sample_data(spec))
      })
    }
  }
}
