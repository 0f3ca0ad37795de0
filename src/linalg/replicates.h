#pragma once

#include <vector>

#include "linalg/matrix.h"
#include "support/runtime.h"

namespace cuvette {

// For each row, the first row that equals it in both x and y. Missing cells equal each other.
std::vector<int> first_copies(const MatrixIn& x, const MatrixIn& y);

// Each labeling gives, for each row, a row of the same group. Returns the groups that keep
// all of them together, numbered from 0 in order of appearance.
std::vector<int> merge_groups(const std::vector<std::vector<int>>& labelings, int rows);

// A row's company is the rows of its own label that are nearer to it than any row of another. Its
// mates are the nearest of those, up to the last jump in distance by `jump` times or more. Without
// such a jump they are the whole company, if no row of the label lies outside it.
struct Mates {
  std::vector<int> first;  // the lowest row among the probe and its mates
  std::vector<int> count;  // of mates
  Vector gap;              // the distance to the next row, over that to the farthest mate
  std::vector<int> company;
};

// For the rows `probes` of x. Distances are between autoscaled columns; with `by_shape`, each row
// has first lost its own mean and size.
Mates find_mates(const MatrixIn& x, const std::vector<int>& labels, const std::vector<int>& probes,
                 bool by_shape, double jump, Runtime& runtime);

}  // namespace cuvette
