#pragma once

#include <vector>

#include "mlp/objective.h"

namespace cuvette {

enum class Outcome { kConverged, kUnfinished, kDiverged };

struct TrainedNetwork {
  Vector weights;
  std::vector<double> training;  // the objective at the start and after each epoch
  std::vector<double> held_out;  // the mean loss of the held-out rows, likewise
  int epoch = 0;                 // to which `weights` belong
  Outcome outcome = Outcome::kConverged;
};

struct StoppingRule {
  int epochs;
  double tolerance;  // ends once ten epochs gain less than this share; 0 never does
  int patience;      // ends this many epochs after the lowest held-out loss
};

// Records the course of one training, and decides when it ends and how it went.
class Progress {
 public:
  // `held_out` may be null.
  Progress(const StoppingRule& rule, NetworkObjective* held_out)
      : rule_(rule), held_out_(held_out) {}

  // Returns whether to go on.
  bool record(const Vector& weights, double objective);

  TrainedNetwork finish(const Vector& weights);

 private:
  bool has_settled() const;
  Outcome outcome() const;

  StoppingRule rule_;
  NetworkObjective* held_out_;
  TrainedNetwork result_;
};

}  // namespace cuvette
