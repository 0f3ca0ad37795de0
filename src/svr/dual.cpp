#include "svr/dual.h"

#include <algorithm>
#include <stdexcept>

namespace cuvette {
namespace {

constexpr Index kIndexMask = 0xffff;
// Keeps the curvature of a pair, K_ii + K_jj - 2 K_ij, positive for identical samples.
constexpr double kAboveHalf = 0.5 + 0.5e-12;

}  // namespace
}  // namespace cuvette

#define CUVETTE_KERNELS "svr/dual_kernels.h"
#include "linalg/simd_levels.h"

namespace cuvette::svr {

void Dual::reset(const double* new_kernel, Index new_size, Loss new_loss) {
  if (new_size > kIndexMask) throw std::invalid_argument("Dual: too many samples");
  kernel = new_kernel;
  size = new_size;
  loss = new_loss;
  const auto fill = [&](Buffer& buffer, double value) {
    buffer.reserve(size);
    std::fill_n(buffer.data(), padded(size), value);
  };
  fill(half_diagonal, 1);
  for (Index i = 0; i < size; ++i) half_diagonal[i] = kAboveHalf * column(i)[i];
  fill(beta, 0);
  fill(residual, 0);
  fill(rise_offset, -kBarred);
  fill(fall_offset, kBarred);
}

std::vector<int> Dual::free_samples() const {
  std::vector<int> samples;
  samples.reserve(size);
  for (int i = 0; i < size; ++i) {
    if (loss.is_free(beta[i])) samples.push_back(i);
  }
  return samples;
}

Gap Dual::gap() const { return CUVETTE_DISPATCH(find_gap)(*this); }

void Dual::run_smo(double tolerance, Index steps) {
  const auto shift_and_choose = CUVETTE_DISPATCH(shift_and_choose);
  const auto choose_partner = CUVETTE_DISPATCH(choose_partner);
  Index i = shift_and_choose(*this, 0, 0, 0);
  for (Index step = 0; step < steps; ++step) {
    const Index j = choose_partner(*this, i, tolerance);
    if (j < 0) return;
    const double slope = (residual[i] + rise_offset[i]) - (residual[j] + fall_offset[j]);
    const double top = loss.ceiling(beta[i]);
    const double bottom = loss.floor(beta[j]);
    const double curvature = 2 * (half_diagonal[i] + half_diagonal[j] - column(i)[j]);
    const double amount = std::min({slope / curvature, top - beta[i], beta[j] - bottom});
    // A coefficient within rounding of its limit must land on it, or it would count as free.
    const double reach = amount * (1 + 1e-14);
    set(i, reach >= top - beta[i] ? top : beta[i] + amount);
    set(j, reach >= beta[j] - bottom ? bottom : beta[j] - amount);
    i = shift_and_choose(*this, i, j, amount);
  }
}

}  // namespace cuvette::svr
