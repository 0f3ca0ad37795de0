#include "signal/savgol.h"

#include <algorithm>
#include <stdexcept>

#include "linalg/product.h"
#include "support/parallel.h"

namespace cuvette {
namespace {

// The weights that give the derivative at offset 0. Column k of `basis` holds the k-th
// orthonormal polynomial at the offsets, and column k of `powers` its coefficients.
Vector window_weights(const Vector& offsets, SavgolSettings settings) {
  const double reach = offsets.cwiseAbs().maxCoeff();
  const Index terms = settings.degree + 1;
  Matrix basis = Matrix::Ones(offsets.size(), terms);
  Matrix powers = Matrix::Identity(terms, terms);
  Vector weights = Vector::Zero(offsets.size());
  for (Index k = 0; k < terms; ++k) {
    if (k > 0) {
      basis.col(k) = basis.col(k - 1).cwiseProduct(offsets) / reach;
      powers.col(k).segment(1, k) = powers.col(k - 1).head(k);
    }
    for (Index step = 0; step < 2 * k; ++step) {  // twice over, for orthogonality to rounding
      const double overlap = basis.col(step % k).dot(basis.col(k));
      basis.col(k) -= overlap * basis.col(step % k);
      powers.col(k) -= overlap * powers.col(step % k);
    }
    const double norm = basis.col(k).norm();
    basis.col(k) /= norm;
    powers.col(k) /= norm;
    weights += powers(settings.derivative, k) * basis.col(k);
  }
  for (int order = 1; order <= settings.derivative; ++order) weights *= order / reach;
  return weights;
}

}  // namespace

void savgol(const MatrixIn& x, const VectorIn& axis, SavgolSettings settings, MatrixOut out,
            Runtime& runtime) {
  const Index window = settings.window;
  if (axis.size() != x.cols() || window > x.cols() || settings.degree >= window ||
      settings.derivative > settings.degree || settings.derivative < 0) {
    throw std::invalid_argument("savgol: need derivative <= degree < window <= points");
  }
  const double rounding = 1e-15 * axis.cwiseAbs().maxCoeff();
  const double work = work_of(x.rows(), x.cols(), window) / 4;
  parallel_blocks(runtime, x.cols(), 256, work, [&](Index first, Index size) {
    Vector offsets = Vector::Zero(window);
    Vector weights;
    for (Index j = first; j < first + size; ++j) {
      const Index start = std::clamp<Index>(j - window / 2, 0, x.cols() - window);
      // On an even axis one set of weights serves every inner point.
      const double change =
          (axis.segment(start, window).array() - axis(j) - offsets.array()).abs().maxCoeff();
      if (j == first || change > rounding) {
        offsets = axis.segment(start, window).array() - axis(j);
        weights = window_weights(offsets, settings);
      }
      multiply(Form::kAB, x.middleCols(start, window), weights, out.col(j), runtime);
    }
  });
}

}  // namespace cuvette
