#pragma once

#include <array>
#include <limits>
#include <vector>

#include "linalg/distances.h"

// Searches for what is nearest. Ties go to the first.
namespace cuvette {

constexpr double kFar = std::numeric_limits<double>::infinity();

// The first i with the least values[i] + penalties[i], or -1 if none is finite.
Index first_minimum(const double* values, const double* penalties, Index count);

// The few nearest of the objects offered so far, nearest first.
struct Shortlist {
  static constexpr int kSize = 6;
  std::array<double, kSize> key;
  std::array<int, kSize> object;

  Shortlist() {
    key.fill(kFar);
    object.fill(-1);
  }

  double limit() const { return key.back(); }

  void offer(double new_key, int new_object) {
    if (!(new_key < limit())) return;
    int at = kSize - 1;
    for (; at > 0 && key[at - 1] > new_key; --at) {
      key[at] = key[at - 1];
      object[at] = object[at - 1];
    }
    key[at] = new_key;
    object[at] = new_object;
  }
};

// Offers objects[i] with the key values[i] / (weight + weights[i]).
void offer_all(const double* values, double weight, const double* weights, const int* objects,
               Index count, Shortlist& list);

// For each row of `queries`, the nearest row of `points`. The vectors run along the points, which
// suits even one query, and sums over few variables tie as those of dist() do.
std::vector<int> nearest_rows(const MatrixIn& points, const MatrixIn& queries, Metric metric,
                              Runtime& runtime);

// For each row of x, the Euclidean distance to the nearest row of `centers`; kFar if there is none.
// If the rows of both have groups, copies of a row and members of its group do not count. The
// vectors run along x, and no tie has to be settled, which makes this the quicker for many rows.
Vector nearest_distances(const MatrixIn& x, const MatrixIn& centers, const int* x_groups,
                         const int* center_groups, Runtime& runtime);

}  // namespace cuvette
