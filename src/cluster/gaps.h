#pragma once

#include <vector>

#include "linalg/distances.h"

namespace cuvette {

// Distances between rows with missing cells, over the variables that both have. Sums are scaled up
// to all variables, as by R's dist(). NaN where the rows share nothing or, for a correlation,
// nothing that varies.

// Between all rows of x, laid out as in R's `dist`.
void write_gap_distances(const MatrixIn& x, Metric metric, double* out, Runtime& runtime);

// For each row of x, the nearest row of `points`; -1 if no distance is known.
std::vector<int> nearest_with_gaps(const MatrixIn& points, const MatrixIn& x, Metric metric,
                                   Runtime& runtime);

}  // namespace cuvette
