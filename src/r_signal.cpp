#include "r_convert.h"
#include "signal/savgol.h"
#include "signal/scatter.h"

using cuvette::as_runtime;
using cuvette::new_matrix_like;
using cuvette::view;
using cuvette::writable;

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix savgol_cpp(const Rcpp::NumericMatrix& x, const Rcpp::NumericVector& axis,
                               int window, int degree, int derivative, const Rcpp::List& settings) {
  cuvette::Runtime runtime = as_runtime(settings);
  Rcpp::NumericMatrix out = new_matrix_like(x);
  cuvette::savgol(view(x), view(axis), {window, degree, derivative}, writable(out), runtime);
  return out;
}

// SNV for an empty `reference`, else MSC.
// [[Rcpp::export(rng = false)]]
Rcpp::List scatter_cpp(const Rcpp::NumericMatrix& x, const Rcpp::NumericVector& reference,
                       const Rcpp::List& settings) {
  cuvette::Runtime runtime = as_runtime(settings);
  Rcpp::NumericMatrix out = new_matrix_like(x);
  const std::vector<int> failed =
      reference.size() == 0 ? cuvette::snv(view(x), writable(out), runtime)
                            : cuvette::msc(view(x), view(reference), writable(out), runtime);
  return Rcpp::List::create(Rcpp::Named("x") = out,
                            Rcpp::Named("failed") = cuvette::to_r_rows(failed));
}
