#include "r_convert.h"

#include <stdexcept>

#include "linalg/simd.h"

namespace cuvette {
namespace {

void append_rows(SEXP from, Index rows, std::vector<int>& to) {
  if (Rf_isNull(from)) return;
  for (const int row : Rcpp::IntegerVector(from)) {
    if (row < 1 || row > rows) throw std::out_of_range("as_splits: no such row");
    to.push_back(row - 1);
  }
}

}  // namespace

Rcpp::NumericMatrix new_matrix(Index rows, Index cols) {
  return Rcpp::unwindProtect(
      [&] { return Rf_allocMatrix(REALSXP, static_cast<int>(rows), static_cast<int>(cols)); });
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
    append_rows(split["test"], rows, result[s].test);
    result[s].excluded = result[s].test;
    append_rows(split["omit"], rows, result[s].excluded);
  }
  return result;
}

}  // namespace cuvette
