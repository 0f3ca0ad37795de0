# Four substances with ten bands each, in random amounts.
with_mixtures <- function(d) {
  at <- seq(0, 1, length.out = ncol(d$x))
  spectra <- t(replicate(4, {
    colSums(exp(-(outer(stats::runif(10), at, "-") / stats::runif(10, 0.01, 0.04))^2))
  }))
  amounts <- matrix(stats::rexp(4 * nrow(d$x)), ncol = 4)
  list(x = amounts %*% spectra + 0.05 + stats::rnorm(length(d$x), sd = 0.02))
}

lack_of_fit <- function(x, amounts, spectra) {
  100 * sqrt(sum((x - tcrossprod(amounts, spectra))^2) / sum(x^2))
}

# Each starts and stops as it does by default. Ours must fit at least as well, within 0.5%.
bench_case("Curve resolution, 4 components",
  shapes = list(c(10000, 500), "small", c(100, 5000)), goal = 15, setup = with_mixtures,
  ours = list(matrix = function(d) fit_mcr(d$x, 4), suggested = function(d) fit_mcr(d$x)),
  peers = list("mdatools fcnnls" = function(d) {
    solver <- mdatools::mcrals.fcnnls
    mdatools::mcrals(d$x, 4, cont.solver = solver, spec.solver = solver)
  }),
  agree = function(ours, theirs, d, peer) {
    ours$lack_of_fit < 1.005 * lack_of_fit(d$x, theirs$rescont, theirs$resspec)
  }
)

bench_case("Robust PCA, 5 components",
  shapes = list(c(2000, 700), "small", c(20000, 50)), goal = 5,
  setup = function(d) {
    d$odd <- seq_len(nrow(d$x) / 10)
    d$x[d$odd, 1:20] <- d$x[d$odd, 1:20] + 3 * rep((-1)^(1:20), each = length(d$odd))
    d
  },
  ours = list(matrix = function(d) fit_pca(d$x, 5, "robust")),
  peers = list(rrcov = function(d) rrcov::PcaHubert(d$x, 5, alpha = 0.75, mcd = FALSE)),
  agree = function(ours, theirs, d, peer) {
    furthest <- function(distances) sort(order(-distances)[d$odd])
    identical(furthest(ours$distances$orthogonal_distance), furthest(theirs@od))
  }
)

bench_case("ASCA of a 3 x 4 design, 1,000 permutations",
  shapes = list(c(120, 2000), c(600, 100)), goal = 100,
  setup = function(d) {
    d$table$a <- gl(3, 1, nrow(d$x))
    d$table$b <- gl(4, 3, nrow(d$x))
    d
  },
  ours = list(formula = function(d) fit_asca(spectra ~ a * b, d$table, times = 1000)),
  peers = list(HDANOVA = function(d) HDANOVA::asca(spectra ~ a * b, d$table, permute = 1000)),
  methods = list(summary = function(fit, d) summary(fit)),
  agree = function(ours, theirs, d, peer) is_close(ours$anova$sumsq, theirs$ssq)
)
