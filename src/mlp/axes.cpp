#include "mlp/axes.h"

#include "linalg/leading_eigen.h"
#include "linalg/product.h"

namespace cuvette {

PrincipalAxes::PrincipalAxes(const Matrix& x, Runtime& runtime)
    : x_(x), wide_(x.cols() > x.rows()) {
  const SymmetricEigen eigen = leading_eigen(gram(wide_ ? Form::kABt : Form::kAtB, x, runtime),
                                             std::min(x.rows(), x.cols()), runtime);
  const Index rank = (eigen.values.array() > 1e-12 * eigen.values(0)).count();
  basis_ = eigen.vectors.leftCols(rank);
  if (wide_) {
    const Vector lengths = eigen.values.head(rank).cwiseSqrt();
    scores_ = basis_ * lengths.asDiagonal();
    basis_ = basis_ * lengths.cwiseInverse().asDiagonal();
  } else {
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
