#pragma once

#include <cstdint>
#include <functional>

#include "linalg/matrix.h"
#include "support/runtime.h"

// Particle swarm minimization over a box (Kennedy and Eberhart 1995). Each particle moves by
//
//   v <- w v + c1 r1 (own best - x) + c2 r2 (swarm's best - x),   x <- x + v,
//
// with r1 and r2 uniform on [0, 1]. The inertia w changes linearly, by default down to 0.4, near
// which a swarm with pulls c of 2 contracts fastest. A move spans at most a quarter of the box, and
// a particle that meets a wall stops on it and turns back at half speed.
namespace cuvette {

// One evaluation. The trials of an iteration may run at the same time; all trials of earlier
// iterations have finished.
struct Trial {
  VectorIn position;
  int iteration;  // from 0
  int particle;   // from 0
  double best;    // this particle's lowest value so far; infinite at first
};

// May return NaN for a position that is infeasible, or that cannot beat Trial::best.
using SwarmObjective = std::function<double(const Trial&)>;

struct SwarmSettings {
  Vector lower;  // d; a coordinate with lower == upper is fixed
  Vector upper;  // d
  int particles = 20;
  int iterations = 50;  // the first evaluates the starting positions
  double first_inertia = 0.7;
  double last_inertia = 0.4;
  double own_pull = 2;
  double swarm_pull = 2;
  std::uint64_t seed = 0;
  Matrix starts;          // d x any, for the first particles; the rest start on a Latin hypercube
  double work = 0;        // operations per trial, as in parallel_for(); 0 starts no thread
  SwarmObjective effort;  // optional: a trial's relative cost, so that long ones start first
};

struct SwarmResult {
  Vector position;   // d, the best found
  double value;      // infinite if every trial gave NaN
  Matrix positions;  // d x trials; trial = iteration * particles + particle
  Vector values;     // trials
};

// Advances the runtime's progress by one unit a trial. The thread count does not affect the result.
SwarmResult minimize_by_swarm(const SwarmObjective& objective, const SwarmSettings& settings,
                              Runtime& runtime);

}  // namespace cuvette
