#pragma once

#include "linalg/matrix.h"
#include "support/runtime.h"
#include "svr/dual.h"

namespace cuvette::svr {

// f(z) = bias + the sum over i of beta_i exp(-gamma |z - x_i|^2).
struct Fit {
  Vector beta;  // n; zero except for the support vectors
  double bias;
  double gap;  // in the KKT conditions; above the tolerance if the solver gave up
};

struct FitSettings {
  Loss loss;
  double gamma;        // or kLinear
  double tolerance;    // on the gap in the KKT conditions, in the units of y
  double cache_bytes;  // for columns of the kernel; the rest needs at most 0.6 GB
};

// Epsilon-SVR. A large problem is shrunk to a working set of the free coefficients and the worst
// violators, which is solved in memory and chosen again until no sample violates the conditions.
Fit fit(const MatrixIn& x, const VectorIn& y, const FitSettings& settings, Runtime& runtime);

Vector predict(const MatrixIn& x, const MatrixIn& support, const VectorIn& beta, double bias,
               double gamma, Runtime& runtime);

}  // namespace cuvette::svr
