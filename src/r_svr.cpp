#include "linalg/neighbors.h"
#include "r_convert.h"
#include "svr/fit.h"
#include "svr/search.h"

using cuvette::as_runtime;
using cuvette::to_r;
using cuvette::view;
using Rcpp::Named;

// [[Rcpp::export(rng = false)]]
Rcpp::List svr_fit_cpp(const Rcpp::NumericMatrix& x, const Rcpp::NumericVector& y, double cost,
                       double epsilon, double gamma, double tolerance, double cache_bytes,
                       const Rcpp::List& settings) {
  cuvette::Runtime runtime = as_runtime(settings);
  const cuvette::svr::Fit fit = cuvette::svr::fit(
      view(x), view(y), {{cost, epsilon}, gamma, tolerance, cache_bytes}, runtime);
  return Rcpp::List::create(Named("beta") = to_r(fit.beta), Named("bias") = fit.bias,
                            Named("gap") = fit.gap);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector svr_predict_cpp(const Rcpp::NumericMatrix& x,
                                    const Rcpp::NumericMatrix& support,
                                    const Rcpp::NumericVector& beta, double bias, double gamma,
                                    const Rcpp::List& settings) {
  cuvette::Runtime runtime = as_runtime(settings);
  return to_r(cuvette::svr::predict(view(x), view(support), view(beta), bias, gamma, runtime));
}

// `ranges` is 3 x 2: the logarithms of the limits of cost, epsilon and gamma.
// [[Rcpp::export(rng = false)]]
Rcpp::List svr_search_cpp(const Rcpp::List& x, const Rcpp::NumericVector& y,
                          const Rcpp::List& splits, bool absolute,
                          const Rcpp::NumericMatrix& ranges, int particles, int iterations,
                          int seed, const Rcpp::List& settings) {
  cuvette::Runtime runtime = as_runtime(settings);
  cuvette::SwarmSettings swarm;
  swarm.lower = view(ranges).leftCols<1>();
  swarm.upper = view(ranges).rightCols<1>();
  swarm.particles = particles;
  swarm.iterations = iterations;
  swarm.seed = seed;
  const std::vector<Rcpp::NumericMatrix> matrices(x.begin(), x.end());
  std::vector<cuvette::MatrixIn> views;
  views.reserve(matrices.size());
  for (const Rcpp::NumericMatrix& own : matrices) views.emplace_back(view(own));
  const cuvette::svr::SearchResult result = cuvette::svr::search(
      views, view(y), cuvette::as_splits(splits, y.size()),
      absolute ? cuvette::svr::Metric::kMae : cuvette::svr::Metric::kRmse, swarm, runtime);
  return Rcpp::List::create(Named("positions") = to_r(result.swarm.positions),
                            Named("scores") = to_r(result.swarm.values),
                            Named("predictions") = to_r(result.predictions));
}

// The groups may be empty.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector nearest_distances_cpp(const Rcpp::NumericMatrix& x,
                                          const Rcpp::NumericMatrix& centers,
                                          const Rcpp::IntegerVector& x_groups,
                                          const Rcpp::IntegerVector& center_groups,
                                          const Rcpp::List& settings) {
  cuvette::Runtime runtime = as_runtime(settings);
  const bool grouped = x_groups.size() == x.nrow() && center_groups.size() == centers.nrow();
  return to_r(cuvette::nearest_distances(view(x), view(centers),
                                         grouped ? INTEGER(x_groups) : nullptr,
                                         INTEGER(center_groups), runtime));
}
