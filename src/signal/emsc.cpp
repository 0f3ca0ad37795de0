#include "signal/emsc.h"

#include <cmath>
#include <limits>

#include "linalg/product.h"
#include "support/parallel.h"

namespace cuvette {

std::vector<int> emsc(const MatrixIn& x, const VectorIn& reference, const MatrixIn& unwanted,
                      double least, MatrixOut out, Runtime& runtime) {
  const Index k = unwanted.cols();
  const Vector shares = product(Form::kAtB, unwanted, reference, runtime);
  Matrix basis(x.cols(), k + 1);
  basis << unwanted, reference - product(Form::kAB, unwanted, shares, runtime);
  const double length = basis.col(k).norm();
  basis.col(k) /= length;
  Vector factors(x.rows());
  parallel_blocks(runtime, x.rows(), 96, work_of(x.size(), k), [&](Index first, Index count) {
    Matrix rows = x.middleRows(first, count);
    const Matrix scores = product(Form::kAB, rows, basis, runtime);
    multiply(Form::kABt, scores.leftCols(k), unwanted, rows, runtime, Update::kSubtract);
    Vector left = Vector::Zero(count);
    for (Index j = 0; j < x.cols(); ++j) left += rows.col(j).cwiseAbs2();
    auto own = factors.segment(first, count);
    for (Index i = 0; i < count; ++i) {
      const double size = std::sqrt(left(i));
      own(i) = length / (scores(i, k) >= least * size ? scores(i, k) : size);
      if (!(size > 1e-12 * scores.row(i).norm())) own(i) = std::numeric_limits<double>::quiet_NaN();
    }
    const Vector kept = reference - length * basis.col(k);
    for (Index j = 0; j < x.cols(); ++j) {
      out.col(j).segment(first, count) = rows.col(j).cwiseProduct(own).array() + kept(j);
    }
  });
  std::vector<int> failed;
  for (int i = 0; i < x.rows(); ++i) {
    if (std::isnan(factors(i))) failed.push_back(i);
  }
  return failed;
}

}  // namespace cuvette
