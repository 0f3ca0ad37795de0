#include "signal/savgol.h"

#include <algorithm>
#include <stdexcept>

#include "linalg/product.h"
#include "signal/polynomials.h"
#include "support/parallel.h"

namespace cuvette {
namespace {

// The weights that give the derivative at offset 0.
Vector window_weights(const Vector& offsets, SavgolSettings settings) {
  const double reach = offsets.cwiseAbs().maxCoeff();
  const Polynomials polynomials = orthonormal_polynomials(offsets / reach, settings.degree);
  Vector weights = Vector::Zero(offsets.size());
  for (Index k = 0; k <= settings.degree; ++k) {
    weights += polynomials.powers(settings.derivative, k) * polynomials.basis.col(k);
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
