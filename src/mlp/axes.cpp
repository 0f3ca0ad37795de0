#include "mlp/axes.h"

#include "linalg/gram_axes.h"
#include "linalg/product.h"

namespace cuvette {

PrincipalAxes::PrincipalAxes(const Matrix& x, Runtime& runtime)
    : x_(x), wide_(x.cols() > x.rows()) {
  const SymmetricEigen axes = gram_axes(gram(wide_ ? Form::kABt : Form::kAtB, x, runtime),
                                        std::min(x.rows(), x.cols()), 1e-12, runtime);
  if (wide_) {
    basis_ = whitened_axes(axes);
    scores_ = axes.vectors * axes.values.cwiseSqrt().asDiagonal();
  } else {
    basis_ = axes.vectors;
    scores_ = product(Form::kAB, x, basis_, runtime);
  }
  // Signs taken from the scores do not depend on the order of the columns.
  basis_ = basis_ * fix_signs(scores_).asDiagonal();
}

Matrix PrincipalAxes::original_weights(const MatrixIn& weights, Runtime& runtime) const {
  const Matrix combined = product(Form::kAB, basis_, weights, runtime);
  return wide_ ? product(Form::kAtB, x_, combined, runtime) : combined;
}

}  // namespace cuvette
