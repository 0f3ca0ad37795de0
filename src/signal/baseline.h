#pragma once

#include "linalg/matrix.h"
#include "support/runtime.h"

// Each function writes the rows of x less their baselines. The axis rises or falls, in steps of
// any size. A row with a missing cell gives no usable result, and does not disturb the others.
namespace cuvette {

// Lieber and Mahadevan-Jansen (2003): fit a polynomial, cut off what lies above it, and repeat.
void subtract_polynomial(const MatrixIn& x, const VectorIn& axis, int degree, int iterations,
                         MatrixOut out, Runtime& runtime);

// Asymmetric least squares (Eilers and Boelens 2005). The baseline z minimizes
// sum w (x - z)^2 + lambda sum (second difference of z)^2, where w is `asymmetry` for points
// above z and 1 - asymmetry for the others.
void subtract_als(const MatrixIn& x, const VectorIn& axis, double lambda, double asymmetry,
                  int iterations, MatrixOut out, Runtime& runtime);

// The lower convex hull, or rubber band.
void subtract_hull(const MatrixIn& x, const VectorIn& axis, MatrixOut out, Runtime& runtime);

}  // namespace cuvette
