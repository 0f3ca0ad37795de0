#pragma once

#include <array>
#include <limits>

#include "linalg/matrix.h"

// The vectorized passes over long arrays in which clustering spends its time.
namespace cuvette {

constexpr double kFar = std::numeric_limits<double>::infinity();

// The few nearest of the objects offered so far, nearest first. Ties go to the first offered.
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

// out[i] = the sum of the squared, or absolute, differences between row i of `a` and row `row` of
// `b`. Each term is rounded and added in turn, so the sums equal those of R's dist() to the last
// bit at every SIMD level, and data recorded to a few digits have the same ties in both.
void sum_differences(const MatrixIn& a, const MatrixIn& b, Index row, bool absolute, double* out);

// The first i with the least values[i] + penalties[i], or -1 if none is finite.
Index first_minimum(const double* values, const double* penalties, Index count);

// Offers objects[i] with the key values[i] / (weight + weights[i]).
void offer_all(const double* values, double weight, const double* weights, const int* objects,
               Index count, Shortlist& list);

}  // namespace cuvette
