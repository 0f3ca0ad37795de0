#pragma once

#include <cstdint>
#include <vector>

#include "design/draft.h"
#include "design/polytope.h"
#include "linalg/matrix.h"
#include "support/runtime.h"

namespace cuvette {

// A choice of settings for k factors in n runs. Matrices of settings have a column for each run.
struct ExchangeProblem {
  Criterion criterion;
  Polytope region;             // over all k factors; a factor with only zeros there is free
  Matrix directions;           // k x moves: the lines along which a run can move
  std::vector<Vector> levels;  // to try for each factor; none if the region decides
  std::vector<bool> smooth;    // whether a factor may lie between its levels, from -1 to 1
  std::vector<bool> hard;      // whether a factor is the same throughout each whole plot
  std::vector<int> group;      // the block or whole plot of each run
  Matrix pool;                 // the first factors of feasible points, to start from and jump to
  Matrix given;                // k x n: the fixed runs, and any factors beyond those of the pool
  int fixed = 0;               // the first runs, which stay as they are
  int degree = 1;              // of the model
};

struct ExchangeEffort {
  int starts;
  int sweeps;  // over all coordinates, in each start
  std::uint64_t seed;
};

// The best design that the starts reach, and the best of those that keep to the `levels`.
struct Exchanged {
  Matrix settings;
  double score;
  Matrix plain_settings;
  double plain_score;
};

// Coordinate exchange (Meyer and Nachtsheim 1995). Each start is annealed, so it also takes some
// changes for the worse, and is then polished with ever smaller steps.
Exchanged exchange_coordinates(const ExchangeProblem& problem, const ExchangeEffort& effort,
                               Runtime& runtime);

}  // namespace cuvette
