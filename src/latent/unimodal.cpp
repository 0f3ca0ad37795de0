#include "latent/unimodal.h"

#include <algorithm>
#include <vector>

namespace cuvette {
namespace {

// The rising fit to the first i values ends in a level stretch that starts at start[i].
struct RisingFits {
  std::vector<Index> start;
  std::vector<double> level;
  std::vector<double> explained;  // the sum of the squares of the fit
};

// Pools adjacent violators.
RisingFits rising_fits(const Vector& values, bool nonnegative) {
  const Index n = values.size();
  RisingFits fits{std::vector<Index>(n + 1), std::vector<double>(n + 1),
                  std::vector<double>(n + 1)};
  std::vector<double> sums(n + 1);
  for (Index end = 1; end <= n; ++end) {
    Index start = end - 1;
    double sum = values(start);
    while (start > 0 && sum <= fits.level[start] * static_cast<double>(end - start)) {
      sum += sums[start];
      start = fits.start[start];
    }
    sums[end] = sum;
    fits.start[end] = start;
    fits.level[end] = sum / static_cast<double>(end - start);
    fits.explained[end] =
        fits.explained[start] + (nonnegative && sum < 0 ? 0 : sum * fits.level[end]);
  }
  return fits;
}

Vector rising_fit(const RisingFits& fits, Index count) {
  Vector fit(count);
  for (Index end = count; end > 0; end = fits.start[end]) {
    fit.segment(fits.start[end], end - fits.start[end]).setConstant(fits.level[end]);
  }
  return fit;
}

}  // namespace

void make_unimodal(Eigen::Ref<Vector> values, bool nonnegative) {
  const Index n = values.size();
  const RisingFits rising = rising_fits(values, nonnegative);
  const RisingFits falling = rising_fits(values.reverse(), nonnegative);
  const auto explained = [&](Index split) {
    return rising.explained[split] + falling.explained[n - split];
  };
  Index best = 0;
  for (Index split = 1; split <= n; ++split) {
    if (explained(split) > explained(best)) best = split;
  }
  values.head(best) = rising_fit(rising, best);
  values.tail(n - best) = rising_fit(falling, n - best).reverse();
  if (nonnegative) values = values.cwiseMax(0);
}

}  // namespace cuvette
