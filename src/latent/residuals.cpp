#include "latent/residuals.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "linalg/columns.h"
#include "linalg/product.h"
#include "support/parallel.h"

namespace cuvette {
namespace {

// Calls visit(tile, i, j) for the standardized tiles of x, those of one row in order. A tile
// stays in cache, and x is never copied whole. `ncomp` measures the work on each.
template <class Visit>
void for_tiles(const MatrixIn& x, const VectorIn& center, const VectorIn& factor, Index ncomp,
               Runtime& runtime, const Visit& visit) {
  constexpr Index kRows = 1000;
  constexpr Index kCols = 48;
  if (center.size() != x.cols() || factor.size() != x.cols()) {
    throw std::invalid_argument("for_tiles: need a center and a factor for each column");
  }
  const double work = work_of(x.rows(), x.cols(), 1 + ncomp / 4);
  parallel_blocks(runtime, x.rows(), kRows, work, [&](Index i, Index rows) {
    Matrix storage(rows, kCols);
    for (Index j = 0; j < x.cols(); j += kCols) {
      const Index cols = std::min(kCols, x.cols() - j);
      MatrixOut tile = storage.leftCols(cols);
      standardize(x.block(i, j, rows, cols), center.segment(j, cols), factor.segment(j, cols), tile,
                  runtime);
      visit(tile, i, j);
    }
  });
}

}  // namespace

void project_rows(const MatrixIn& x, const VectorIn& center, const VectorIn& factor,
                  const MatrixIn& weights, MatrixOut scores, Runtime& runtime) {
  for_tiles(x, center, factor, weights.cols(), runtime, [&](MatrixOut tile, Index i, Index j) {
    multiply(Form::kAB, tile, weights.middleRows(j, tile.cols()), scores.middleRows(i, tile.rows()),
             runtime, j == 0 ? Update::kSet : Update::kAdd);
  });
}

Vector residual_squares(const MatrixIn& x, const VectorIn& center, const VectorIn& factor,
                        const MatrixIn& scores, const MatrixIn& loadings, Runtime& runtime) {
  Vector squares = Vector::Zero(x.rows());
  for_tiles(x, center, factor, scores.cols(), runtime, [&](MatrixOut tile, Index i, Index j) {
    multiply(Form::kABt, scores.middleRows(i, tile.rows()), loadings.middleRows(j, tile.cols()),
             tile, runtime, Update::kSubtract);
    if (!all_finite(tile.data(), tile.size())) {
      tile = tile.unaryExpr([](double value) { return std::isnan(value) ? 0.0 : value; });
    }
    for (Index k = 0; k < tile.cols(); ++k) {
      squares.segment(i, tile.rows()) += tile.col(k).cwiseAbs2();
    }
  });
  return squares;
}

}  // namespace cuvette
