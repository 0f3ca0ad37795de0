#pragma once

#include "linalg/matrix.h"
#include "support/runtime.h"

namespace cuvette {

// For autoscaled columns, the matrix W that gives z W the identity as its covariance (divisor
// n - 1), so that Euclidean distances become Mahalanobis's. W has a column for each direction in
// which z varies by more than rounding.
Matrix whitening(const MatrixIn& z, Runtime& runtime);

// The upper triangular W that makes the leading columns of z orthonormal, so that its corners
// serve for fewer columns. It ends after `most`, or before a column that keeps no more than
// rounding of its `size`. Gram-Schmidt on z keeps the digits that a Cholesky factor of z'z would
// lose. Changes `z`.
Matrix triangular_whitening(Matrix& z, const Vector& size, Index most, Runtime& runtime);

}  // namespace cuvette
