#include "signal/normalize.h"

#include <cmath>
#include <limits>

#include "support/parallel.h"

namespace cuvette {
namespace {

Vector row_sizes(const MatrixIn& x, RowSize size) {
  Vector sizes = Vector::Zero(x.rows());
  Vector absolute = sizes;
  for (Index j = 0; j < x.cols(); ++j) {
    absolute += x.col(j).cwiseAbs();
    if (size == RowSize::kSum) sizes += x.col(j);
    if (size == RowSize::kMaximum) sizes = sizes.cwiseMax(x.col(j).cwiseAbs());
    if (size == RowSize::kLength) sizes += x.col(j).cwiseAbs2();
  }
  if (size == RowSize::kLength) sizes = sizes.cwiseSqrt();
  for (Index i = 0; i < x.rows(); ++i) {
    // Values that cancel leave rounding, not zero.
    if (!(std::abs(sizes(i)) > 1e-12 * absolute(i)) || std::isinf(sizes(i))) {
      sizes(i) = std::numeric_limits<double>::quiet_NaN();
    }
  }
  return sizes;
}

}  // namespace

std::vector<int> normalize_rows(const MatrixIn& x, RowSize size, MatrixOut out, Runtime& runtime) {
  Vector sizes(x.rows());
  parallel_blocks(runtime, x.rows(), 1000, work_of(x.size(), 2), [&](Index i, Index rows) {
    sizes.segment(i, rows) = row_sizes(x.middleRows(i, rows), size);
    for (Index j = 0; j < x.cols(); ++j) {
      out.col(j).segment(i, rows) = x.col(j).segment(i, rows).cwiseQuotient(sizes.segment(i, rows));
    }
  });
  std::vector<int> failed;
  for (int i = 0; i < x.rows(); ++i) {
    if (std::isnan(sizes(i))) failed.push_back(i);
  }
  return failed;
}

}  // namespace cuvette
