#pragma once

#include <vector>

#include "linalg/matrix.h"
#include "support/runtime.h"

namespace cuvette {

// Rows, and their places in the space in which neighbors are found.
struct PlacedRows {
  MatrixIn x;
  MatrixIn places;
};

// Locally weighted PLS (Lesnoff, Metz and Roger 2020). Each query gets a PLS model of its nearest
// training rows, weighted by exp(-distance / (reach * their median absolute deviation)). Ties go
// to the first row. The result has a row for each query and a column for each response, for each
// number of components up to `ncomp`, for each count of `neighbors`. A neighborhood whose
// components run out keeps its last prediction.
Matrix predict_local_pls(const PlacedRows& training, const MatrixIn& y, const PlacedRows& queries,
                         const std::vector<int>& neighbors, int ncomp, double reach,
                         Runtime& runtime);

}  // namespace cuvette
