#pragma once

#include <vector>

#include "linalg/matrix.h"
#include "support/runtime.h"

namespace cuvette {

// The parts of ROBPCA (Hubert, Rousseeuw and Vanden Branden 2005). Each trusts `h` of n values or
// rows, with n / 2 < h <= n. Random choices are the same in every call, and are made among the
// rows in the `order` given, so a result need not depend on how the rows are stored.

struct Location {
  double center;
  double spread;
};

// The mean and standard deviation of the values that agree with the h closest together. Those h
// reach about `reach` standard deviations from the center of a normal distribution.
Location trimmed_location(Vector values, Index h, double reach);

// For each row, its largest robust z-score over directions through two rows: all such directions
// if they are no more than `directions`.
Vector outlyingness(const MatrixIn& x, const std::vector<int>& order, Index h, double reach,
                    Index directions, Runtime& runtime);

// The h rows of x (n x k) whose covariance has the least determinant, as far as the search of
// Rousseeuw and Van Driessen (1999) finds them. It also tries the rows of `start`. Empty if h rows
// lie in a hyperplane.
std::vector<int> tightest_rows(const MatrixIn& x, const std::vector<int>& order, Index h,
                               const std::vector<int>& start, Runtime& runtime);

}  // namespace cuvette
