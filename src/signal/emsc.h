#pragma once

#include <vector>

#include "linalg/matrix.h"
#include "support/runtime.h"

namespace cuvette {

// Extended multiplicative signal correction (Martens and Stark 1991) of complete rows: each is
// regressed on the `reference` and the orthonormal columns of `unwanted`, loses the part of those,
// and is divided by the slope. `least` is as in msc(), for what `unwanted` leaves of the two.
// Returns the rows that cannot be corrected, which come out as NaN.
std::vector<int> emsc(const MatrixIn& x, const VectorIn& reference, const MatrixIn& unwanted,
                      double least, MatrixOut out, Runtime& runtime);

}  // namespace cuvette
