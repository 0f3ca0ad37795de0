#include "svr/kernel.h"

#include <algorithm>

#include "linalg/product.h"
#include "linalg/radial.h"
#include "support/parallel.h"
#include "svr/columns.h"

namespace cuvette::svr {
namespace {

// A tile of distances stays in the second-level cache.
constexpr Index kTileRows = 192;
constexpr Index kTileCols = 192;

struct Tile {
  Index row;
  Index rows;
  Index col;
  Index cols;
  double* data;  // padded(rows) x cols

  double* column(Index j) const { return data + j * padded(rows); }
};

// Squared distances into columns of padded(a.rows()) entries, `step` apart.
void fill_distances(const MatrixIn& a, const MatrixIn& b, double* to, Index step,
                    Runtime& runtime) {
  Eigen::Map<Matrix, 0, Eigen::OuterStride<>> view(to, a.rows(), b.rows(),
                                                   Eigen::OuterStride<>(step));
  squared_distances(a, b, view, runtime);
  for (Index j = 0; j < b.rows(); ++j) {
    std::fill(to + j * step + a.rows(), to + j * step + padded(a.rows()), 0.0);
  }
}

// The tiles of one band of rows are visited in order, on one thread.
void for_each_tile(const MatrixIn& x, const MatrixIn& centers, Runtime& runtime,
                   const std::function<void(const Tile&)>& visit) {
  const double work = work_of(x.rows(), centers.rows(), 4 + x.cols() / 4);
  parallel_blocks(runtime, x.rows(), kTileRows, work, [&](Index row, Index rows) {
    const Buffer buffer(padded(rows) * std::min(kTileCols, centers.rows()));
    for (Index col = 0; col < centers.rows(); col += kTileCols) {
      const Index cols = std::min(kTileCols, centers.rows() - col);
      fill_distances(x.middleRows(row, rows), centers.middleRows(col, cols), buffer.data(),
                     padded(rows), runtime);
      visit({row, rows, col, cols, buffer.data()});
    }
  });
}

}  // namespace

void pairwise_distances(const MatrixIn& x, Buffer& distances, Runtime& runtime) {
  distances.reserve(padded(x.rows()) * x.rows());
  fill_distances(x, x, distances.data(), padded(x.rows()), runtime);
}

void add_expansion(const MatrixIn& x, const MatrixIn& centers, const double* weights, double gamma,
                   double* sum, Runtime& runtime, const std::vector<double*>& keep) {
  for_each_tile(x, centers, runtime, [&](const Tile& tile) {
    const Index size = padded(tile.rows);
    rbf(tile.data, gamma, size * tile.cols, tile.data);
    std::vector<Term> terms(tile.cols);
    for (Index j = 0; j < tile.cols; ++j) {
      terms[j] = {tile.column(j), weights[tile.col + j]};
      if (keep.empty() || keep[tile.col + j] == nullptr) continue;
      std::copy_n(tile.column(j), size, keep[tile.col + j] + tile.row);
    }
    add_columns(terms, 0, size, sum + tile.row);
  });
}

}  // namespace cuvette::svr
