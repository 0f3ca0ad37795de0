#include <algorithm>
#include <cmath>
#include <queue>
#include <stdexcept>

#include "cluster/centers.h"
#include "cluster/linkage.h"

namespace cuvette {
namespace {

// A lower bound on the keys between a cluster and those that its last search covered.
struct Bound {
  double key;
  std::int64_t search;
  int cluster;

  // Among ties the latest search comes first. Its shortlist is still good, whereas a heap of
  // identical points could lose all the others at every merge.
  bool operator<(const Bound& other) const {
    return key != other.key ? key > other.key : search < other.search;
  }
};

// Each cluster keeps a shortlist from its last search, so every pair is covered by the one of
// the two that searched later. A cluster that is new, or has outlived its shortlist, waits for a
// search.
//
// Searching for one cluster at a time is bound by memory. Under Ward's linkage two clusters that
// are each other's nearest may merge out of turn, so merging goes on while no waiting cluster is
// nearer to either, and many then search in one pass.
class Linker {
 public:
  Linker(const MatrixIn& points, Linkage linkage, Runtime& runtime)
      : runtime_(runtime),
        centers_(points, linkage),
        lists_(centers_.search_objects(runtime)),
        waiting_centers_(linkage == Linkage::kWard ? kPairCols : 1, points.cols()) {
    for (int i = static_cast<int>(points.rows()) - 1; i >= 0; --i) enqueue(i);
    lists_.resize(2 * points.rows());
  }

  // Finds the next pair, merges it, and returns it with its key for a height.
  Merge merge_next() {
    for (;; runtime_.checkpoint()) {
      if (queue_.empty() || waiting_count() == waiting_centers_.rows()) search_waiting();
      if (queue_.empty()) throw std::invalid_argument("link_centers: the distances are not finite");
      const Bound top = queue_.top();
      queue_.pop();
      if (!centers_.is_left(top.cluster)) continue;
      const auto [key, neighbor] = best_left(lists_[top.cluster]);
      if (key > top.key) {
        if (key < kFar) queue_.push({key, top.search, top.cluster});
      } else if (neighbor < 0) {
        wait(top.cluster);
      } else if (has_waiting_rival(top.cluster, key) || has_waiting_rival(neighbor, key)) {
        queue_.push(top);
        search_waiting();
      } else {
        wait(centers_.merge(top.cluster, neighbor));
        return {top.cluster, neighbor, key};
      }
    }
  }

 private:
  Index waiting_count() const { return static_cast<Index>(waiting_.size()); }

  void enqueue(int cluster) {
    if (lists_[cluster].key[0] < kFar) queue_.push({lists_[cluster].key[0], searches_++, cluster});
  }

  // With the whole list gone, its limit bounds the rest.
  std::pair<double, int> best_left(const Shortlist& list) const {
    for (int c = 0; c < Shortlist::kSize && list.object[c] >= 0; ++c) {
      if (centers_.is_left(list.object[c])) return {list.key[c], list.object[c]};
    }
    return {list.limit(), -1};
  }

  void wait(int cluster) {
    waiting_centers_.row(waiting_count()) = centers_.center(cluster);
    waiting_.push_back(cluster);
  }

  bool has_waiting_rival(int cluster, double key) const {
    if (waiting_.empty()) return false;
    std::array<double, kPairCols> sums{};
    sum_differences(waiting_centers_.topRows(waiting_count()), centers_.center(cluster), 0, false,
                    sums.data());
    for (Index w = 0; w < waiting_count(); ++w) {
      const double weights = centers_.weight(cluster) + centers_.weight(waiting_[w]);
      if (waiting_[w] == cluster || sums[w] < key * weights) return true;
    }
    return false;
  }

  void search_waiting() {
    const std::vector<Shortlist> found =
        centers_.search(waiting_, waiting_centers_.topRows(waiting_count()), runtime_);
    for (Index w = 0; w < waiting_count(); ++w) {
      lists_[waiting_[w]] = found[w];
      enqueue(waiting_[w]);
    }
    waiting_.clear();
  }

  Runtime& runtime_;
  Centers centers_;
  std::vector<Shortlist> lists_;  // by cluster
  std::priority_queue<Bound> queue_;
  std::int64_t searches_ = 0;
  std::vector<int> waiting_;
  Matrix waiting_centers_;
};

}  // namespace

Merges link_centers(const MatrixIn& points, Linkage linkage, Runtime& runtime) {
  const int n = static_cast<int>(points.rows());
  runtime.expect(std::int64_t{3} * n * n / 4);
  Linker linker(points, linkage, runtime);
  Merges merges;
  const auto member = [&](int cluster) {
    return cluster < n ? cluster : merges[cluster - n].first;
  };
  const auto height = [&](int cluster) { return cluster < n ? 0 : merges[cluster - n].height; };
  for (int left = n - 1; left > 0; --left) {
    const Merge next = linker.merge_next();
    double top = std::sqrt(2 * next.height);
    // Rounding must not sort a merge before its own branches.
    if (linkage == Linkage::kWard) top = std::max({top, height(next.first), height(next.second)});
    merges.push_back({member(next.first), member(next.second), top});
    runtime.advance(left);
  }
  if (linkage == Linkage::kWard) sort_by_height(merges);
  return merges;
}

}  // namespace cuvette
