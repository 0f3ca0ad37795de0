#pragma once

#include "mlp/network.h"

namespace cuvette {

// (loss summed over rows + decay * sum of squared weights) / rows. Biases do not decay.
class NetworkObjective {
 public:
  NetworkObjective(const Architecture& net, const Examples& examples, double decay,
                   Runtime& runtime);

  // Blocks [first, first + count) stand for all: the mean over equal runs of blocks is the whole.
  double evaluate(const Vector& weights, Index first, Index count, Vector& gradient);
  double evaluate(const Vector& weights, Vector& gradient) {
    return evaluate(weights, 0, examples_.x.count(), gradient);
  }

  // Without the decay.
  double mean_loss(const Vector& weights);

 private:
  double sum_loss(const Vector& weights, Index first, Index count, double* gradient);

  const Examples& examples_;
  Propagator propagator_;
  Vector decay_;  // of each weight, divided by the rows
  Runtime& runtime_;
};

}  // namespace cuvette
