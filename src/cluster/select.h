#pragma once

#include <vector>

#include "cluster/pairs.h"

// Searches for the farthest objects. Ties go to the lowest.
namespace cuvette {

struct Pair {
  int first;
  int second;
  double distance;
};

Pair farthest_pair(const Pairs& pairs, Runtime& runtime);

// How well some chosen objects stand for all.
struct Coverage {
  std::vector<int> chosen;
  std::vector<int> nearest;  // for each object, the nearest chosen one
  Vector distance;           // and the distance to it
  std::vector<double> gap;   // the largest such distance after each choice
};

// Begins with `start`, and adds the object farthest from those chosen until there are `count`.
// From the farthest pair, this is the design of Kennard and Stone (1969).
Coverage spread_out(const Pairs& pairs, const std::vector<int>& start, Index count,
                    Runtime& runtime);

}  // namespace cuvette
