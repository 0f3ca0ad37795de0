#include "design/optimum.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>

#include "optim/swarm.h"

namespace cuvette {
namespace {

// The allowed settings, a box cut by a sphere for each surface, and the responses in them.
class Region {
 public:
  Region(const std::vector<Surface>& surfaces, const SearchBox& box)
      : surfaces_(surfaces), box_(box), anchor_(box.lower), point_(box.lower), coded_(box.lower) {
    for (const Surface& s : surfaces) models_.emplace_back(s.monomials, s.coefficients);
    for (Index j = 0; j < anchor_.size(); ++j) {
      const auto first = std::find_if(surfaces.begin(), surfaces.end(),
                                      [j](const Surface& s) { return s.scale[j] != 0; });
      if (first != surfaces.end()) anchor_[j] = in_box(j, first->center[j]);
    }
  }

  // Goes to `position`, or if that is not allowed, to a point on the boundary. Returns how far
  // outside it was.
  double move_to(const Vector& position) {
    double outside = 0;
    for (Index j = 0; j < point_.size(); ++j) {
      point_[j] = in_box(j, box_.whole[j] ? std::round(position[j]) : position[j]);
      const double range = box_.upper[j] - box_.lower[j];
      if (!box_.whole[j] && range > 0) outside += std::abs(position[j] - point_[j]) / range;
    }
    double share = 1;
    for (const Surface& surface : surfaces_) share = std::min(share, share_inside(surface));
    for (Index j = 0; share < 1 && j < point_.size(); ++j) {
      if (!box_.whole[j]) point_[j] = anchor_[j] + share * (point_[j] - anchor_[j]);
    }
    return outside + (1 - share);
  }

  const Vector& point() const { return point_; }

  double response(std::size_t which) {
    const Surface& surface = surfaces_[which];
    coded_ = (point_ - surface.center).cwiseProduct(surface.scale);
    return models_[which].at(coded_);
  }

 private:
  double in_box(Index j, double x) const { return std::clamp(x, box_.lower[j], box_.upper[j]); }

  // How much of the way from the anchor to the point lies in the sphere. A sphere that misses the
  // anchor leaves nothing to choose from, and is ignored.
  double share_inside(const Surface& surface) const {
    if (std::isinf(surface.radius)) return 1;
    double a = 0;
    double b = 0;
    double c = -surface.radius * surface.radius;
    for (Index j = 0; j < point_.size(); ++j) {
      if (box_.whole[j]) continue;
      const double start = (anchor_[j] - surface.center[j]) * surface.scale[j];
      const double way = (point_[j] - anchor_[j]) * surface.scale[j];
      a += way * way;
      b += start * way;
      c += start * start;
    }
    if (c > 1e-9 || a + 2 * b + c <= 1e-9) return 1;
    return (std::sqrt(b * b - a * std::min(c, 0.0)) - b) / a;
  }

  const std::vector<Surface>& surfaces_;
  const SearchBox& box_;
  std::vector<PointPolynomial> models_;
  Vector anchor_;
  Vector point_;
  Vector coded_;
};

// Several small swarms find separate peaks more surely than one large one. Their seeds are fixed,
// so that the answer is the same every time.
std::vector<Candidate> explore(const Loss& loss, const SearchBox& box, int swarms,
                               Runtime& runtime) {
  SwarmSettings settings;
  settings.lower = box.lower;
  settings.upper = box.upper;
  settings.iterations = 15;
  Vector position = box.lower;
  const SwarmObjective objective = [&](const Trial& trial) {
    position = trial.position;
    return loss(position);
  };
  std::vector<Candidate> found;
  for (int swarm = 0; swarm < swarms; ++swarm) {
    settings.seed = swarm;
    const SwarmResult result = minimize_by_swarm(objective, settings, runtime);
    found.push_back({result.position, result.value});
    search_by_coordinates(loss, box, 1e-3, found.back());
  }
  return found;
}

// `score` is of order 1, and judges the region's current point. A `kinked` one has ridges on which
// a search by coordinates stalls, so its candidates cannot be ranked until each has been refined.
Vector minimize(const std::function<double()>& score, bool kinked, Region& region,
                const SearchBox& box, Runtime& runtime) {
  // The slight slope outside keeps a simplex from drifting away over the flat.
  const Loss loss = [&](const Vector& position) {
    const double outside = region.move_to(position);
    return score() + 1e-3 * outside * outside;
  };
  std::vector<Candidate> found = explore(loss, box, kinked ? 24 : 8, runtime);
  for (Candidate& candidate : found) {
    if (kinked) search_by_simplex(loss, box, 0.05, candidate);
    runtime.checkpoint();
  }
  Candidate best = *std::min_element(
      found.begin(), found.end(), [](const auto& a, const auto& b) { return a.value < b.value; });
  for (int round = 0; round < 20; ++round) {
    const double before = best.value;
    search_by_simplex(loss, box, round % 2 == 0 ? 0.05 : 0.005, best);
    region.move_to(best.position);
    best = {region.point(), score()};
    search_by_coordinates(loss, box, 1e-9, best);
    runtime.checkpoint();
    if (before - best.value < 1e-12) break;
  }
  region.move_to(best.position);
  return region.point();
}

}  // namespace

double Goal::progress(double response) const {
  const bool rising = std::isinf(high) || (std::isfinite(low) && response < target);
  return rising ? (response - low) / (target - low) : (high - response) / (high - target);
}

double Goal::desirability(double response) const {
  const double weight = response < target ? weight_below : weight_above;
  return std::pow(std::clamp(progress(response), 0.0, 1.0), weight);
}

Vector find_extreme(const std::vector<Surface>& surfaces, int which, double sign,
                    const SearchBox& box, Runtime& runtime) {
  Region region(surfaces, box);
  const Vector& coefficients = surfaces[which].coefficients;
  const double size = coefficients.tail(coefficients.size() - 1).cwiseAbs().sum();
  const double factor = size > 0 ? -sign / size : 0;
  const auto score = [&] { return factor * (region.response(which) - coefficients[0]); };
  return minimize(score, false, region, box, runtime);
}

Vector find_most_desirable(const std::vector<Surface>& surfaces, const std::vector<Goal>& goals,
                           const SearchBox& box, Runtime& runtime) {
  Region region(surfaces, box);
  double importance = 0;
  for (const Goal& goal : goals) importance += goal.importance;
  const auto score = [&] {
    double shortfall = 0;
    double least = std::numeric_limits<double>::infinity();
    double log_sum = 0;
    for (std::size_t i = 0; i < goals.size(); ++i) {
      const Goal& goal = goals[i];
      const double response = region.response(i);
      const double progress = goal.progress(response);
      least = std::min(least, progress);
      if (progress <= 0) {
        shortfall -= progress;
      } else if (progress < 1) {
        const double weight = response < goal.target ? goal.weight_below : goal.weight_above;
        log_sum += goal.importance * weight * std::log(progress);
      }
    }
    if (least <= 0) return shortfall;
    // Ordered like the geometric mean, which could underflow to a plateau.
    return least >= 1 ? -least : -1 / (1 - log_sum / importance);
  };
  return minimize(score, true, region, box, runtime);
}

}  // namespace cuvette
