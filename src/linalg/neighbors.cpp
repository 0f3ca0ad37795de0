#include "linalg/neighbors.h"

#include <algorithm>
#include <stdexcept>

#include "linalg/tiles.h"
#include "support/parallel.h"

#define CUVETTE_KERNELS "linalg/neighbors_kernels.h"
#include "linalg/simd_levels.h"

namespace cuvette {

Index first_minimum(const double* values, const double* penalties, Index count) {
  return CUVETTE_DISPATCH(find_minimum)(values, penalties, count);
}

void offer_all(const double* values, double weight, const double* weights, const int* objects,
               Index count, Shortlist& list) {
  CUVETTE_DISPATCH(offer_below)(values, weight, weights, objects, count, list);
}

std::vector<int> nearest_rows(const MatrixIn& points, const MatrixIn& queries, Metric metric,
                              Runtime& runtime) {
  if (points.cols() != queries.cols()) throw std::invalid_argument("nearest_rows: unlike columns");
  std::vector<int> nearest(queries.rows(), 0);
  const std::vector<double> no_penalty(kPairRows, 0);
  const double work = work_of(points.rows(), queries.rows(), points.cols()) / 4;
  runtime.expect(queries.rows());
  parallel_blocks(runtime, queries.rows(), kPairCols, work, [&](Index first, Index cols) {
    Matrix sums(std::min(kPairRows, points.rows()), cols);
    std::vector<double> least(cols, kFar);
    for (Index top = 0; top < points.rows(); top += kPairRows) {
      const Index rows = std::min(kPairRows, points.rows() - top);
      difference_sums(points.middleRows(top, rows), queries.middleRows(first, cols), metric,
                      sums.topRows(rows), runtime);
      for (Index q = 0; q < cols; ++q) {
        const Index found = first_minimum(&sums(0, q), no_penalty.data(), rows);
        if (found < 0 || sums(found, q) >= least[q]) continue;
        least[q] = sums(found, q);
        nearest[first + q] = static_cast<int>(top + found);
      }
    }
    runtime.advance(cols);
  });
  return nearest;
}

Vector nearest_distances(const MatrixIn& x, const MatrixIn& centers, const int* x_groups,
                         const int* center_groups, Runtime& runtime) {
  Vector nearest = Vector::Constant(x.rows(), kFar);
  for_each_tile(x, centers, runtime, [&](const Tile& tile) {
    double* const best = nearest.data() + tile.row;
    for (Index j = 0; j < tile.cols; ++j) {
      const double* const distance = tile.column(j);
      for (Index i = 0; i < tile.rows; ++i) {
        if (distance[i] >= best[i]) continue;
        const bool own =
            x_groups != nullptr &&
            (distance[i] == 0 || x_groups[tile.row + i] == center_groups[tile.col + j]);
        if (!own) best[i] = distance[i];
      }
    }
  });
  return nearest.cwiseSqrt();
}

}  // namespace cuvette
