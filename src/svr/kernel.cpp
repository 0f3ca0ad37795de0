#include "svr/kernel.h"

#include <algorithm>

#include "linalg/radial.h"
#include "linalg/tiles.h"
#include "svr/columns.h"

namespace cuvette::svr {

void pairwise_distances(const MatrixIn& x, Buffer& distances, Runtime& runtime) {
  distances.reserve(padded(x.rows()) * x.rows());
  fill_distances(x, x, distances.data(), runtime);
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
