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

// A label for each point and each query, or none for both.
struct RowGroups {
  const int* points = nullptr;
  const int* queries = nullptr;
};

// An entry for each query. One without a neighbor has row 0, at the distance kFar.
struct Nearest {
  std::vector<int> row;
  Vector distance;
};

// For each row of `queries`, the nearest row of `points`. With `groups`, copies of a query and
// members of its group do not count.
Nearest nearest_rows(const MatrixIn& points, const MatrixIn& queries, Metric metric,
                     Runtime& runtime, const RowGroups& groups = {});

}  // namespace cuvette
