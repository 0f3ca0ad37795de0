#pragma once

#include "linalg/matrix.h"
#include "support/runtime.h"

// Distances between the rows of matrices, in any metric.
namespace cuvette {

// kCorrelation is 1 - r, for rows that have mean 0 and standard deviation 1.
enum class Metric { kEuclidean, kManhattan, kCorrelation };

// Rows of a block of distances that stays in the second-level cache, and its most columns.
constexpr Index kPairRows = 576;
constexpr Index kPairCols = 96;

// out[i] = the sum of the squared, or absolute, differences between row i of `a` and row `row` of
// `b`. Each term is rounded and added in turn, so the sums equal those of R's dist() to the last
// bit at every SIMD level, and data recorded to a few digits have the same ties in both.
void sum_differences(const MatrixIn& a, const MatrixIn& b, Index row, bool absolute, double* out);

// out.col(j) = sum_differences() from row j of `b`.
void sums_in_turn(const MatrixIn& a, const MatrixIn& b, Metric metric, MatrixOut out);

// out(i, j) = the sum of squared (for Manhattan, absolute) differences between row i of `a` and
// row j of `b`, which rises with their distance.
void difference_sums(const MatrixIn& a, const MatrixIn& b, Metric metric, MatrixOut out,
                     Runtime& runtime);

// Turns `count` such sums over `variables` columns into distances. `out` may be `sums`.
void to_distances(const double* sums, Index count, Metric metric, Index variables, double* out);

}  // namespace cuvette
