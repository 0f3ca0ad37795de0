#include "latent/residuals.h"

#include <algorithm>
#include <cmath>

#include "linalg/columns.h"
#include "linalg/product.h"
#include "support/parallel.h"

namespace cuvette {

Vector residual_squares(const MatrixIn& x, const VectorIn& center, const VectorIn& factor,
                        const MatrixIn& scores, const MatrixIn& loadings, Runtime& runtime) {
  // A tile of residuals at a time stays in cache, and x is never copied whole.
  constexpr Index kRows = 1024;
  constexpr Index kCols = 48;
  Vector squares = Vector::Zero(x.rows());
  const double work = work_of(x.rows(), x.cols(), 1 + scores.cols() / 4);
  parallel_blocks(runtime, x.rows(), kRows, work, [&](Index i, Index rows) {
    Matrix storage(rows, kCols);
    for (Index j = 0; j < x.cols(); j += kCols) {
      const Index cols = std::min(kCols, x.cols() - j);
      MatrixOut tile = storage.leftCols(cols);
      standardize(x.block(i, j, rows, cols), center.segment(j, cols), factor.segment(j, cols), tile,
                  runtime);
      multiply(Form::kABt, scores.middleRows(i, rows), loadings.middleRows(j, cols), tile, runtime,
               Update::kSubtract);
      if (!all_finite(tile.data(), tile.size())) {
        tile = tile.unaryExpr([](double value) { return std::isnan(value) ? 0.0 : value; });
      }
      for (Index k = 0; k < cols; ++k) squares.segment(i, rows) += tile.col(k).cwiseAbs2();
    }
  });
  return squares;
}

}  // namespace cuvette
