#include "linalg/distances.h"

#include <algorithm>
#include <array>

#include "linalg/product.h"

#define CUVETTE_KERNELS "linalg/distances_kernels.h"
#include "linalg/simd_levels.h"

namespace cuvette {
namespace {

// Below these, the blocked kernels gain too little to give up the rounding of dist().
constexpr Index kFewVariables = 16;
constexpr Index kFewPoints = 3;

}  // namespace

void sum_differences(const MatrixIn& a, const MatrixIn& b, Index row, bool absolute, double* out) {
  constexpr Index kStreams = 8;
  const auto kernel =
      absolute ? CUVETTE_DISPATCH(add_differences<true>) : CUVETTE_DISPATCH(add_differences<false>);
  std::array<double, kStreams> point{};
  for (Index first = 0; first < a.cols(); first += kStreams) {
    const Index depth = std::min(kStreams, a.cols() - first);
    for (Index k = 0; k < depth; ++k) point[k] = b(row, first + k);
    kernel(a.data() + first * a.outerStride(), a.outerStride(), a.rows(), point.data(), depth,
           first == 0, out);
  }
}

void sums_in_turn(const MatrixIn& a, const MatrixIn& b, Metric metric, MatrixOut out) {
  for (Index j = 0; j < b.rows(); ++j) {
    sum_differences(a, b, j, metric == Metric::kManhattan, out.col(j).data());
  }
}

void difference_sums(const MatrixIn& a, const MatrixIn& b, Metric metric, MatrixOut out,
                     Runtime& runtime) {
  if (a.cols() <= kFewVariables || b.rows() <= kFewPoints) {
    runtime.checkpoint();
    sums_in_turn(a, b, metric, out);
  } else if (metric == Metric::kManhattan) {
    manhattan_distances(a, b, out, runtime);
  } else {
    squared_distances(a, b, out, runtime);
  }
}

void to_distances(const double* sums, Index count, Metric metric, Index variables, double* out) {
  const Eigen::Map<const Eigen::ArrayXd> from(sums, count);
  Eigen::Map<Eigen::ArrayXd> to(out, count);
  if (metric == Metric::kEuclidean) {
    to = from.sqrt();
  } else {
    const double factor =
        metric == Metric::kManhattan ? 1 : 0.5 / static_cast<double>(variables - 1);
    to = from * factor;
  }
}

}  // namespace cuvette
