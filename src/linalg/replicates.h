#pragma once

#include <vector>

#include "linalg/matrix.h"

namespace cuvette {

// For each row, the first row that equals it in both x and y. Missing cells equal each other.
std::vector<int> first_copies(const MatrixIn& x, const MatrixIn& y);

// Each labeling gives, for each row, a row of the same group. Returns the groups that keep
// all of them together, numbered from 0 in order of appearance.
std::vector<int> merge_groups(const std::vector<std::vector<int>>& labelings, int rows);

}  // namespace cuvette
