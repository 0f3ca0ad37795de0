#pragma once

#include <vector>

#include "linalg/matrix.h"
#include "support/runtime.h"

namespace cuvette {

// Of y on the m columns of X that do not depend on earlier ones: X = Q R.
struct LeastSquares {
  std::vector<int> kept;  // m
  Matrix root;            // m x m, the inverse of R: root root' is the inverse of X'X
  Vector projections;     // m, Q'y: their squares are the sequential sums of squares
  Vector coefficients;    // m
  Vector residuals;       // n
  Vector leverage;        // n
};

// Cholesky QR, done twice. That is as accurate as Householder's method up to a condition number
// of 1e7 (Yamamoto and others 2015), and all its work is in matrix products.
LeastSquares least_squares(const MatrixIn& x, const VectorIn& y, Runtime& runtime);

}  // namespace cuvette
