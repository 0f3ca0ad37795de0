#include "cluster/gaps.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>

#include "support/parallel.h"

namespace cuvette {
namespace {

constexpr double kMissing = std::numeric_limits<double>::quiet_NaN();

}  // namespace
}  // namespace cuvette

#define CUVETTE_KERNELS "cluster/gaps_kernels.h"
#include "linalg/simd_levels.h"

namespace cuvette {
namespace {

// Objects that are compared with another while that one is in the cache.
constexpr Index kBlock = 16;

// A column for each row of x, filled up with gaps to a whole number of the widest vectors.
Matrix padded_objects(const MatrixIn& x) {
  Matrix objects = Matrix::Constant((x.cols() + 7) / 8 * 8, x.rows(), kMissing);
  objects.topRows(x.cols()) = x.transpose();
  return objects;
}

double gap_distance(const double* a, const double* b, Index size, Index variables, Metric metric) {
  const auto all = static_cast<double>(variables);
  if (metric == Metric::kEuclidean) {
    return std::sqrt(all * CUVETTE_DISPATCH(mean_difference<true>)(a, b, size));
  }
  if (metric == Metric::kManhattan) {
    return all * CUVETTE_DISPATCH(mean_difference<false>)(a, b, size);
  }
  const double distance = 1 - CUVETTE_DISPATCH(shared_correlation)(a, b, size);
  return distance < 0 ? 0 : distance;
}

}  // namespace

void write_gap_distances(const MatrixIn& x, Metric metric, double* out, Runtime& runtime) {
  const Matrix objects = padded_objects(x);
  const Index n = x.rows();
  parallel_blocks(
      runtime, n, kBlock, work_of(n, objects.size()) / 4, [&](Index first, Index count) {
        for (Index i = first + 1; i < n; ++i) {
          if (i % 256 == 1) runtime.checkpoint();
          for (Index j = first; j < std::min(i, first + count); ++j) {
            out[j * (2 * n - j - 1) / 2 + i - j - 1] =
                gap_distance(&objects(0, i), &objects(0, j), objects.rows(), x.cols(), metric);
          }
        }
        runtime.checkpoint();
      });
}

std::vector<int> nearest_with_gaps(const MatrixIn& points, const MatrixIn& x, Metric metric,
                                   Runtime& runtime) {
  if (points.cols() != x.cols()) throw std::invalid_argument("nearest_with_gaps: widths differ");
  const Matrix old = padded_objects(points);
  const Matrix objects = padded_objects(x);
  std::vector<int> nearest(x.rows(), -1);
  parallel_for(runtime, x.rows(), work_of(x.rows(), old.size()) / 2, [&](Index i) {
    runtime.checkpoint();
    double least = std::numeric_limits<double>::infinity();
    for (int j = 0; j < old.cols(); ++j) {
      const double found = gap_distance(&objects(0, i), &old(0, j), old.rows(), x.cols(), metric);
      if (found < least) {
        least = found;
        nearest[i] = j;
      }
    }
  });
  return nearest;
}

}  // namespace cuvette
