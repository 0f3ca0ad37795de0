#pragma once

#include "linalg/matrix.h"
#include "support/runtime.h"

namespace cuvette {

// The orthogonal k x k matrix T, reached from `rotation`, for which the squares of loadings T have
// the largest variance within columns (Kaiser 1958).
Matrix varimax_rotation(const MatrixIn& loadings, Matrix rotation, Runtime& runtime);

}  // namespace cuvette
