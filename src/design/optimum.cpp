#include "design/optimum.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <limits>
#include <utility>

#include "design/fence.h"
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

class Responses {
 public:
  explicit Responses(const std::vector<Surface>& surfaces) : surfaces_(surfaces) {
    for (const Surface& s : surfaces_) models_.emplace_back(s.monomials, s.coefficients);
  }

  double at(std::size_t which, const Vector& point) {
    coded_ = (point - surfaces_[which].center).cwiseProduct(surfaces_[which].scale);
    return models_[which].at(coded_);
  }

 private:
  const std::vector<Surface>& surfaces_;
  std::vector<PointPolynomial> models_;
  Vector coded_;
};

// A box cut by ellipsoids alone, into which a point is pulled along a line.
class RoundRegion {
 public:
  explicit RoundRegion(const SearchProblem& problem)
      : box_(problem.box), anchor_(innermost(problem)), point_(anchor_) {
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

  const SearchBox& box_;
  std::vector<Wall> walls_;
  Vector anchor_;
  Vector point_;
  Vector way_;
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

// Judges settings, and is of order 1. A `kinked` one has ridges on which a search by coordinates
// stalls, so its candidates cannot be ranked until each has been refined.
struct Score {
  Loss at;
  bool kinked;
};

// The better half goes on to each longer round of `refine`.
void race(std::vector<Candidate>& found, const std::function<void(int, Candidate&)>& refine,
          Runtime& runtime) {
  for (int steps = 15; found.size() > 1; steps *= 2) {
    for (Candidate& candidate : found) refine(steps, candidate);
    std::stable_sort(found.begin(), found.end(), is_better);
    found.resize(found.size() / 2);
    runtime.checkpoint();
  }
}

// The slight slope outside keeps a simplex from drifting away over the flat.
constexpr double kSlopeOutside = 1e-3;

Vector minimize_in_round(const Score& score, const SearchProblem& problem, Runtime& runtime) {
  const SearchBox& box = problem.box;
  RoundRegion region(problem);
  const Loss loss = [&](const Vector& position) {
    const double outside = region.move_to(position);
    return score.at(region.point()) + kSlopeOutside * outside * outside;
  };
  std::vector<Candidate> found = explore(loss, box, score.kinked ? 24 : 8, runtime);
  const auto refine = [&](int steps, Candidate& c) {
    search_by_simplex(loss, box, 0.05, steps, c);
  };
  if (score.kinked) race(found, refine, runtime);
  Candidate best = *std::min_element(found.begin(), found.end(), is_better);
  for (int round = 0; round < 20; ++round) {
    const double before = best.value;
    search_by_simplex(loss, box, round % 2 == 0 ? 0.05 : 0.005, 300, best);
    region.move_to(best.position);
    best = {region.point(), score.at(region.point())};
    search_by_coordinates(loss, box, 1e-9, best);
    runtime.checkpoint();
    if (before - best.value < 1e-11) break;
  }
  region.move_to(best.position);
  return region.point();
}

// A search in a region with flat sides. Each position is judged at its nearest allowed point, so a
// search comes to rest exactly on a side, an edge or a vertex. Only one that would set a record is
// checked against the whole region; the others make do with the planes that the fence knows.
class FencedSearch {
 public:
  FencedSearch(const Score& score, const SearchProblem& problem)
      : score_(score), problem_(problem), box_(problem.box), fence_(problem) {
    range_ = box_.upper - box_.lower;
    for (Index j = 0; j < range_.size(); ++j) range_[j] *= !box_.whole[j];
  }

  Vector run(Runtime& runtime) {
    const Loss loss = [this](const Vector& position) { return judge(position, false); };
    std::vector<Candidate> found = explore(loss, box_, score_.kinked ? 24 : 12, runtime);
    for (Candidate& candidate : found) {
      descend(candidate);
      runtime.checkpoint();
    }
    const auto refine = [&](int steps, Candidate& candidate) {
      search_by_simplex(loss, box_, 0.05, steps, candidate);
      settle(candidate);
    };
    if (score_.kinked) race(found, refine, runtime);
    for (int round = 0; round < 20 && record_.value < kRefused; ++round) {
      const double before = record_.value;
      Candidate best = record_;
      if (score_.kinked) search_by_simplex(loss, box_, round % 2 == 0 ? 0.05 : 0.005, 300, best);
      descend(best);
      search_by_coordinates(loss, box_, 1e-6, best);
      runtime.checkpoint();
      if (round > 0 && before - record_.value < 1e-9) break;
    }
    return record_.value < kRefused ? settings_of(record_.position) : Vector();
  }

 private:
  static constexpr double kRefused = 1e200;

  Vector settings_of(Vector position) const {
    for (Index j = 0; j < position.size(); ++j) {
      if (!box_.whole[j]) continue;
      position[j] = std::clamp(std::round(position[j]), box_.lower[j], box_.upper[j]);
      const Vector& levels = problem_.levels[j];
      if (levels.size() > 0) position[j] = levels[static_cast<Index>(position[j]) - 1];
    }
    return position;
  }

  // Leaves the allowed position in `allowed_`.
  double judge(const Vector& position, bool exact) {
    point_ = settings_of(position);
    allowed_ = position;
    if (!fence_.project(point_, exact)) return kRefused * (1 + fence_.violation(point_));
    const double value = score_.at(point_);
    if (value < record_.value && !exact) return judge(position, true);
    double outside = 0;
    for (Index j = 0; j < point_.size(); ++j) {
      allowed_[j] = box_.whole[j] ? std::round(position[j]) : point_[j];
      if (range_[j] > 0) outside += std::abs(position[j] - point_[j]) / range_[j];
    }
    if (value < record_.value) record_ = {allowed_, value};
    return value + kSlopeOutside * outside * outside;
  }

  void settle(Candidate& candidate) {
    candidate.value = judge(candidate.position, true);
    candidate.position = allowed_;
    if (candidate.value < kRefused) candidate.value = score_.at(point_);
  }

  // In units of the ranges.
  Vector gradient(const Vector& position) const {
    constexpr double kStep = 1e-6;
    Vector point = settings_of(position);
    Vector slopes = Vector::Zero(point.size());
    for (Index j = 0; j < point.size(); ++j) {
      if (range_[j] == 0) continue;
      point[j] = position[j] + kStep * range_[j];
      const double above = score_.at(point);
      point[j] = position[j] - kStep * range_[j];
      slopes[j] = (above - score_.at(point)) / (2 * kStep);
      point[j] = position[j];
    }
    return slopes;
  }

  // Projected gradients, with the step lengths of Barzilai and Borwein (1988).
  void descend(Candidate& best) {
    settle(best);
    Vector slopes = gradient(best.position);
    double length = 1;
    for (int step = 0; step < (score_.kinked ? 60 : 500) && best.value < kRefused; ++step) {
      if (!(length > 1e-9 && slopes.norm() > 0)) return;
      Candidate trial{best.position - length * slopes.normalized().cwiseProduct(range_), 0};
      settle(trial);
      const Vector moved =
          (range_.array() > 0).select((trial.position - best.position).cwiseQuotient(range_), 0);
      if (trial.value < kRefused && moved.norm() < 1e-10) return;
      if (!is_better(trial, best)) {
        length /= 4;
        continue;
      }
      const Vector next = gradient(trial.position);
      const double curvature = moved.dot(next - slopes);
      length = curvature > 0 ? std::min(4.0, next.norm() * moved.squaredNorm() / curvature) : 4;
      slopes = next;
      best = std::move(trial);
    }
  }

  const Score& score_;
  const SearchProblem& problem_;
  const SearchBox& box_;
  Fence fence_;
  Vector range_;  // 0 where a factor is not continuous
  Vector point_;
  Vector allowed_;
  Candidate record_{Vector(), kRefused};
};

Vector minimize(const Score& score, const SearchProblem& problem, Runtime& runtime) {
  const bool discrete = std::any_of(problem.levels.begin(), problem.levels.end(),
                                    [](const Vector& levels) { return levels.size() > 0; });
  if (problem.covers.empty() && problem.limits.size() == 0 && !discrete) {
    return minimize_in_round(score, problem, runtime);
  }
  return FencedSearch(score, problem).run(runtime);
}

// What settings achieve for all goals.
struct Achievement {
  double loss;
  double beyond;  // how far the responses are outside their ranges
};

Achievement achieve(const std::vector<Goal>& goals, const Vector& responses) {
  // A response is kept this far inside its range, so that rounding leaves it there.
  constexpr double kMargin = 1e-7;
  double shortfall = 0;
  double beyond = 0;
  double least = std::numeric_limits<double>::infinity();
  double log_sum = 0;
  double importance = 0;
  double room = 1;
  for (Index i = 0; i < responses.size(); ++i) {
    const Goal& goal = goals[i];
    const double progress = goal.progress(responses[i]);
    if (goal.is_range()) {
      beyond += std::max(kMargin - progress, 0.0);
      room = std::min(room, progress);
      continue;
    }
    importance += goal.importance;
    least = std::min(least, progress);
    if (progress <= 0) {
      shortfall -= progress;
    } else if (progress < 1) {
      const double weight = responses[i] < goal.target ? goal.weight_below : goal.weight_above;
      log_sum += goal.importance * weight * std::log(progress);
    }
  }
  if (importance == 0) return {-room, 0};
  if (least <= 0) return {shortfall, beyond};
  // Ordered like the geometric mean, which could underflow to a plateau.
  return {least >= 1 ? -least : -1 / (1 - log_sum / importance), beyond};
}

}  // namespace

double Goal::progress(double response) const {
  const bool rising = std::isinf(high) || (std::isfinite(low) && response < target);
  return rising ? (response - low) / (target - low) : (high - response) / (high - target);
}

double Goal::desirability(double response) const {
  if (is_range()) return response >= low && response <= high;
  const double weight = response < target ? weight_below : weight_above;
  return std::pow(std::clamp(progress(response), 0.0, 1.0), weight);
}

Vector find_extreme(const SearchProblem& problem, int which, double sign, Runtime& runtime) {
  Responses responses(problem.surfaces);
  const Vector& coefficients = problem.surfaces.at(which).coefficients;
  const double size = coefficients.tail(coefficients.size() - 1).cwiseAbs().sum();
  const double factor = size > 0 ? -sign / size : 0;
  const auto score = [&](const Vector& point) {
    return factor * (responses.at(which, point) - coefficients[0]);
  };
  return minimize({score, false}, problem, runtime);
}

// Ranges are met by an exact penalty. A mild one is the easiest to follow, so it comes first.
Vector find_most_desirable(const SearchProblem& problem, const std::vector<Goal>& goals,
                           Runtime& runtime) {
  Responses responses(problem.surfaces);
  Vector values(goals.size());
  const auto achieved = [&](const Vector& point) {
    for (Index i = 0; i < values.size(); ++i) {
      values[i] = untransformed(responses.at(i, point), problem.surfaces[i].power);
    }
    return achieve(goals, values);
  };
  Vector best;
  for (const double penalty : {0.3, 3.0, 30.0, 1e4}) {
    const auto score = [&](const Vector& point) {
      const Achievement found = achieved(point);
      return found.loss + penalty * found.beyond;
    };
    best = minimize({score, true}, problem, runtime);
    if (best.size() == 0 || achieved(best).beyond < 5e-8) break;
  }
  return best;
}

}  // namespace cuvette
