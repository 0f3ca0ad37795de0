#include "linalg/neighbors.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "support/parallel.h"

#define CUVETTE_KERNELS "linalg/neighbors_kernels.h"
#include "linalg/simd_levels.h"

namespace cuvette {
namespace {

constexpr std::array<double, kPairRows> kNoPenalty{};

// The first of the least `sums` that is neither zero nor in the group `own`, or -1. Changes `sums`.
Index nearest_stranger(double* sums, const int* groups, int own, Index count) {
  const auto is_kin = [&](Index i) { return sums[i] == 0 || groups[i] == own; };
  const Index found = first_minimum(sums, kNoPenalty.data(), count);
  if (found < 0 || !is_kin(found)) return found;
  for (Index i = 0; i < count; ++i) {
    if (is_kin(i)) sums[i] = kFar;
  }
  return first_minimum(sums, kNoPenalty.data(), count);
}

}  // namespace

Index first_minimum(const double* values, const double* penalties, Index count) {
  return CUVETTE_DISPATCH(find_minimum)(values, penalties, count);
}

void offer_all(const double* values, double weight, const double* weights, const int* objects,
               Index count, Shortlist& list) {
  CUVETTE_DISPATCH(offer_below)(values, weight, weights, objects, count, list);
}

Nearest nearest_rows(const MatrixIn& points, const MatrixIn& queries, Metric metric,
                     Runtime& runtime, const RowGroups& groups) {
  if (points.cols() != queries.cols()) throw std::invalid_argument("nearest_rows: unlike columns");
  std::vector<int> nearest(queries.rows(), 0);
  Vector least = Vector::Constant(queries.rows(), kFar);
  const double work = work_of(points.rows(), queries.rows(), 4 + points.cols()) / 4;
  runtime.expect(queries.rows());
  parallel_blocks(runtime, queries.rows(), kPairCols, work, [&](Index first, Index cols) {
    Matrix sums(std::min(kPairRows, points.rows()), cols);
    for (Index top = 0; top < points.rows(); top += kPairRows) {
      const Index rows = std::min(kPairRows, points.rows() - top);
      difference_sums(points.middleRows(top, rows), queries.middleRows(first, cols), metric,
                      sums.topRows(rows), runtime);
      for (Index q = first; q < first + cols; ++q) {
        double* const column = sums.col(q - first).data();
        const Index found =
            groups.points == nullptr
                ? first_minimum(column, kNoPenalty.data(), rows)
                : nearest_stranger(column, groups.points + top, groups.queries[q], rows);
        if (found < 0 || column[found] >= least(q)) continue;
        least(q) = column[found];
        nearest[q] = static_cast<int>(top + found);
      }
    }
    runtime.advance(cols);
  });
  to_distances(least.data(), least.size(), metric, points.cols(), least.data());
  return {std::move(nearest), std::move(least)};
}

}  // namespace cuvette
