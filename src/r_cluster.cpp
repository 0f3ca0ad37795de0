#include <stdexcept>

#include "cluster/assess.h"
#include "cluster/gaps.h"
#include "cluster/linkage.h"
#include "cluster/select.h"
#include "linalg/neighbors.h"
#include "linalg/whiten.h"
#include "r_convert.h"

using cuvette::as_runtime;
using cuvette::to_r;
using cuvette::view;
using Rcpp::Named;

namespace {

// From the R function new_pairs(). The list keeps the memory alive.
cuvette::Pairs as_pairs(const Rcpp::List& pairs) {
  const SEXP values = pairs["values"];
  if (TYPEOF(values) != REALSXP) throw std::invalid_argument("as_pairs: need doubles");
  if (Rf_isMatrix(values)) {
    return {{REAL(values), Rf_nrows(values), Rf_ncols(values)},
            static_cast<cuvette::Metric>(Rcpp::as<int>(pairs["metric"]))};
  }
  cuvette::Pairs stored(REAL_RO(values), Rcpp::as<int>(pairs["size"]));
  if (stored.count() != Rf_xlength(values)) throw std::invalid_argument("as_pairs: wrong length");
  return stored;
}

// From the list that link_cpp() returns.
cuvette::Tree as_tree(const Rcpp::List& tree) {
  const auto heights = Rcpp::as<std::vector<double>>(tree["height"]);
  const auto n = static_cast<cuvette::Index>(heights.size()) + 1;
  const std::vector<int> first = cuvette::as_rows(tree["first"], n);
  const std::vector<int> second = cuvette::as_rows(tree["second"], n);
  cuvette::Merges merges;
  for (std::size_t s = 0; s < heights.size(); ++s)
    merges.push_back({first.at(s), second.at(s), heights[s]});
  return cuvette::build_tree(merges);
}

Rcpp::List from_tree(const cuvette::Tree& tree) {
  std::vector<int> first;
  std::vector<int> second;
  std::vector<double> heights;
  for (const cuvette::Merge& merge : tree.merges) {
    first.push_back(merge.first);
    second.push_back(merge.second);
    heights.push_back(merge.height);
  }
  return Rcpp::List::create(
      Named("first") = cuvette::to_r_rows(first), Named("second") = cuvette::to_r_rows(second),
      Named("height") = heights, Named("size") = tree.size, Named("left") = tree.left,
      Named("right") = tree.right, Named("order") = cuvette::to_r_rows(tree.order));
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix whitening_cpp(const Rcpp::NumericMatrix& z, const Rcpp::List& settings) {
  cuvette::Runtime runtime = as_runtime(settings);
  return to_r(cuvette::whitening(view(z), runtime));
}

// The result takes the attributes of `model` here, where that costs no copy.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector distances_cpp(const Rcpp::List& pairs, SEXP model, const Rcpp::List& settings) {
  cuvette::Runtime runtime = as_runtime(settings);
  const cuvette::Pairs source = as_pairs(pairs);
  Rcpp::NumericVector result = cuvette::new_vector(source.count());
  source.write(REAL(result), false, runtime);
  DUPLICATE_ATTRIB(result, model);
  return result;
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector gap_distances_cpp(const Rcpp::NumericMatrix& x, int metric, SEXP model,
                                      const Rcpp::List& settings) {
  cuvette::Runtime runtime = as_runtime(settings);
  const cuvette::Index n = x.nrow();
  Rcpp::NumericVector result = cuvette::new_vector(n * (n - 1) / 2);
  cuvette::write_gap_distances(view(x), static_cast<cuvette::Metric>(metric), REAL(result),
                               runtime);
  DUPLICATE_ATTRIB(result, model);
  return result;
}

// 0 for a row that has no variable in common with any point.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector nearest_with_gaps_cpp(const Rcpp::NumericMatrix& points,
                                          const Rcpp::NumericMatrix& queries, int metric,
                                          const Rcpp::List& settings) {
  cuvette::Runtime runtime = as_runtime(settings);
  return cuvette::to_r_rows(cuvette::nearest_with_gaps(
      view(points), view(queries), static_cast<cuvette::Metric>(metric), runtime));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List link_cpp(const Rcpp::List& pairs, int linkage, bool stored, const Rcpp::List& settings) {
  cuvette::Runtime runtime = as_runtime(settings);
  const cuvette::Pairs source = as_pairs(pairs);
  const auto rule = static_cast<cuvette::Linkage>(linkage);
  return from_tree(cuvette::build_tree(
      stored                              ? cuvette::link_stored(source, rule, runtime)
      : rule == cuvette::Linkage::kSingle ? cuvette::link_single(source, runtime)
                                          : cuvette::link_centers(source.points(), rule, runtime)));
}

// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cut_tree_cpp(const Rcpp::List& tree, int k) {
  return cuvette::to_r_rows(cuvette::cut_tree(as_tree(tree).merges, k));
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector distances_at_cut_cpp(const Rcpp::List& pairs, int linkage,
                                         const Rcpp::List& tree, int k,
                                         const Rcpp::List& settings) {
  cuvette::Runtime runtime = as_runtime(settings);
  return to_r(cuvette::distances_at_cut(as_pairs(pairs), static_cast<cuvette::Linkage>(linkage),
                                        as_tree(tree).merges, k, runtime));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List assess_tree_cpp(const Rcpp::List& pairs, const Rcpp::List& tree,
                           const std::vector<int>& cuts, const Rcpp::List& settings) {
  cuvette::Runtime runtime = as_runtime(settings);
  const cuvette::Assessment result =
      cuvette::assess_tree(as_pairs(pairs), as_tree(tree), cuts, runtime);
  return Rcpp::List::create(
      Named("largest") = result.largest, Named("cophenetic") = result.cophenetic,
      Named("silhouettes") = to_r(result.silhouettes), Named("within") = to_r(result.within));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List farthest_pair_cpp(const Rcpp::List& pairs, const Rcpp::List& settings) {
  cuvette::Runtime runtime = as_runtime(settings);
  const cuvette::Pair pair = cuvette::farthest_pair(as_pairs(pairs), runtime);
  return Rcpp::List::create(Named("objects") = cuvette::to_r_rows({pair.first, pair.second}),
                            Named("distance") = pair.distance);
}

// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector nearest_rows_cpp(const Rcpp::NumericMatrix& points,
                                     const Rcpp::NumericMatrix& queries, int metric,
                                     const Rcpp::List& settings) {
  cuvette::Runtime runtime = as_runtime(settings);
  return cuvette::to_r_rows(cuvette::nearest_rows(view(points), view(queries),
                                                  static_cast<cuvette::Metric>(metric), runtime));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List spread_out_cpp(const Rcpp::List& pairs, SEXP start, int count,
                          const Rcpp::List& settings) {
  cuvette::Runtime runtime = as_runtime(settings);
  const cuvette::Pairs source = as_pairs(pairs);
  const cuvette::Coverage result =
      cuvette::spread_out(source, cuvette::as_rows(start, source.size()), count, runtime);
  return Rcpp::List::create(Named("selected") = cuvette::to_r_rows(result.chosen),
                            Named("nearest") = cuvette::to_r_rows(result.nearest),
                            Named("distance") = to_r(result.distance), Named("gap") = result.gap);
}
