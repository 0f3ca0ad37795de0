#pragma once

#include <cstdint>
#include <vector>

#include "linalg/matrix.h"
#include "support/runtime.h"

namespace cuvette {

// Freedman and Lane (1983). `residuals` (n x r) are those of a model without the term. `basis`
// (n x m) is orthonormal and spans the whole model, and its first `df` columns span what the term
// adds. Gives the sums of squares of the term and of the whole model, as a row for the data as they
// are and then one for each of `times` shuffles. Rows change places within their `block` only.
Matrix permuted_squares(const MatrixIn& residuals, const MatrixIn& basis, Index df,
                        const std::vector<std::vector<int>>& blocks, Index times,
                        std::uint64_t seed, Runtime& runtime);

// The rotation test (Langsrud 2005). The data have these `squares` along their principal axes, in
// the space of the term and the error. Gives their sum of squares in each of `times` random
// subspaces of `df` dimensions.
Vector rotated_squares(const Vector& squares, Index df, Index times, std::uint64_t seed,
                       Runtime& runtime);

}  // namespace cuvette
