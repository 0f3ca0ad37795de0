#include <algorithm>

#include "latent/asca.h"
#include "latent/mcr.h"
#include "latent/pca_robust.h"
#include "r_convert.h"

using cuvette::as_rows;
using cuvette::as_runtime;
using cuvette::Index;
using cuvette::Matrix;
using cuvette::to_r;
using cuvette::Vector;
using cuvette::view;
using Rcpp::Named;

namespace {

std::vector<std::vector<int>> as_row_sets(const Rcpp::List& sets, Index rows) {
  std::vector<std::vector<int>> result;
  for (const SEXP set : sets) result.push_back(as_rows(set, rows));
  return result;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix solve_rows_cpp(const Rcpp::NumericMatrix& cross,
                                   const Rcpp::NumericMatrix& right, bool nonnegative, double total,
                                   const Rcpp::List& settings) {
  cuvette::Runtime runtime = as_runtime(settings);
  Matrix x = Matrix::Zero(right.nrow(), right.ncol());
  cuvette::solve_rows(view(cross), view(right), {nonnegative, total}, x, runtime);
  return to_r(x);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List mcr_fit_cpp(const Rcpp::NumericMatrix& x, double squares,
                       const Rcpp::NumericMatrix& scores, const Rcpp::NumericMatrix& loadings,
                       const Rcpp::NumericMatrix& start, const Rcpp::List& options,
                       const Rcpp::List& settings) {
  cuvette::Runtime runtime = as_runtime(settings);
  const cuvette::McrOptions chosen{
      {Rcpp::as<bool>(options["nonnegative_amounts"]), Rcpp::as<double>(options["total"])},
      Rcpp::as<bool>(options["nonnegative_spectra"]),
      Rcpp::as<int>(options["known"]),
      as_rows(options["unimodal"], start.ncol()),
      as_row_sets(options["runs"], x.nrow()),
      Rcpp::as<int>(options["max_iterations"]),
      Rcpp::as<double>(options["tolerance"])};
  const cuvette::McrFit fit = cuvette::fit_mcr(view(x), squares, {view(scores), view(loadings)},
                                               view(start), chosen, runtime);
  return Rcpp::List::create(Named("amounts") = to_r(fit.amounts),
                            Named("spectra") = to_r(fit.spectra), Named("history") = fit.history,
                            Named("converged") = fit.converged);
}

// The number of negative cells, the sum of their squares, and the lowest.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector negative_cells_cpp(const Rcpp::NumericVector& x) {
  Vector found = Vector::Zero(3);
  constexpr Index kChunk = 2048;
  for (Index first = 0; first < x.size(); first += kChunk) {
    const Vector below = view(x).segment(first, std::min(kChunk, x.size() - first)).cwiseMin(0);
    found(0) += static_cast<double>((below.array() < 0).count());
    found(1) += below.squaredNorm();
    found(2) = std::min(found(2), below.minCoeff());
  }
  return to_r(found);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector trimmed_location_cpp(const Rcpp::NumericVector& values, int h, double reach) {
  const cuvette::Location found = cuvette::trimmed_location(view(values), h, reach);
  return Rcpp::NumericVector::create(found.center, found.spread);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector outlyingness_cpp(const Rcpp::NumericMatrix& x, SEXP order, int h, double reach,
                                     int directions, const Rcpp::List& settings) {
  cuvette::Runtime runtime = as_runtime(settings);
  return to_r(
      cuvette::outlyingness(view(x), as_rows(order, x.nrow()), h, reach, directions, runtime));
}

// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector tightest_rows_cpp(const Rcpp::NumericMatrix& x, SEXP order, int h, SEXP start,
                                      const Rcpp::List& settings) {
  cuvette::Runtime runtime = as_runtime(settings);
  return cuvette::to_r_rows(cuvette::tightest_rows(view(x), as_rows(order, x.nrow()), h,
                                                   as_rows(start, x.nrow()), runtime));
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix permuted_squares_cpp(const Rcpp::NumericMatrix& residuals,
                                         const Rcpp::NumericMatrix& basis, int df,
                                         const Rcpp::List& blocks, int times, int seed,
                                         const Rcpp::List& settings) {
  cuvette::Runtime runtime = as_runtime(settings);
  return to_r(cuvette::permuted_squares(view(residuals), view(basis), df,
                                        as_row_sets(blocks, basis.nrow()), times, seed, runtime));
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector rotated_squares_cpp(const Rcpp::NumericVector& squares, int df, int times,
                                        int seed, const Rcpp::List& settings) {
  cuvette::Runtime runtime = as_runtime(settings);
  return to_r(cuvette::rotated_squares(view(squares), df, times, seed, runtime));
}
