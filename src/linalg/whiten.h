#pragma once

#include "linalg/matrix.h"
#include "support/runtime.h"

namespace cuvette {

// For autoscaled columns, the matrix W that gives z W the identity as its covariance (divisor
// n - 1), so that Euclidean distances become Mahalanobis's. W has a column for each direction in
// which z varies by more than rounding.
Matrix whitening(const MatrixIn& z, Runtime& runtime);

}  // namespace cuvette
