#pragma once

#include "linalg/matrix.h"
#include "support/runtime.h"

namespace cuvette {

// The Gaussian process behind predict_flash_point(). Molecules have a row in `trend` and one in
// `shape`, both already scaled by the fitted hyperparameters. With r the distance between two
// rows of `shape`, their covariance is a linear kernel plus a Matern kernel of order 5/2:
//   trend_i . trend_j + amplitude (1 + r + r^2 / 3) exp(-r).
struct Places {
  MatrixIn trend;
  MatrixIn shape;
};

// Rows of a x rows of b.
Matrix process_covariance(const Places& a, const Places& b, double amplitude, Runtime& runtime);

struct Posterior {
  Vector mean;
  Vector variance;  // of the process, without the noise
};

// With K = R'R the covariance of the n `known` molecules, noise included, `whitener` (n x n) is
// the upper triangular inverse of R, and `weights` (n) is K^-1 y. Rasmussen and Williams (2006),
// algorithm 2.1.
Posterior process_posterior(const Places& wanted, const Places& known, double amplitude,
                            const MatrixIn& whitener, const VectorIn& weights, Runtime& runtime);

}  // namespace cuvette
