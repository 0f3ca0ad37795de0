#pragma once

#include "linalg/matrix.h"
#include "support/runtime.h"

namespace cuvette {

enum class FactorMethod { kLikelihood, kPrincipalAxes };

// correlation ~ loadings loadings' + diag(uniqueness).
struct FactorFit {
  Matrix loadings;  // p x count, unrotated; a factor that the data do not hold is a zero column
  Vector uniqueness;
  // For likelihood, log det(model) + trace(correlation / model) - p. For principal axes, half the
  // sum of the squared residuals.
  double objective;
  bool converged;
};

// Uniquenesses begin at `start`, and stay between `lowest` and 1.
FactorFit fit_factors(const MatrixIn& correlation, Index count, FactorMethod method,
                      const VectorIn& start, double lowest, Runtime& runtime);

}  // namespace cuvette
