#include "design/optimum.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>

#include "optim/swarm.h"

namespace cuvette {
namespace {

// A point of the box that lies deep in the ellipsoids, by coordinate descent.
Vector innermost(const SearchProblem& problem) {
  const SearchBox& box = problem.box;
  Vector x = (box.lower + box.upper) / 2;
  for (int sweep = 0; sweep < 100 && !problem.ellipsoids.empty(); ++sweep) {
    for (Index j = 0; j < x.size(); ++j) {
      double slope = 0;
      double curvature = 0;
      for (const Ellipsoid& e : problem.ellipsoids) {
        slope += e.axes.col(j).dot(e.axes.lazyProduct(x - e.center));
        curvature += e.axes.col(j).squaredNorm();
      }
      if (curvature > 0) x[j] = std::clamp(x[j] - slope / curvature, box.lower[j], box.upper[j]);
    }
  }
  return x;
}

// Past the end of its domain, the inverse of a power stays at 0 or at a very large number.
double untransformed(double value, double power) {
  constexpr double kLargest = 1e150;
  if (power == 1) return value;
  return std::min(kLargest,
                  power == 0 ? std::exp(value) : std::pow(std::max(value, 0.0), 1 / power));
}

// The allowed settings, and the responses in them.
class Region {
 public:
  explicit Region(const SearchProblem& problem)
      : surfaces_(problem.surfaces),
        box_(problem.box),
        anchor_(innermost(problem)),
        point_(anchor_),
        coded_(anchor_) {
    for (const Surface& s : surfaces_) models_.emplace_back(s.monomials, s.coefficients);
    for (const Ellipsoid& e : problem.ellipsoids) {
      const Vector start = e.axes.lazyProduct(anchor_ - e.center);
      // One that misses the box leaves nothing to choose from, and is ignored.
      if (start.squaredNorm() <= 1 + kRounding) walls_.push_back({e.axes.transpose(), start});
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
    way_ = point_ - anchor_;
    for (const Wall& wall : walls_) share = std::min(share, share_inside(wall, way_));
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
  static constexpr double kRounding = 1e-10;

  // An ellipsoid as seen from the anchor.
  struct Wall {
    Matrix axes;  // transposed
    Vector start;
  };

  double in_box(Index j, double x) const { return std::clamp(x, box_.lower[j], box_.upper[j]); }

  // How much of the `way` from the anchor lies within a wall.
  static double share_inside(const Wall& wall, const Vector& way) {
    double a = 0;
    double b = 0;
    for (Index i = 0; i < wall.start.size(); ++i) {
      const double along = wall.axes.col(i).dot(way);
      a += along * along;
      b += along * wall.start[i];
    }
    const double c = std::min(wall.start.squaredNorm() - 1, 0.0);
    return a + 2 * b + c <= kRounding ? 1 : (std::sqrt(b * b - a * c) - b) / a;
  }

  const std::vector<Surface>& surfaces_;
  const SearchBox& box_;
  std::vector<PointPolynomial> models_;
  std::vector<Wall> walls_;
  Vector anchor_;
  Vector point_;
  Vector way_;
  Vector coded_;
};

// A model without squares is best at a corner, and may have a peak at any of them.
Candidate best_corner(const Loss& loss, const SearchBox& box) {
  constexpr Index kMostFactors = 12;
  Candidate best{box.lower, loss(box.lower)};
  Vector corner = box.lower;
  for (int bits = 1; corner.size() <= kMostFactors && bits < 1 << corner.size(); ++bits) {
    for (Index j = 0; j < corner.size(); ++j) {
      corner[j] = (bits >> j) & 1 ? box.upper[j] : box.lower[j];
    }
    const double value = loss(corner);
    if (value < best.value) best = {corner, value};
  }
  return best;
}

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
  std::vector<Candidate> found = {best_corner(loss, box)};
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
  // The better half goes on to each longer round.
  for (int steps = 15; kinked && found.size() > 1; steps *= 2) {
    for (Candidate& candidate : found) search_by_simplex(loss, box, 0.05, steps, candidate);
    std::stable_sort(found.begin(), found.end(), is_better);
    found.resize(found.size() / 2);
    runtime.checkpoint();
  }
  Candidate best = *std::min_element(found.begin(), found.end(), is_better);
  for (int round = 0; round < 20; ++round) {
    const double before = best.value;
    search_by_simplex(loss, box, round % 2 == 0 ? 0.05 : 0.005, 300, best);
    region.move_to(best.position);
    best = {region.point(), score()};
    search_by_coordinates(loss, box, 1e-9, best);
    runtime.checkpoint();
    if (before - best.value < 1e-11) break;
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

Vector find_extreme(const SearchProblem& problem, int which, double sign, Runtime& runtime) {
  Region region(problem);
  const Vector& coefficients = problem.surfaces.at(which).coefficients;
  const double size = coefficients.tail(coefficients.size() - 1).cwiseAbs().sum();
  const double factor = size > 0 ? -sign / size : 0;
  const auto score = [&] { return factor * (region.response(which) - coefficients[0]); };
  return minimize(score, false, region, problem.box, runtime);
}

Vector find_most_desirable(const SearchProblem& problem, const std::vector<Goal>& goals,
                           Runtime& runtime) {
  Region region(problem);
  double importance = 0;
  for (const Goal& goal : goals) importance += goal.importance;
  const auto score = [&] {
    double shortfall = 0;
    double least = std::numeric_limits<double>::infinity();
    double log_sum = 0;
    for (std::size_t i = 0; i < goals.size(); ++i) {
      const Goal& goal = goals[i];
      const double response = untransformed(region.response(i), problem.surfaces[i].power);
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
  return minimize(score, true, region, problem.box, runtime);
}

}  // namespace cuvette
