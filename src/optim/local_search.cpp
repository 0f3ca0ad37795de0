#include "optim/local_search.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>

namespace cuvette {
namespace {

bool try_setting(const Loss& loss, Index j, double setting, Candidate& best) {
  const double before = best.position[j];
  if (setting == before) return false;
  best.position[j] = setting;
  const double value = loss(best.position);
  if (value < best.value) {
    best.value = value;
    return true;
  }
  best.position[j] = before;
  return false;
}

bool sweep(const Loss& loss, const SearchBox& box, double step, Candidate& best) {
  bool moved = false;
  for (Index j = 0; j < box.lower.size(); ++j) {
    if (box.whole[j]) {
      for (int level = static_cast<int>(box.lower[j]); level <= box.upper[j]; ++level) {
        moved |= try_setting(loss, j, level, best);
      }
      continue;
    }
    for (const double share : {step, -step}) {
      const double setting = best.position[j] + share * (box.upper[j] - box.lower[j]);
      moved |= try_setting(loss, j, std::clamp(setting, box.lower[j], box.upper[j]), best);
    }
  }
  return moved;
}

}  // namespace

void search_by_coordinates(const Loss& loss, const SearchBox& box, double finest, Candidate& best) {
  constexpr int kSweepsPerStep = 10;
  for (int halvings = 0; std::ldexp(1, -halvings) >= finest; ++halvings) {
    int sweeps = 0;
    while (sweeps < kSweepsPerStep && sweep(loss, box, std::ldexp(1, -halvings), best)) ++sweeps;
  }
}

// The coefficients adapt to the dimension, as in Gao and Han (2012).
void search_by_simplex(const Loss& loss, const SearchBox& box, double size, int steps,
                       Candidate& best) {
  std::vector<Candidate> simplex = {best};
  for (Index j = 0; j < box.lower.size(); ++j) {
    if (box.whole[j] || box.lower[j] == box.upper[j]) continue;
    const bool high = 2 * best.position[j] > box.lower[j] + box.upper[j];
    Vector vertex = best.position;
    vertex[j] += (high ? -size : size) * (box.upper[j] - box.lower[j]);
    simplex.push_back({vertex, loss(vertex)});
  }
  const double d = static_cast<double>(simplex.size()) - 1;
  if (d < 2) return;
  const auto place = [&](const Vector& from, double share, const Vector& to, Candidate& out) {
    out.position = from + share * (to - from);
    out.value = loss(out.position);
  };
  Vector center = best.position;
  Candidate trial = best;
  Candidate further = best;
  std::sort(simplex.begin(), simplex.end(), is_better);
  for (int step = 0; step < steps * std::min(d, 12.0); ++step) {
    Candidate& worst = simplex.back();
    if (worst.value - simplex[0].value <= 1e-15 * std::abs(worst.value)) break;
    center.setZero();
    for (std::size_t i = 0; i + 1 < simplex.size(); ++i) center += simplex[i].position;
    center /= d;
    place(center, -1, worst.position, trial);
    if (is_better(trial, simplex[0])) {
      place(center, 1 + 2 / d, trial.position, further);
      if (is_better(further, trial)) std::swap(trial, further);
    } else if (!is_better(trial, simplex[simplex.size() - 2])) {
      const Candidate& nearer = is_better(trial, worst) ? trial : worst;
      place(center, 0.75 - 0.5 / d, nearer.position, further);
      if (!is_better(further, nearer)) {
        for (Candidate& vertex : simplex) {
          place(simplex[0].position, 1 - 1 / d, vertex.position, vertex);
        }
        std::sort(simplex.begin(), simplex.end(), is_better);
        continue;
      }
      std::swap(trial, further);
    }
    std::swap(worst, trial);
    const auto last = simplex.end() - 1;
    std::rotate(std::upper_bound(simplex.begin(), last, *last, is_better), last, simplex.end());
  }
  if (is_better(simplex[0], best)) best = simplex[0];
}

}  // namespace cuvette
