#include "linalg/whiten.h"

#include <algorithm>

#include "linalg/gram_axes.h"
#include "linalg/product.h"

namespace cuvette {
namespace {

// Up to about a hundred columns, symmetric_eigen() is the quicker on the second pass, whose matrix
// is nearly the identity.
SymmetricEigen covariance_axes(const MatrixIn& z, Runtime& runtime) {
  const Matrix covariance = gram(Form::kAtB, z, runtime) / static_cast<double>(z.rows() - 1);
  return axes_above(symmetric_eigen(covariance), 1e-14);
}

}  // namespace

Matrix whitening(const MatrixIn& z, Runtime& runtime) {
  const SymmetricEigen axes = covariance_axes(z, runtime);
  Matrix first = whitened_axes(axes);
  if (first.cols() == 0 || axes.values(first.cols() - 1) > 1e-5 * axes.values(0)) return first;
  // A covariance squares the condition number. Whitening the result again wins the digits back.
  const Matrix second =
      whitened_axes(covariance_axes(product(Form::kAB, z, first, runtime), runtime));
  return product(Form::kAB, first, second, runtime);
}

Matrix triangular_whitening(Matrix& z, const Vector& size, Index most, Runtime& runtime) {
  Matrix transform = Matrix::Identity(z.cols(), z.cols());
  Index k = 0;
  for (; k < std::min(most, z.cols()); ++k) {
    runtime.checkpoint();
    for (Index step = 0; step < 2 * k; ++step) {
      const double overlap = z.col(step % k).dot(z.col(k));
      z.col(k) -= overlap * z.col(step % k);
      transform.col(k) -= overlap * transform.col(step % k);
    }
    const double norm = z.col(k).norm();
    if (!(norm > 1e-9 * size(k))) break;
    z.col(k) /= norm;
    transform.col(k) /= norm;
  }
  return transform.topLeftCorner(k, k);
}

}  // namespace cuvette
