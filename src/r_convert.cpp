#include "r_convert.h"

#include <stdexcept>

#include "linalg/simd.h"
#include "support/huge_pages.h"

namespace cuvette {

Rcpp::NumericMatrix new_matrix(Index rows, Index cols) {
  Rcpp::NumericMatrix result = Rcpp::unwindProtect(
      [&] { return Rf_allocMatrix(REALSXP, static_cast<int>(rows), static_cast<int>(cols)); });
  prefer_huge_pages(REAL(result), sizeof(double) * rows * cols);
  return result;
}

Rcpp::NumericMatrix new_matrix_like(const Rcpp::NumericMatrix& x) {
  Rcpp::NumericMatrix result = new_matrix(x.nrow(), x.ncol());
  Rf_setAttrib(result, R_DimNamesSymbol, Rf_getAttrib(x, R_DimNamesSymbol));
  return result;
}

Rcpp::NumericVector new_vector(Index size) {
  return Rcpp::unwindProtect([&] { return Rf_allocVector(REALSXP, size); });
}

Rcpp::NumericMatrix to_r(const Matrix& x) {
  Rcpp::NumericMatrix result = new_matrix(x.rows(), x.cols());
  writable(result) = x;
  return result;
}

Rcpp::NumericVector to_r(const Vector& x) {
  Rcpp::NumericVector result = new_vector(x.size());
  std::copy_n(x.data(), x.size(), result.begin());
  return result;
}

Rcpp::IntegerVector to_r_rows(const std::vector<int>& positions) {
  Rcpp::IntegerVector result(positions.begin(), positions.end());
  for (int& position : result) ++position;
  return result;
}

std::vector<int> as_rows(SEXP positions, Index rows) {
  if (Rf_isNull(positions)) return {};
  std::vector<int> result = Rcpp::as<std::vector<int>>(positions);
  for (int& position : result) {
    if (position < 1 || position > rows) throw std::out_of_range("as_rows: no such row");
    --position;
  }
  return result;
}

Runtime as_runtime(const Rcpp::List& settings) {
  set_simd_level(static_cast<SimdLevel>(Rcpp::as<int>(settings["simd"])));
  const Rcpp::Function progress = settings["progress"];
  return Runtime(Rcpp::as<int>(settings["threads"]), [progress](double done) {
    // An interrupt leaves as a C++ exception, so workers are joined before R sees it.
    Rcpp::unwindProtect([] {
      R_CheckUserInterrupt();
      return R_NilValue;
    });
    progress(done);
  });
}

std::vector<Split> as_splits(const Rcpp::List& splits, Index rows) {
  std::vector<Split> result(splits.size());
  for (R_xlen_t s = 0; s < splits.size(); ++s) {
    const Rcpp::List split = splits[s];
    result[s].excluded = result[s].test = as_rows(split["test"], rows);
    for (const int row : as_rows(split["omit"], rows)) result[s].excluded.push_back(row);
  }
  return result;
}

}  // namespace cuvette
