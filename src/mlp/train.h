#pragma once

#include <cstdint>
#include <vector>

#include "mlp/progress.h"

namespace cuvette {

enum class Optimizer { kLbfgs, kAdam, kGradientDescent };

struct TrainingSettings {
  Activation activation;
  bool softmax;
  Optimizer optimizer;
  double rate;  // of Adam and gradient descent
  StoppingRule stopping;
  std::vector<int> held_out;  // rows that only decide when to stop
  std::uint64_t seed;
};

struct NetworkPlan {
  std::vector<int> hidden;
  double decay;
};

Architecture architecture_of(Index inputs, const std::vector<int>& hidden, Index outputs,
                             Activation activation, bool softmax);

// Trains a network for each plan, in parallel and each from its own random start. x is centered,
// and y is standardized or has a column for each class.
std::vector<TrainedNetwork> train_networks(const Matrix& x, const MatrixIn& y,
                                           const std::vector<NetworkPlan>& plans,
                                           const TrainingSettings& settings, Runtime& runtime);

}  // namespace cuvette
