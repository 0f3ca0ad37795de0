#include "linalg/neighbors.h"
#include "r_convert.h"
#include "svr/classifier.h"
#include "svr/fit.h"
#include "svr/kernel.h"
#include "svr/probability.h"
#include "svr/search.h"

using cuvette::as_runtime;
using cuvette::to_r;
using cuvette::view;
using Rcpp::Named;

namespace {

cuvette::SwarmSettings as_swarm(const Rcpp::List& given) {
  const Rcpp::NumericMatrix ranges = given["ranges"];
  const Rcpp::NumericVector inertia = given["inertia"];
  cuvette::SwarmSettings swarm;
  swarm.lower = view(ranges).leftCols<1>();
  swarm.upper = view(ranges).rightCols<1>();
  swarm.particles = given["particles"];
  swarm.iterations = given["iterations"];
  swarm.first_inertia = inertia.at(0);
  swarm.last_inertia = inertia.at(1);
  swarm.own_pull = given["own_pull"];
  swarm.swarm_pull = given["swarm_pull"];
  swarm.seed = Rcpp::as<int>(given["seed"]);
  return swarm;
}

std::vector<cuvette::MatrixIn> views_of(const std::vector<Rcpp::NumericMatrix>& matrices) {
  std::vector<cuvette::MatrixIn> views;
  views.reserve(matrices.size());
  for (const Rcpp::NumericMatrix& own : matrices) views.emplace_back(view(own));
  return views;
}

Rcpp::List found_by(const cuvette::svr::SearchResult& result) {
  return Rcpp::List::create(Named("positions") = to_r(result.swarm.positions),
                            Named("scores") = to_r(result.swarm.values),
                            Named("predictions") = to_r(result.predictions));
}

}  // namespace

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

// `swarm` has the `ranges` of the logarithms of cost, epsilon and gamma.
// [[Rcpp::export(rng = false)]]
Rcpp::List svr_search_cpp(const Rcpp::List& x, const Rcpp::NumericVector& y,
                          const Rcpp::List& splits, bool absolute, const Rcpp::List& swarm,
                          const Rcpp::List& settings) {
  cuvette::Runtime runtime = as_runtime(settings);
  const std::vector<Rcpp::NumericMatrix> matrices(x.begin(), x.end());
  return found_by(
      cuvette::svr::search(views_of(matrices), view(y), cuvette::as_splits(splits, y.size()),
                           absolute ? cuvette::svr::Metric::kMae : cuvette::svr::Metric::kRmse,
                           as_swarm(swarm), runtime));
}

// `swarm` has the `ranges` of the logarithms of cost and gamma.
// [[Rcpp::export(rng = false)]]
Rcpp::List svm_search_cpp(const Rcpp::List& x, SEXP classes, int count, const Rcpp::List& splits,
                          const Rcpp::List& swarm, const Rcpp::List& settings) {
  cuvette::Runtime runtime = as_runtime(settings);
  const std::vector<Rcpp::NumericMatrix> matrices(x.begin(), x.end());
  return found_by(cuvette::svr::search_classifier(
      views_of(matrices), {cuvette::as_rows(classes, count), count},
      cuvette::as_splits(splits, Rf_xlength(classes)), as_swarm(swarm), runtime));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List svm_fit_cpp(const Rcpp::NumericMatrix& x, SEXP classes, int count,
                       const Rcpp::List& splits, double cost, double gamma, double tolerance,
                       double cache_bytes, const Rcpp::List& settings) {
  cuvette::Runtime runtime = as_runtime(settings);
  const cuvette::svr::Classifier fit = cuvette::svr::fit_classifier(
      view(x), {cuvette::as_rows(classes, count), count}, cuvette::as_splits(splits, x.nrow()),
      {{cost, 0}, gamma, tolerance, cache_bytes}, runtime);
  return Rcpp::List::create(Named("beta") = to_r(fit.beta), Named("bias") = to_r(fit.bias),
                            Named("sigmoid") = to_r(fit.sigmoid), Named("gap") = fit.gap);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix svm_expansions_cpp(const Rcpp::NumericMatrix& x,
                                       const Rcpp::NumericMatrix& support,
                                       const Rcpp::NumericMatrix& beta, double gamma,
                                       const Rcpp::List& settings) {
  cuvette::Runtime runtime = as_runtime(settings);
  return to_r(cuvette::svr::expansions(view(x), view(support), view(beta), gamma, runtime));
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix couple_pairs_cpp(const Rcpp::NumericMatrix& logits, int count) {
  return to_r(cuvette::svr::couple(view(logits), count));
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
