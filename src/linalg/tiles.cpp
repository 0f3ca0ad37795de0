#include "linalg/tiles.h"

#include <algorithm>

#include "linalg/product.h"
#include "support/parallel.h"

namespace cuvette {
namespace {

// A tile of distances stays in the second-level cache.
constexpr Index kTileRows = 192;
constexpr Index kTileCols = 192;

}  // namespace

void fill_distances(const MatrixIn& a, const MatrixIn& b, double* to, Runtime& runtime) {
  const Index step = padded(a.rows());
  AlignedMatrix::View view(to, a.rows(), b.rows(), Eigen::OuterStride<>(step));
  squared_distances(a, b, view, runtime);
  for (Index j = 0; j < b.rows(); ++j)
    std::fill(to + j * step + a.rows(), to + (j + 1) * step, 0.0);
}

void for_each_tile(const MatrixIn& x, const MatrixIn& centers, Runtime& runtime,
                   const std::function<void(const Tile&)>& visit) {
  const double work = work_of(x.rows(), centers.rows(), 4 + x.cols() / 4);
  parallel_blocks(runtime, x.rows(), kTileRows, work, [&](Index row, Index rows) {
    const Buffer buffer(padded(rows) * std::min(kTileCols, centers.rows()));
    for (Index col = 0; col < centers.rows(); col += kTileCols) {
      const Index cols = std::min(kTileCols, centers.rows() - col);
      fill_distances(x.middleRows(row, rows), centers.middleRows(col, cols), buffer.data(),
                     runtime);
      visit({row, rows, col, cols, buffer.data()});
    }
  });
}

}  // namespace cuvette
