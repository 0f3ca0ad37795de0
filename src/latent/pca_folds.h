#pragma once

#include "linalg/matrix.h"
#include "support/runtime.h"
#include "support/split.h"

// The PCA of each training set of a validation, from cross products that are formed once.
namespace cuvette {

struct FoldProducts {
  Matrix z;      // n x p, centered on all rows
  Matrix cross;  // Z'Z, or ZZ' if n < p
};

FoldProducts fold_products(const MatrixIn& x, Runtime& runtime);

// The scores (n x ncomp) of all rows on the components of the training rows, up to a shift and a
// factor in each column. Has no columns if the last component is too small for cross products.
Matrix fold_scores(const MatrixIn& z, const MatrixIn& cross, const Split& split, Index ncomp,
                   Runtime& runtime);

}  // namespace cuvette
