#pragma once

#include "linalg/matrix.h"

namespace cuvette {

// Column k of `basis` holds the k-th orthonormal polynomial at the positions, and column k of
// `powers` its coefficients.
struct Polynomials {
  Matrix basis;
  Matrix powers;
};

// The positions should lie within -1 and 1, and outnumber the degree.
Polynomials orthonormal_polynomials(const Vector& positions, int degree);

}  // namespace cuvette
