#pragma once

#include "linalg/symmetric_eigen.h"
#include "support/runtime.h"

namespace cuvette {

// The `count` largest eigenvalues of a symmetric matrix, with their vectors. Reads the lower
// triangle. Unlike symmetric_eigen() it suits large matrices, and can be interrupted.
SymmetricEigen leading_eigen(Matrix a, Index count, Runtime& runtime);

// All eigenvalues, decreasing, in a fraction of the time that their vectors would take.
Vector eigenvalues(Matrix a, Runtime& runtime);

}  // namespace cuvette
