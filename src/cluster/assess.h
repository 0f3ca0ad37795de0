#pragma once

#include <vector>

#include "cluster/pairs.h"
#include "cluster/tree.h"

namespace cuvette {

struct Assessment {
  double largest;     // of all distances
  double cophenetic;  // correlation of distances and merge heights; NaN if either is constant
  // Objects x cuts. Rousseeuw (1987): (b - a) / max(a, b), and 0 for an object that is alone.
  Matrix silhouettes;
  Matrix within;  // a: the mean distance to the rest of the object's cluster
};

// How well a tree, and its cuts into each number of clusters in `cuts`, fit the distances. One pass
// over them serves all cuts, since each cut joins clusters of the finest.
Assessment assess_tree(const Pairs& pairs, const Tree& tree, const std::vector<int>& cuts,
                       Runtime& runtime);

}  // namespace cuvette
