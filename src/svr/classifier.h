#pragma once

#include <vector>

#include "svr/pair.h"
#include "svr/search.h"

// Support vector classification, one class against one, with the radial kernel.
namespace cuvette::svr {

struct Classifier {
  Matrix beta;     // n x pairs; positive for the first class of a pair
  Vector bias;     // pairs
  Matrix sigmoid;  // pairs x 2: slope and offset
  double gap;      // the widest of the pairs
};

// The sigmoids are fitted to the test rows of `splits`. The kernel of a pair is held whole if
// it fits in the cache. Epsilon is not used.
Classifier fit_classifier(const MatrixIn& x, const Classes& classes,
                          const std::vector<Split>& splits, const FitSettings& settings,
                          Runtime& runtime);

// Minimizes the held-out Brier score, averaged over the classes, by a swarm whose coordinates are
// the logarithms of cost and gamma. A trial's predictions are a column of probabilities for each
// class. `x` has one matrix for all splits, or one for each.
SearchResult search_classifier(const std::vector<MatrixIn>& x, const Classes& classes,
                               const std::vector<Split>& splits, SwarmSettings swarm,
                               Runtime& runtime);

}  // namespace cuvette::svr
