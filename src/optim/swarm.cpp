#include "optim/swarm.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <stdexcept>
#include <utility>
#include <vector>

#include "support/parallel.h"
#include "support/random.h"

namespace cuvette {
namespace {

constexpr double kLongestMove = 0.25;
constexpr double kRebound = -0.5;

class Swarm {
 public:
  explicit Swarm(const SwarmSettings& settings)
      : settings_(settings),
        random_(settings.seed),
        position_(settings.lower.size(), settings.particles),
        velocity_(position_.rows(), position_.cols()),
        best_value_(Vector::Constant(settings.particles, std::numeric_limits<double>::infinity())) {
    for (Index k = 0; k < position_.rows(); ++k) scatter(k);
    best_position_ = position_;
  }

  const Matrix& positions() const { return position_; }
  Vector best_position() const { return best_position_.col(leader_); }
  double best_value() const { return best_value_[leader_]; }

  Trial trial(int iteration, int particle) const {
    return {position_.col(particle), iteration, particle, best_value_[particle]};
  }

  void record(const double* values) {
    for (Index i = 0; i < position_.cols(); ++i) {
      if (!(values[i] < best_value_[i])) continue;
      best_value_[i] = values[i];
      best_position_.col(i) = position_.col(i);
      if (values[i] < best_value_[leader_]) leader_ = i;
    }
  }

  void move(double inertia) {
    for (Index i = 0; i < position_.cols(); ++i) {
      for (Index k = 0; k < position_.rows(); ++k) {
        double& x = position_(k, i);
        double& v = velocity_(k, i);
        const double own = random_.uniform() * (best_position_(k, i) - x);
        const double social = random_.uniform() * (best_position_(k, leader_) - x);
        const double limit = kLongestMove * width(k);
        const double pull = settings_.own_pull * own + settings_.swarm_pull * social;
        v = std::clamp(inertia * v + pull, -limit, limit);
        const double target = x + v;
        x = inside(k, target);
        if (x != target) v *= kRebound;
      }
    }
  }

 private:
  double width(Index k) const { return settings_.upper[k] - settings_.lower[k]; }
  double inside(Index k, double x) const {
    return std::clamp(x, settings_.lower[k], settings_.upper[k]);
  }

  void scatter(Index k) {
    std::vector<int> strata(settings_.particles);
    std::iota(strata.begin(), strata.end(), 0);
    random_.shuffle(strata);
    for (int i = 0; i < settings_.particles; ++i) {
      const double share = (strata[i] + random_.uniform()) / settings_.particles;
      const bool given = i < settings_.starts.cols();
      position_(k, i) =
          inside(k, given ? settings_.starts(k, i) : settings_.lower[k] + share * width(k));
      velocity_(k, i) = random_.uniform(-kLongestMove, kLongestMove) * width(k);
    }
  }

  const SwarmSettings& settings_;
  Random random_;
  Matrix position_;
  Matrix velocity_;
  Matrix best_position_;
  Vector best_value_;
  Index leader_ = 0;
};

// Long trials first, so that the threads reach the end of an iteration together.
std::vector<int> running_order(const Swarm& swarm, const SwarmSettings& settings, int iteration) {
  std::vector<int> order(settings.particles);
  std::iota(order.begin(), order.end(), 0);
  if (!settings.effort) return order;
  std::vector<double> effort(order.size());
  for (const int i : order) effort[i] = settings.effort(swarm.trial(iteration, i));
  std::sort(order.begin(), order.end(), [&](int a, int b) { return effort[a] > effort[b]; });
  return order;
}

void check(const SwarmSettings& s) {
  if (s.particles < 1 || s.iterations < 1 || s.lower.size() != s.upper.size() ||
      (s.starts.cols() > 0 && s.starts.rows() != s.lower.size()) ||
      !(s.lower.array() <= s.upper.array()).all()) {
    throw std::invalid_argument("minimize_by_swarm: need particles, iterations and a box");
  }
}

}  // namespace

SwarmResult minimize_by_swarm(const SwarmObjective& objective, const SwarmSettings& settings,
                              Runtime& runtime) {
  check(settings);
  const Index particles = settings.particles;
  const Index trials = particles * settings.iterations;
  Matrix positions(settings.lower.size(), trials);
  Vector values(trials);
  Swarm swarm(settings);
  runtime.expect(trials);
  for (int iteration = 0; iteration < settings.iterations; ++iteration) {
    const double elapsed = static_cast<double>(iteration) / settings.iterations;
    const double change = settings.last_inertia - settings.first_inertia;
    if (iteration > 0) swarm.move(settings.first_inertia + elapsed * change);
    positions.middleCols(iteration * particles, particles) = swarm.positions();
    double* const latest = values.data() + iteration * particles;
    const std::vector<int> order = running_order(swarm, settings, iteration);
    parallel_for(runtime, particles, settings.work * settings.particles, [&](Index task) {
      latest[order[task]] = objective(swarm.trial(iteration, order[task]));
    });
    swarm.record(latest);
    runtime.advance(particles);
  }
  return {swarm.best_position(), swarm.best_value(), std::move(positions), std::move(values)};
}

}  // namespace cuvette
