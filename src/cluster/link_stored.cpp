#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

#include "cluster/linkage.h"
#include "linalg/neighbors.h"

namespace cuvette {
namespace {

// Up to this size a lost neighbor is replaced at once, which settles every tie as hclust() does
// but can take cubic time. Beyond it, the search waits until the cluster might be next to merge.
constexpr Index kMostForEagerSearch = 500;
constexpr int kLost = -1;
// The search for the closest pair looks at one bound for each group of this many clusters.
constexpr int kGroup = 64;

bool updates_squares(Linkage linkage) {
  return linkage == Linkage::kWard || linkage == Linkage::kCentroid || linkage == Linkage::kMedian;
}

// The distance to a cluster of size `nk` from the union of two, of sizes na and nb, which lie `ab`
// apart and at `a` and `b` from it. The order of the operations decides ties, so it must stay.
struct Update {
  Linkage linkage;
  double na;
  double nb;
  double ab;

  __attribute__((always_inline)) double operator()(double a, double b, double nk) const {
    switch (linkage) {
      case Linkage::kSingle:
        return std::min(a, b);
      case Linkage::kComplete:
        return std::max(a, b);
      case Linkage::kAverage:
        return (na * a + nb * b) / (na + nb);
      case Linkage::kMcQuitty:
        return (a + b) / 2;
      case Linkage::kCentroid:
        return (na * a + nb * b - na * nb * ab / (na + nb)) / (na + nb);
      case Linkage::kMedian:
        return ((a + b) - ab / 2) / 2;
      default:
        return ((na + nk) * a + (nb + nk) * b - nk * ab) / (na + nb + nk);
    }
  }
};

// The shrinking distance matrix. A cluster has the place of its lowest object, and knows its
// nearest neighbor among the later ones or, once that is lost, a lower bound on the distance.
class Agglomeration {
 public:
  Agglomeration(const Pairs& pairs, Linkage linkage, Runtime& runtime)
      : n_(pairs.size()),
        linkage_(linkage),
        values_(pairs.count()),
        start_(n_),
        active_(n_),
        size_(n_, 1),
        gone_(n_, 0),
        bound_(n_),
        neighbor_(n_),
        group_bound_((n_ + kGroup - 1) / kGroup, kFar) {
    pairs.write(values_.data(), updates_squares(linkage), runtime);
    std::iota(active_.begin(), active_.end(), 0);
    for (const int i : active_) {
      runtime.checkpoint();
      start_[i] = pairs.column_start(i) - i - 1;
      find_neighbor(i);
    }
  }

  const std::vector<int>& active() const { return active_; }

  double distance(int i, int j) {
    return updates_squares(linkage_) ? std::sqrt(std::max(0.0, at(i, j))) : at(i, j);
  }

  Merge closest_pair(Runtime& runtime) {
    for (;; runtime.checkpoint()) {
      const auto group = std::min_element(group_bound_.begin(), group_bound_.end());
      if (!(*group < kFar)) throw std::invalid_argument("link_stored: a distance is not finite");
      const auto first = bound_.begin() + kGroup * (group - group_bound_.begin());
      const auto least =
          std::min_element(first, first + std::min<Index>(kGroup, bound_.end() - first));
      const int i = static_cast<int>(least - bound_.begin());
      if (*least > *group) {
        *group = *least;
      } else if (neighbor_[i] == kLost) {
        find_neighbor(i);
      } else {
        return {i, neighbor_[i], distance(i, neighbor_[i])};
      }
    }
  }

  void merge(int i, int j) {
    update_distances(i, j);
    size_[i] += size_[j];
    gone_[j] = bound_[j] = kFar;
    active_.erase(active_.begin() + place_of(j));
    find_neighbor(i);
    if (n_ > kMostForEagerSearch) return;
    for (const int k : active_) {
      if (neighbor_[k] == kLost) find_neighbor(k);
    }
  }

 private:
  double& at(int i, int j) { return values_.data()[start_[i] + j]; }

  Index place_of(int cluster) const {
    return std::lower_bound(active_.begin(), active_.end(), cluster) - active_.begin();
  }

  void find_neighbor(int i) {
    const double* later = values_.data() + (start_[i] + i + 1);
    const Index found = first_minimum(later, gone_.data() + i + 1, n_ - i - 1);
    if (found < 0) {
      set_neighbor(i, kLost, kFar);
    } else {
      set_neighbor(i, static_cast<int>(i + 1 + found), later[found]);
    }
  }

  void set_neighbor(int i, int neighbor, double value) {
    neighbor_[i] = neighbor;
    bound_[i] = value;
    group_bound_[i / kGroup] = std::min(group_bound_[i / kGroup], value);
  }

  // Each distance from an earlier cluster is on a cache line of its own: hence the prefetching.
  void update_distances(int i, int j) {
    constexpr Index kAhead = 72;
    const Update update{linkage_, size_[i], size_[j], at(i, j)};
    const Index place_i = place_of(i);
    const Index place_j = place_of(j);
    for (Index place = 0; place < place_i; ++place) {
      const int ahead = active_[std::min(place + kAhead, place_i - 1)];
      __builtin_prefetch(&at(ahead, i));
      __builtin_prefetch(&at(ahead, j));
      const int k = active_[place];
      const double value = at(k, i) = update(at(k, i), at(k, j), size_[k]);
      if (value < bound_[k]) {
        set_neighbor(k, i, value);
      } else if (neighbor_[k] == i || neighbor_[k] == j) {
        neighbor_[k] = kLost;
      }
    }
    for (Index place = place_i + 1; place < place_j; ++place) {
      __builtin_prefetch(&at(active_[std::min(place + kAhead, place_j - 1)], j));
      const int k = active_[place];
      at(i, k) = update(at(i, k), at(k, j), size_[k]);
      if (neighbor_[k] == j) neighbor_[k] = kLost;
    }
    for (auto k = active_.begin() + place_j + 1; k != active_.end(); ++k) {
      at(i, *k) = update(at(i, *k), at(j, *k), size_[*k]);
    }
  }

  Index n_;
  Linkage linkage_;
  Vector values_;
  std::vector<Index> start_;
  std::vector<int> active_;  // increasing
  std::vector<double> size_;
  std::vector<double> gone_;  // 0, or kFar for a cluster that has merged into a lower one
  std::vector<double> bound_;
  std::vector<int> neighbor_;
  std::vector<double> group_bound_;
};

}  // namespace

Merges link_stored(const Pairs& pairs, Linkage linkage, Runtime& runtime) {
  runtime.expect(pairs.count());
  Agglomeration clusters(pairs, linkage, runtime);
  const bool rising = linkage != Linkage::kCentroid && linkage != Linkage::kMedian;
  Merges merges;
  for (Index left = pairs.size() - 1; left > 0; --left) {
    Merge next = clusters.closest_pair(runtime);
    clusters.merge(next.first, next.second);
    // Rounding must not make tied heights fall.
    if (rising && !merges.empty()) next.height = std::max(next.height, merges.back().height);
    merges.push_back(next);
    runtime.advance(left);
  }
  return merges;
}

Vector distances_at_cut(const Pairs& pairs, Linkage linkage, const Merges& merges, int k,
                        Runtime& runtime) {
  if (k < 1 || k > pairs.size()) throw std::invalid_argument("distances_at_cut: need 1 <= k <= n");
  Agglomeration clusters(pairs, linkage, runtime);
  for (Index step = 0; step < pairs.size() - k; ++step) {
    runtime.checkpoint();
    clusters.merge(merges.at(step).first, merges.at(step).second);
  }
  const std::vector<int>& active = clusters.active();
  Vector result(Index{k} * (k - 1) / 2);
  Index next = 0;
  for (int i = 0; i < k; ++i) {
    for (int j = i + 1; j < k; ++j) result(next++) = clusters.distance(active[i], active[j]);
  }
  return result;
}

}  // namespace cuvette
