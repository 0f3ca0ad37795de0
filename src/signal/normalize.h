#pragma once

#include <vector>

#include "linalg/matrix.h"
#include "support/runtime.h"

namespace cuvette {

enum class RowSize { kSum, kMaximum, kLength };

// Divides each row by its size. Returns the rows that have none, or a missing cell; they are NaN.
std::vector<int> normalize_rows(const MatrixIn& x, RowSize size, MatrixOut out, Runtime& runtime);

}  // namespace cuvette
