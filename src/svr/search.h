#pragma once

#include <vector>

#include "linalg/matrix.h"
#include "optim/swarm.h"
#include "support/runtime.h"
#include "support/split.h"

namespace cuvette::svr {

enum class Metric { kRmse, kMae };

struct SearchResult {
  SwarmResult swarm;
  Matrix predictions;  // the test rows of all splits x the trials that have a value
};

// Throws unless there are splits, and `x` has a matrix of these rows for all of them or for each.
void check_search(const std::vector<MatrixIn>& x, Index rows, const std::vector<Split>& splits);

// Minimizes the cross-validated error, pooled over the splits, by a swarm whose coordinates are
// the logarithms of cost, epsilon and gamma. A candidate's value is NaN if it was dropped, once its
// errors so far exceeded all those of its particle's best; that never changes the swarm's path.
// `x` has one matrix for all splits, or one for each. Without a gamma the kernel is linear.
SearchResult search(const std::vector<MatrixIn>& x, const VectorIn& y,
                    const std::vector<Split>& splits, Metric metric, SwarmSettings swarm,
                    Runtime& runtime);

}  // namespace cuvette::svr
