#pragma once

#include <vector>

#include "linalg/matrix.h"
#include "support/runtime.h"

namespace cuvette {

struct Moments {
  double mean;
  double sd;     // divisor n - 1
  double range;  // this and sd are exactly 0 for values that differ by rounding only
};

// Missing values are skipped. With none left, all three are 0.
Moments moments(const VectorIn& values);

struct ColumnMoments {
  Vector mean;
  Vector sd;
  Vector range;
};

ColumnMoments column_moments(const MatrixIn& x, Runtime& runtime);

// The median absolute deviation of a normal distribution, times this, is its standard deviation.
constexpr double kMadToSd = 1.4826;

// Of values that are not missing; NaN if there are none.
double median(Vector values);

Vector observed_values(const VectorIn& values);

// 1 / spread, and 0 where there is no spread, so that a constant column drops out.
Vector reciprocal_or_zero(const VectorIn& spread);

// out(i, j) = (x(i, j) - center(j)) * factor(j). `out` may be x.
void standardize(const MatrixIn& x, const VectorIn& center, const VectorIn& factor, MatrixOut out,
                 Runtime& runtime);

struct ObservedCells {
  Vector by_row;     // how many cells are not missing
  Vector by_column;  // likewise
  double largest;    // in absolute value
};

ObservedCells observed_cells(const MatrixIn& x);

bool all_finite(const double* values, Index size);

// False if a value is outside [low, high] or is not a number.
bool all_between(const double* values, Index count, double low, double high);

void copy_rows(const MatrixIn& x, const std::vector<int>& rows, MatrixOut out);
Matrix take_rows(const MatrixIn& x, const std::vector<int>& rows);

}  // namespace cuvette
