#pragma once

#include <vector>

#include "linalg/aligned.h"
#include "support/runtime.h"

namespace cuvette::svr {

// Newton steps for a changing set F of samples: the solutions d of
//
//   (K_FF + ridge I) d + bias 1 = e,   sum(d) = 0,
//
// from a factorization L D L' that is updated as samples come and go (Gill, Golub, Murray and
// Saunders 1974). Each sample has a slot. One that leaves empties its slot, so nothing is moved.
class Factor {
 public:
  static constexpr int kEmpty = -1;
  static constexpr Index kBatch = 2 * kLine;

  // Starts afresh. `kernel` has columns `kernel_step` apart; `spare` slots are kept for add().
  void reset(const double* kernel, Index kernel_step, double ridge, const std::vector<int>& samples,
             Index spare, Runtime& runtime);

  // The sample in each slot, or kEmpty.
  const std::vector<int>& samples() const { return samples_; }
  Index slots() const { return static_cast<Index>(samples_.size()); }
  Index spare() const { return capacity_ - slots(); }

  // At most kBatch at a time.
  void add(const int* samples, Index count);
  void remove(Index slot);

  // Sets e, by slot. Needed after reset() and add(); remove() and advance() keep it current.
  void set_target(const std::vector<double>& e);

  // d, by slot, valid until the slots change; zero in empty slots.
  double* direction();

  // Takes this share of the last direction off e.
  void advance(double share);

 private:
  double* column(Index slot) const { return lower_.data() + slot * step_; }
  Index size() const { return padded(slots()); }
  void solve_lower(double* x, Index count = 1) const;
  void append(int sample, const double* row);

  const double* kernel_ = nullptr;
  Index kernel_step_ = 0;
  double ridge_ = 0;
  Index capacity_ = 0;
  Index step_ = 0;
  std::vector<int> samples_;
  Buffer lower_;   // L; the column of an empty slot is zero, and its row is never used
  Buffer pivot_;   // D; zero in empty slots
  Buffer target_;  // inverse(L D) e
  Buffer ones_;    // inverse(L D) 1
  Buffer scratch_;
};

}  // namespace cuvette::svr
