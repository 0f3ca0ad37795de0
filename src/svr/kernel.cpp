#include "svr/kernel.h"

#include <algorithm>
#include <stdexcept>

#include "linalg/product.h"
#include "linalg/radial.h"
#include "linalg/tiles.h"
#include "svr/columns.h"

namespace cuvette::svr {

void pairwise_distances(const MatrixIn& x, Buffer& distances, Runtime& runtime) {
  distances.reserve(padded(x.rows()) * x.rows());
  fill_distances(x, x, distances.data(), runtime);
}

void linear_kernel(const MatrixIn& x, Buffer& kernel, Runtime& runtime) {
  const Index n = x.rows();
  kernel.reserve(padded(n) * n);
  Eigen::Map<Matrix> all(kernel.data(), padded(n), n);
  all.topRows(n).setOnes();
  all.bottomRows(padded(n) - n).setZero();
  multiply(Form::kABt, x, x, all.topRows(n), runtime, Update::kAdd);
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

Matrix expansions(const MatrixIn& x, const MatrixIn& centers, const MatrixIn& weights, double gamma,
                  Runtime& runtime) {
  if (x.cols() != centers.cols() || centers.rows() != weights.rows()) {
    throw std::invalid_argument("svr::expansions: the dimensions do not agree");
  }
  Matrix sums = Matrix::Zero(padded(x.rows()), weights.cols());
  for_each_tile(x, centers, runtime, [&](const Tile& tile) {
    const Index size = padded(tile.rows);
    rbf(tile.data, gamma, size * tile.cols, tile.data);
    std::vector<Term> terms;
    for (Index c = 0; c < weights.cols(); ++c) {
      terms.clear();
      for (Index j = 0; j < tile.cols; ++j) {
        const double weight = weights(tile.col + j, c);
        if (weight != 0) terms.push_back({tile.column(j), weight});
      }
      add_columns(terms, 0, size, &sums(tile.row, c));
    }
  });
  return sums.topRows(x.rows());
}

}  // namespace cuvette::svr
