#include "svr/factor.h"

#include <algorithm>
#include <utility>

#define CUVETTE_KERNELS "svr/factor_kernels.h"
#include "linalg/simd_levels.h"

namespace cuvette::svr {

void Factor::reset(const double* kernel, Index kernel_step, double ridge,
                   const std::vector<int>& samples, Index spare, Runtime& runtime) {
  kernel_ = kernel;
  kernel_step_ = kernel_step;
  ridge_ = ridge;
  samples_ = samples;
  capacity_ = padded(slots() + spare);
  step_ = capacity_ | kLine;  // An odd number of lines spreads a row over the cache's sets.
  lower_.reserve(step_ * capacity_);
  scratch_.reserve(kBatch * step_);
  for (Buffer* buffer : {&pivot_, &target_, &ones_}) {
    buffer->reserve(capacity_);
    std::fill_n(buffer->data(), capacity_, 0.0);
  }
  const Index count = slots();
  for (Index first = 0; first < count; first += kLine) {
    if (first >= 256) runtime.checkpoint();
    for (Index j = first; j < first + kLine; ++j) {
      double* const to = column(j);
      std::fill(to + (j < count ? count : first), to + size(), 0.0);
      if (j >= count) continue;
      const double* const from = kernel + samples[j] * kernel_step;
      for (Index i = first; i < count; ++i) to[i] = from[samples[i]];
      to[j] += ridge;
    }
    CUVETTE_DISPATCH(factor_block)
    (lower_.data(), step_, size(), first, ridge, pivot_.data(), scratch_.data());
  }
  std::fill(pivot_.data() + count, pivot_.data() + size(), 0.0);
  std::fill_n(ones_.data(), count, 1.0);
  solve_lower(ones_.data());
}

// x <- inverse(L D) x
void Factor::solve_lower(double* x, Index count) const {
  CUVETTE_DISPATCH(solve_forward)(lower_.data(), step_, size(), x, count);
  for (Index k = 0; k < count; ++k) CUVETTE_DISPATCH(divide)(x + k * step_, pivot_.data(), size());
}

void Factor::add(const int* samples, Index count) {
  const Index known = slots();
  for (Index k = 0; k < count; ++k) {
    const double* const from = kernel_ + samples[k] * kernel_step_;
    double* const row = scratch_.data() + k * step_;
    for (Index i = 0; i < known; ++i) row[i] = from[std::max(samples_[i], 0)];
    std::fill(row + known, row + padded(known + count), 0.0);
  }
  solve_lower(scratch_.data(), count);
  const auto dot = CUVETTE_DISPATCH(weighted_dot);
  for (Index k = 0; k < count; ++k) {
    const double* const from = kernel_ + samples[k] * kernel_step_;
    double* const row = scratch_.data() + k * step_;
    for (Index j = known; j < slots(); ++j) {
      const double* const other = scratch_.data() + (j - known) * step_;
      row[j] = (from[samples_[j]] - dot(row, other, pivot_.data(), size())) / pivot_[j];
    }
    append(samples[k], row);
  }
}

// `row` is the sample's row of L.
void Factor::append(int sample, const double* row) {
  const Index slot = slots();
  const auto dot = CUVETTE_DISPATCH(weighted_dot);
  const double own = kernel_[sample * kernel_step_ + sample];
  const double pivot = std::max(own - dot(row, row, pivot_.data(), size()), 0.0) + ridge_;
  ones_[slot] = (1 - dot(row, ones_.data(), pivot_.data(), size())) / pivot;
  pivot_[slot] = pivot;
  if (slot % kLine == 0) {
    for (Index j = 0; j < slot + kLine; ++j) std::fill_n(column(j) + slot, kLine, 0.0);
  }
  for (Index j = 0; j < slot; ++j) column(j)[slot] = row[j];
  samples_.push_back(sample);
}

// What the slot's column contributed to the later ones is handed to them by a rank-one update.
// target_ and ones_ behave as two more rows of L.
void Factor::remove(Index slot) {
  const Index start = slot / kLine * kLine;
  double* const w = scratch_.data();
  std::copy(column(slot) + start, column(slot) + size(), w + start);
  std::fill(column(slot) + start, column(slot) + size(), 0.0);
  double weight = pivot_[slot];
  double w_target = target_[slot];
  double w_ones = ones_[slot];
  pivot_[slot] = target_[slot] = ones_[slot] = 0;
  samples_[slot] = kEmpty;
  const auto rotate = CUVETTE_DISPATCH(rotate);
  for (Index j = slot + 1; j < slots(); ++j) {
    if (samples_[j] == kEmpty) continue;
    const double p = w[j];
    const double pivot = pivot_[j] + weight * p * p;
    const double keep = pivot_[j] / pivot;
    const double gain = weight * p / pivot;
    pivot_[j] = pivot;
    weight *= keep;
    const Index first = (j + 1) / kLine * kLine;
    rotate(column(j), w, first, size(), p, keep, gain);
    for (Index i = first; i <= j; ++i) column(j)[i] = 0;
    const double old_target = std::exchange(target_[j], keep * target_[j] + gain * w_target);
    const double old_ones = std::exchange(ones_[j], keep * ones_[j] + gain * w_ones);
    w_target -= p * old_target;
    w_ones -= p * old_ones;
  }
}

void Factor::set_target(const std::vector<double>& e) {
  std::fill(std::copy(e.begin(), e.end(), target_.data()), target_.data() + size(), 0.0);
  solve_lower(target_.data());
}

double* Factor::direction() {
  const auto dot = CUVETTE_DISPATCH(weighted_dot);
  const double bias = dot(ones_.data(), target_.data(), pivot_.data(), size()) /
                      dot(ones_.data(), ones_.data(), pivot_.data(), size());
  CUVETTE_DISPATCH(combine)(1, target_.data(), -bias, ones_.data(), size(), target_.data());
  std::copy_n(target_.data(), size(), scratch_.data());
  CUVETTE_DISPATCH(solve_backward)(lower_.data(), step_, size(), scratch_.data());
  return scratch_.data();
}

void Factor::advance(double share) {
  CUVETTE_DISPATCH(combine)(1 - share, target_.data(), 0, ones_.data(), size(), target_.data());
}

}  // namespace cuvette::svr
