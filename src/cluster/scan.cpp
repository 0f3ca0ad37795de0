#include "cluster/scan.h"

#include <algorithm>

#define CUVETTE_KERNELS "cluster/scan_kernels.h"
#include "linalg/simd_levels.h"

namespace cuvette {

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

Index first_minimum(const double* values, const double* penalties, Index count) {
  return CUVETTE_DISPATCH(find_minimum)(values, penalties, count);
}

void offer_all(const double* values, double weight, const double* weights, const int* objects,
               Index count, Shortlist& list) {
  CUVETTE_DISPATCH(offer_below)(values, weight, weights, objects, count, list);
}

}  // namespace cuvette
