#pragma once

#include <Eigen/Core>

namespace cuvette {

using Index = Eigen::Index;
using Matrix = Eigen::MatrixXd;
using Vector = Eigen::VectorXd;

// Views of column-major storage: a matrix, a block of one, or R's own memory.
using MatrixIn = Eigen::Ref<const Matrix>;
using MatrixOut = Eigen::Ref<Matrix>;
using VectorIn = Eigen::Ref<const Vector>;

// An operation count for parallel_for(), free of integer overflow.
inline double work_of(Index a, Index b, Index c = 1) {
  return static_cast<double>(a) * static_cast<double>(b) * static_cast<double>(c);
}

}  // namespace cuvette
