#pragma once

#include <vector>

#include "linalg/matrix.h"
#include "support/runtime.h"

namespace cuvette {

struct VariableSubset {
  std::vector<int> chosen;    // the forced ones, then each time the one that adds most
  std::vector<double> share;  // of the total variance, by regression on the first 1, 2, ...
  bool exact;                 // whether every smaller subset was ruled out
};

// The fewest variables that explain `share` of the variance of all (McCabe 1984). `loadings` and
// `variance` are those of all the principal components.
VariableSubset select_variables(const MatrixIn& loadings, const VectorIn& variance, double share,
                                const std::vector<int>& forced, Runtime& runtime);

}  // namespace cuvette
