with_classes <- function(count) {
  function(d) {
    d$classes <- d$table$classes <- cut(rank(d$y, ties.method = "first"), count)
    d
  }
}

ppf_ways <- function(...) {
  list(
    matrix = function(d) fit_ppf(d$x, d$classes, ...),
    frame = function(d) fit_ppf(d$frame, d$classes, ...),
    formula = function(d) fit_ppf(classes ~ spectra, d$table, ...)
  )
}

# No other package has PPF. Its Fisher axes are those of a PCA followed by lda().
ppf_case <- function(count, ...) {
  first_axis <- function(scores, d) drop(scores %*% MASS::lda(scores, d$classes)$scaling[, 1])
  bench_case(paste("PPF, 15 components,", count, "classes"), ppf_ways(15, "eigen"),
    setup = with_classes(count), ...,
    peers = list("RSpectra and MASS" = function(d) {
      pca <- RSpectra::svds(d$x, 15, opts = list(center = TRUE))
      first_axis(pca$u * rep(pca$d, each = nrow(d$x)), d)
    }),
    agree = function(ours, theirs, d, peer) abs(stats::cor(ours$scores[, 1], theirs)) > 1 - 1e-6
  )
}

ppf_case(33, shapes = list(c(3300, 1000), c(1000, 3300)))
ppf_case(5)

bench_case("PPF, components chosen", ppf_ways()[1],
  shapes = list(c(3300, 1000), "small", "soil"), setup = with_classes(9)
)

bench_case("Blends of 33 classes", list(fit = function(d) suggest_blends(d$fit)),
  shapes = "soil", setup = function(d) list(fit = fit_ppf(d$x, with_classes(33)(d)$classes, 15))
)
