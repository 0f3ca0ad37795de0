#pragma once

#include <vector>

#include "linalg/aligned.h"

// Vectorized work on columns of kernel values. Every `size` is a multiple of kLine.
namespace cuvette::svr {

struct Term {
  const double* column;
  double weight;
};

// sum[i] += the total of weight * column[first + i] over the terms.
void add_columns(const std::vector<Term>& terms, Index first, Index size, double* sum);

}  // namespace cuvette::svr
