#pragma once

#include "linalg/matrix.h"
#include "support/runtime.h"

namespace cuvette {

// Solves a x = b for a positive definite `a`, of which the lower triangle is read.
Vector solve_positive(Matrix a, Vector b, Runtime& runtime);

}  // namespace cuvette
