#include <vector>

#include "design/polytope.h"
#include "r_convert.h"

using cuvette::as_runtime;
using cuvette::to_r;
using cuvette::view;

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix polytope_vertices_cpp(const Rcpp::NumericMatrix& a,
                                          const Rcpp::NumericVector& b,
                                          const Rcpp::NumericMatrix& start, int applied,
                                          int dimension, int most, const Rcpp::List& settings) {
  cuvette::Runtime runtime = as_runtime(settings);
  return to_r(cuvette::polytope_vertices({view(a), view(b)}, view(start), applied, dimension, most,
                                         runtime));
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix edge_centers_cpp(const Rcpp::NumericMatrix& a, const Rcpp::NumericVector& b,
                                     const Rcpp::NumericMatrix& vertices, int dimension,
                                     const Rcpp::List& settings) {
  cuvette::Runtime runtime = as_runtime(settings);
  return to_r(cuvette::edge_centers({view(a), view(b)}, view(vertices), dimension, runtime));
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix sample_polytope_cpp(const Rcpp::NumericMatrix& a, const Rcpp::NumericVector& b,
                                        const Rcpp::NumericVector& start,
                                        const Rcpp::NumericMatrix& axes, const Rcpp::List& levels,
                                        int count, int seed, const Rcpp::List& settings) {
  cuvette::Runtime runtime = as_runtime(settings);
  std::vector<cuvette::Vector> values;
  for (SEXP entry : levels) values.emplace_back(view(Rcpp::NumericVector(entry)));
  return to_r(cuvette::sample_polytope({view(a), view(b)}, view(start), view(axes), values, count,
                                       seed, runtime));
}
