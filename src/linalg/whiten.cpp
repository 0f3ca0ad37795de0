#include "linalg/whiten.h"

#include "linalg/product.h"
#include "linalg/symmetric_eigen.h"

namespace cuvette {
namespace {

SymmetricEigen covariance_axes(const MatrixIn& z, Runtime& runtime) {
  return symmetric_eigen(gram(Form::kAtB, z, runtime) / static_cast<double>(z.rows() - 1));
}

Matrix scaled_axes(const SymmetricEigen& axes) {
  const Index rank = (axes.values.array() > 1e-14 * axes.values(0)).count();
  return axes.vectors.leftCols(rank) *
         axes.values.head(rank).cwiseSqrt().cwiseInverse().asDiagonal();
}

}  // namespace

Matrix whitening(const MatrixIn& z, Runtime& runtime) {
  const SymmetricEigen axes = covariance_axes(z, runtime);
  Matrix first = scaled_axes(axes);
  if (first.cols() == 0 || axes.values(first.cols() - 1) > 1e-5 * axes.values(0)) return first;
  // A covariance squares the condition number. Whitening the result again wins the digits back.
  const Matrix second =
      scaled_axes(covariance_axes(product(Form::kAB, z, first, runtime), runtime));
  return product(Form::kAB, first, second, runtime);
}

}  // namespace cuvette
