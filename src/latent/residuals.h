#pragma once

#include "linalg/matrix.h"
#include "support/runtime.h"

namespace cuvette {

// scores = ((x - center) * factor) weights. A row with a missing cell gives NaN.
void project_rows(const MatrixIn& x, const VectorIn& center, const VectorIn& factor,
                  const MatrixIn& weights, MatrixOut scores, Runtime& runtime);

// Q: for each row, the sum over its observed cells of the squares of
// (x - center) * factor - scores loadings'.
Vector residual_squares(const MatrixIn& x, const VectorIn& center, const VectorIn& factor,
                        const MatrixIn& scores, const MatrixIn& loadings, Runtime& runtime);

}  // namespace cuvette
