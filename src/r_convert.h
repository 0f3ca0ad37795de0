#pragma once

// Conversions shared by the bindings. The light header and Eigen's core compile in half the time
// of RcppEigen.h.
#include <Rcpp/Lightest>
#include <vector>

#include "linalg/matrix.h"
#include "support/runtime.h"
#include "support/split.h"

namespace cuvette {

// R's own memory. Write only to what the binding itself allocated.
inline Eigen::Map<const Matrix> view(const Rcpp::NumericMatrix& x) {
  return {REAL(x), x.nrow(), x.ncol()};
}
inline Eigen::Map<const Vector> view(const Rcpp::NumericVector& x) { return {REAL(x), x.size()}; }
inline Eigen::Map<Matrix> writable(Rcpp::NumericMatrix& x) { return {REAL(x), x.nrow(), x.ncol()}; }

// Uninitialized. Unlike Rcpp's constructors, these unwind the C++ stack when memory runs out.
Rcpp::NumericMatrix new_matrix(Index rows, Index cols);
Rcpp::NumericMatrix new_matrix_like(const Rcpp::NumericMatrix& x);  // with its dimnames
Rcpp::NumericVector new_vector(Index size);

Rcpp::NumericMatrix to_r(const Matrix& x);
Rcpp::NumericVector to_r(const Vector& x);

// Positions count from 1 in R and from 0 in C++. NULL is none; one beyond `rows` throws.
Rcpp::IntegerVector to_r_rows(const std::vector<int>& positions);
std::vector<int> as_rows(SEXP positions, Index rows);

// From the R function runtime(). Also puts its SIMD level in force.
Runtime as_runtime(const Rcpp::List& settings);

// From the R function make_splits(), for data with this many rows.
std::vector<Split> as_splits(const Rcpp::List& splits, Index rows);

}  // namespace cuvette
