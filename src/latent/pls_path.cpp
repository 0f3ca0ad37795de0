#include "latent/pls_path.h"

#include <utility>

#include "linalg/product.h"
#include "linalg/symmetric_eigen.h"

namespace cuvette {

PlsPath::PlsPath(Matrix covariance, Vector y_factor, int ncomp)
    : weights(covariance.rows(), ncomp),
      loadings(covariance.rows(), ncomp),
      projection(covariance.rows(), ncomp),
      y_loadings(covariance.cols(), ncomp),
      covariance_(std::move(covariance)),
      y_factor_(std::move(y_factor)) {}

VectorIn PlsPath::propose(Runtime& runtime) {
  MatrixOut w = weights.col(size_);
  if (covariance_.cols() == 1) {
    w = covariance_;
  } else {
    // The limit of the NIPALS iteration: the first left singular vector of Z'Y.
    const Matrix scaled = covariance_ * y_factor_.asDiagonal();
    const Matrix inner = product(Form::kAtB, scaled, scaled, runtime);
    multiply(Form::kAB, scaled, symmetric_eigen(inner).vectors.col(0), w, runtime);
  }
  const double length = w.norm();
  if (length > 0) w *= 1 / length;
  projection.col(size_) = w;
  const Matrix overlap = product(Form::kAtB, loadings.leftCols(size_), w, runtime);
  multiply(Form::kAB, projection.leftCols(size_), overlap, projection.col(size_), runtime,
           Update::kSubtract);
  return projection.col(size_);
}

bool PlsPath::accept(double score_squares, const VectorIn& z_scores, const VectorIn& noise) {
  const double floor =
      (weights.col(size_).cwiseAbs() + projection.col(size_).cwiseAbs()).dot(noise);
  stopped_ = !(score_squares > floor * floor);
  if (stopped_) return false;
  loadings.col(size_) = z_scores * (1 / score_squares);
  for (Index k = 0; k < covariance_.cols(); ++k) {
    y_loadings(k, size_) = covariance_.col(k).dot(projection.col(size_)) / score_squares;
    covariance_.col(k) -= y_loadings(k, size_) * z_scores;
    // Zero in exact arithmetic. Left in, the rounding would swamp a late, small covariance.
    covariance_.col(k) -= covariance_.col(k).dot(weights.col(size_)) * weights.col(size_);
  }
  ++size_;
  return true;
}

}  // namespace cuvette
