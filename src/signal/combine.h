#pragma once

#include <vector>

#include "linalg/matrix.h"
#include "support/runtime.h"

namespace cuvette {

// A sparse matrix of weights: term k adds weight[k] times column from[k] to column to[k].
struct ColumnTerms {
  std::vector<int> from;
  std::vector<int> to;  // sorted, and with every column of the result
  Vector weight;
};

// The weighted sums of columns that interpolation and binning are.
void combine_columns(const MatrixIn& x, const ColumnTerms& terms, MatrixOut out, Runtime& runtime);

}  // namespace cuvette
