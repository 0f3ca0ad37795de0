#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <vector>

#include "linalg/matrix.h"
#include "optim/swarm.h"

namespace cuvette::svr {

// What a candidate found on one split.
struct Solution {
  std::vector<float> share;  // beta / cost; empty if the split was not reached
  double loss = 0;
};

struct Candidate {
  std::array<double, 3> position{};
  std::vector<Solution> solutions;  // by split
  double seconds = 0;               // only ever decides the order of work
};

// A linear kernel has no third coordinate.
inline std::array<double, 3> position_of(const Trial& trial) {
  const VectorIn& at = trial.position;
  return {at[0], at[1], at.size() > 2 ? at[2] : 0};
}

struct Neighbor {
  const Candidate* candidate = nullptr;
  double distance = std::numeric_limits<double>::infinity();
};

// The candidates of recent iterations, whose solutions are the starts of new ones. A trial writes
// its own entry and reads only those of earlier iterations, so threads cannot affect the result.
class History {
 public:
  History(const SwarmSettings& swarm, Index splits, Index rows) : particles_(swarm.particles) {
    const double fitting = kBytes / sizeof(float) / work_of(particles_, splits, rows);
    depth_ = static_cast<Index>(std::clamp(fitting, 2.0, 50.0));
    candidates_.resize(depth_ * particles_);
  }

  Candidate& entry(const Trial& trial) {
    return candidates_[trial.iteration % depth_ * particles_ + trial.particle];
  }

  // For each split, the nearest candidate that solved it.
  std::vector<Neighbor> neighbors(const Trial& trial, std::size_t splits) const {
    std::vector<Neighbor> nearest(splits);
    for_each(trial, [&](const Neighbor& other) {
      for (std::size_t s = 0; s < splits; ++s) {
        if (other.distance >= nearest[s].distance) continue;
        if (!other.candidate->solutions[s].share.empty()) nearest[s] = other;
      }
    });
    return nearest;
  }

  double expected_seconds(const Trial& trial) const {
    Neighbor nearest;
    for_each(trial, [&](const Neighbor& other) {
      if (other.distance < nearest.distance) nearest = other;
    });
    return nearest.candidate == nullptr ? 0 : nearest.candidate->seconds * (0.2 + nearest.distance);
  }

 private:
  static constexpr double kBytes = 128e6;

  template <class Visit>
  void for_each(const Trial& trial, const Visit& visit) const {
    const std::array<double, 3> position = position_of(trial);
    for (Index past = trial.iteration - 1; past >= 0 && past > trial.iteration - depth_; --past) {
      for (Index particle = 0; particle < particles_; ++particle) {
        const Candidate& other = candidates_[past % depth_ * particles_ + particle];
        visit(Neighbor{&other, distance(other.position.data(), position.data())});
      }
    }
  }

  // Roughly in proportion to the share of coefficients that differ in being zero, free or bound.
  static double distance(const double* a, const double* b) {
    const double cost = a[0] - b[0];
    const double gamma = a[2] - b[2];
    const double epsilon = 6 * (std::exp(a[1] / 2) - std::exp(b[1] / 2));
    const double flexibility = cost + 1.5 * gamma;
    return std::sqrt(flexibility * flexibility + 0.25 * gamma * gamma + epsilon * epsilon);
  }

  Index particles_;
  Index depth_;
  std::vector<Candidate> candidates_;
};

}  // namespace cuvette::svr
