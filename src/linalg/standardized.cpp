#include "linalg/standardized.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "linalg/columns.h"
#include "linalg/product.h"
#include "support/parallel.h"

namespace cuvette {

Standardized::Standardized(const MatrixIn& x, Vector center, Vector factor)
    : x_(x.data(), x.rows(), x.cols(), Eigen::OuterStride<>(x.outerStride())),
      center_(std::move(center)),
      factor_(std::move(factor)) {}

Matrix Standardized::times(const MatrixIn& b, bool transposed, Runtime& runtime) const {
  const Form form = transposed ? Form::kAtB : Form::kAB;
  if (formed_.size() > 0) return product(form, formed_, b, runtime);
  const Matrix scaled = transposed ? Matrix() : Matrix(factor_.asDiagonal() * b);
  Matrix result = product(form, x_, transposed ? b : MatrixIn(scaled), runtime);
  for (Index j = 0; j < b.cols(); ++j) {
    if (transposed) {
      result.col(j) = (result.col(j) - b.col(j).sum() * center_).cwiseProduct(factor_);
    } else {
      result.col(j).array() -= center_.dot(scaled.col(j));
    }
  }
  return result;
}

Matrix Standardized::gram(bool transposed, Runtime& runtime) const {
  const Form form = transposed ? Form::kABt : Form::kAtB;
  if (formed_.size() > 0) return cuvette::gram(form, formed_, runtime);
  // The sum over slices of the long side. A small result is too small to share among threads, so
  // there each task sums slices of its own.
  const Index size = transposed ? rows() : cols();
  const Index length = transposed ? cols() : rows();
  const Index slice = size <= 256 ? 504 : 2040;
  const Index tasks = size <= 256 ? std::min<Index>(8, 1 + length / (8 * slice)) : 1;
  std::vector<Matrix> sums(tasks);
  const auto add_slices = [&](Index task) {
    const Index most = std::min(slice, length);
    Matrix storage(transposed ? size : most, transposed ? most : size);
    for (Index first = task * slice; first < length; first += tasks * slice) {
      const Index count = std::min(slice, length - first);
      const Index i = transposed ? 0 : first;
      const Index j = transposed ? first : 0;
      MatrixOut z = storage.topLeftCorner(transposed ? size : count, transposed ? count : size);
      standardize(x_.block(i, j, z.rows(), z.cols()), center_.segment(j, z.cols()),
                  factor_.segment(j, z.cols()), z, runtime);
      Matrix part = cuvette::gram(form, z, runtime);
      if (sums[task].size() > 0) part += sums[task];
      sums[task] = std::move(part);
    }
  };
  if (tasks == 1) {
    add_slices(0);
  } else {
    parallel_for(runtime, tasks, work_of(size, size, length) / 8, add_slices);
  }
  for (Index task = 1; task < tasks; ++task) sums[0] += sums[task];
  return std::move(sums[0]);
}

Matrix& Standardized::formed(Runtime& runtime) {
  if (formed_.size() == 0) {
    formed_.resize(rows(), cols());
    standardize(x_, center_, factor_, formed_, runtime);
  }
  return formed_;
}

}  // namespace cuvette
