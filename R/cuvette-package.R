#' @section Options:
#' * `cuvette.threads`: the number of threads. The default is [parallelly::availableCores()].
#'   No result depends on it.
#' * `cuvette.simd`: `"baseline"`, `"avx2"` or `"avx512"`, the widest vector instructions to use.
#'   The default is the best that the processor has; Windows always uses the baseline. Levels
#'   differ in rounding only, which an iterative search can carry into its last digits.
#' * `cuvette.memory`: the bytes that one job may take. A larger job is refused before it
#'   starts. The default is the machine's memory or, on Linux, what is left under `ulimit -v`,
#'   `ulimit -d` or a container's limit, if that is less.
#' * `cuvette.progress`: `FALSE` turns the progress bars off.
#' @keywords internal
#' @useDynLib cuvette, .registration = TRUE
#' @importFrom Rcpp sourceCpp
#' @importFrom rlang %||% .data
#' @importFrom stats coef fitted predict residuals
"_PACKAGE"

#' @importFrom generics tidy
#' @export
generics::tidy

#' @importFrom generics augment
#' @export
generics::augment

#' @importFrom generics glance
#' @export
generics::glance

#' @importFrom ggplot2 autoplot
#' @export
ggplot2::autoplot
