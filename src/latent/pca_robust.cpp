#include "latent/pca_robust.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>

#include "linalg/product.h"
#include "support/parallel.h"
#include "support/random.h"

namespace cuvette {
namespace {

// The normal quantile that leaves 2.5% in both tails together.
constexpr double kAgreeing = 2.241402727604947;

using RowPair = std::array<int, 2>;

double ranked(Vector& values, Index rank) {
  std::nth_element(values.data(), values.data() + rank, values.data() + values.size());
  return values(rank);
}

// The mean of the h consecutive values with the least variance. Every such window holds the values
// from rank n - h to h - 1, so only the tails need sorting. Sums run outward, so that no wild value
// enters one and has to be taken out again.
double tightest_mean(Vector& values, Index h) {
  const Index n = values.size();
  const Index tail = n - h;
  double* const v = values.data();
  const double middle = ranked(values, tail);
  std::sort(v, v + tail);
  std::nth_element(v + tail, v + h, v + n);
  std::sort(v + h, v + n);
  Matrix below(2, tail + 1);
  const auto core = values.segment(tail, h - tail).array() - middle;
  below.col(tail) << core.sum(), core.square().sum();
  for (Index i = tail - 1; i >= 0; --i) {
    const double value = v[i] - middle;
    below.col(i) << below(0, i + 1) + value, below(1, i + 1) + value * value;
  }
  double sum = 0;
  double squares = 0;
  double least = 0;
  double best = 0;
  for (Index first = 0; first <= tail; ++first) {
    if (first > 0) {
      const double value = v[h + first - 1] - middle;
      sum += value;
      squares += value * value;
    }
    const double mean = (below(0, first) + sum) / static_cast<double>(h);
    const double scatter = below(1, first) + squares - static_cast<double>(h) * mean * mean;
    if (first == 0 || scatter < least) {
      least = scatter;
      best = mean;
    }
  }
  return middle + best;
}

std::vector<RowPair> choose_pairs(const std::vector<int>& order, Index most) {
  const std::size_t n = order.size();
  std::vector<RowPair> pairs;
  if (n * (n - 1) / 2 <= static_cast<std::size_t>(most)) {
    for (std::size_t i = 1; i < n; ++i) {
      for (std::size_t j = 0; j < i; ++j) pairs.push_back({order[i], order[j]});
    }
    return pairs;
  }
  Random random(1);
  for (Index made = 0; made < most; ++made) {
    const std::size_t i = random.below(n);
    pairs.push_back({order[i], order[(i + 1 + random.below(n - 1)) % n]});
  }
  return pairs;
}

// A column for each pair, in arbitrary units.
Matrix project_on_pairs(const MatrixIn& x, const std::vector<RowPair>& pairs, int central,
                        Runtime& runtime) {
  const auto count = static_cast<Index>(pairs.size());
  if (x.rows() > count || x.rows() > x.cols()) {
    Matrix directions(count, x.cols());
    for (Index j = 0; j < x.cols(); ++j) {
      for (Index d = 0; d < count; ++d) directions(d, j) = x(pairs[d][0], j) - x(pairs[d][1], j);
    }
    return product(Form::kABt, x, directions, runtime);
  }
  const Matrix cross = gram(Form::kABt, x.rowwise() - x.row(central), runtime);
  Matrix projections(x.rows(), count);
  for (Index d = 0; d < count; ++d) {
    projections.col(d) = cross.col(pairs[d][0]) - cross.col(pairs[d][1]);
  }
  return projections;
}

}  // namespace

Location trimmed_location(Vector values, Index h, double reach) {
  if (2 * h <= values.size() || h > values.size() || h < 2) {
    throw std::invalid_argument("trimmed_location: need n / 2 < h <= n");
  }
  const double center = tightest_mean(values, h);
  values.array() -= center;
  Vector distances = values.cwiseAbs();
  const double limit = ranked(distances, h - 1) * std::max(1.0, kAgreeing / reach);
  const auto agrees = values.array().abs() <= limit;
  const auto count = static_cast<double>(agrees.count());
  const double mean = agrees.select(values.array(), 0.0).sum() / count;
  const double squares = agrees.select((values.array() - mean).square(), 0.0).sum();
  return {center + mean, std::sqrt(squares / (count - 1))};
}

Vector outlyingness(const MatrixIn& x, const std::vector<int>& order, Index h, double reach,
                    Index directions, Runtime& runtime) {
  if (x.rows() < 2 || static_cast<Index>(order.size()) != x.rows() || directions < 1) {
    throw std::invalid_argument("outlyingness: need two rows, and their order");
  }
  Matrix z = project_on_pairs(x, choose_pairs(order, directions), order[0], runtime);
  parallel_for(runtime, z.cols(), 40 * work_of(z.rows(), z.cols()), [&](Index d) {
    runtime.checkpoint();
    const double size = z.col(d).cwiseAbs().maxCoeff();
    if (size == 0) return;
    z.col(d) /= size;
    const Location usual = trimmed_location(z.col(d), h, reach);
    // Where h rows coincide, all others are as far out as can be.
    const double spread = std::max({usual.spread, 1e-12 * std::abs(usual.center), 1e-150});
    z.col(d) = (z.col(d).array() - usual.center).abs() / spread;
  });
  Vector largest = z.col(0);
  for (Index d = 1; d < z.cols(); ++d) largest = largest.cwiseMax(z.col(d));
  return largest;
}

}  // namespace cuvette
