// The minimum covariance determinant. A step takes the h rows nearest to the mean of a subset, in
// the metric of that subset's covariance, which never raises the determinant.
#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "latent/pca_robust.h"
#include "linalg/columns.h"
#include "linalg/product.h"
#include "support/parallel.h"
#include "support/random.h"

namespace cuvette {
namespace {

constexpr Index kStarts = 250;
constexpr Index kFinalists = 10;
// The starts are tried on a sample of this many rows, or 10 for each column.
constexpr Index kSample = 300;
constexpr double kNone = std::numeric_limits<double>::infinity();

struct Ellipsoid {
  Vector center;
  Matrix root;  // lower triangular: root root' is the covariance
  double log_volume = kNone;
};

// Without a volume if the rows lie in a hyperplane.
Ellipsoid ellipsoid_of(const MatrixIn& x, const std::vector<int>& rows, Runtime& runtime) {
  Matrix part = take_rows(x, rows);
  Ellipsoid found{part.colwise().mean(), {}, kNone};
  part.rowwise() -= found.center.transpose();
  Matrix& root = found.root = gram(Form::kAtB, part, runtime) / static_cast<double>(rows.size());
  const Index k = x.cols();
  for (Index j = 0; j < k; ++j) {
    const double variance = root(j, j);
    for (Index m = 0; m < j; ++m) root.col(j).tail(k - j) -= root(j, m) * root.col(m).tail(k - j);
    if (!(root(j, j) > 1e-12 * variance + 1e-24 * found.center(j) * found.center(j))) return found;
    root.col(j).tail(k - j) /= std::sqrt(root(j, j));
  }
  found.log_volume = root.diagonal().array().log().sum();
  return found;
}

std::vector<int> nearest_rows(const MatrixIn& x, const Ellipsoid& shape, Index h,
                              Runtime& runtime) {
  const Index k = x.cols();
  Matrix whitening = Matrix::Identity(k, k);
  for (Index j = 0; j < k; ++j) {
    for (Index m = 0; m < j; ++m) whitening.col(j) -= shape.root(j, m) * whitening.col(m);
    whitening.col(j) /= shape.root(j, j);
  }
  const Matrix z = product(Form::kAB, x.rowwise() - shape.center.transpose(), whitening, runtime);
  const Vector squares = z.rowwise().squaredNorm();
  Vector sorted = squares;
  std::nth_element(sorted.data(), sorted.data() + h - 1, sorted.data() + sorted.size());
  const double limit = sorted(h - 1);
  Index ties = h - (squares.array() < limit).count();
  std::vector<int> rows;
  rows.reserve(h);
  for (int i = 0; i < x.rows(); ++i) {
    if (squares(i) < limit || (squares(i) == limit && ties-- > 0)) rows.push_back(i);
  }
  return rows;
}

struct Subset {
  std::vector<int> rows;
  Ellipsoid shape;
};

Subset concentrate(const MatrixIn& x, Ellipsoid shape, Index h, int steps, Runtime& runtime) {
  Subset subset{{}, std::move(shape)};
  for (int step = 0; step < steps && subset.shape.log_volume < kNone; ++step) {
    runtime.checkpoint();
    std::vector<int> rows = nearest_rows(x, subset.shape, h, runtime);
    if (rows == subset.rows) break;
    subset.shape = ellipsoid_of(x, rows, runtime);
    subset.rows = std::move(rows);
  }
  return subset;
}

// The first `count` of the rows in a random order.
std::vector<int> random_rows(std::vector<int> rows, Index count, Random random) {
  for (Index i = 0; i < count; ++i) std::swap(rows[i], rows[i + random.below(rows.size() - i)]);
  rows.resize(count);
  return rows;
}

void smallest_first(std::vector<Subset>& subsets) {
  std::stable_sort(subsets.begin(), subsets.end(), [](const Subset& a, const Subset& b) {
    return a.shape.log_volume < b.shape.log_volume;
  });
}

}  // namespace

std::vector<int> tightest_rows(const MatrixIn& x, const std::vector<int>& order, Index h,
                               const std::vector<int>& start, Runtime& runtime) {
  const Index n = x.rows();
  const Index k = x.cols();
  if (h <= k || h > n || static_cast<Index>(order.size()) != n || start.empty()) {
    throw std::invalid_argument("tightest_rows: need k < h <= n, an order and a start");
  }
  const Index size = std::min(n, std::max(kSample, 10 * k));
  const Matrix sample = take_rows(x, random_rows(order, size, Random(2)));
  std::vector<int> all(size);
  std::iota(all.begin(), all.end(), 0);
  std::vector<Subset> subsets(kStarts);
  parallel_for(runtime, kStarts, 4 * kStarts * work_of(size, k + 4, k + 4), [&](Index s) {
    const Ellipsoid few = ellipsoid_of(sample, random_rows(all, k + 1, Random(3, s)), runtime);
    subsets[s] = concentrate(sample, few, size * h / n, 2, runtime);
  });
  smallest_first(subsets);
  subsets.resize(kFinalists);
  subsets.push_back({{}, ellipsoid_of(x, start, runtime)});
  parallel_for(runtime, kFinalists + 1, 100 * work_of(n, k + 4, k + 4),
               [&](Index s) { subsets[s] = concentrate(x, subsets[s].shape, h, 100, runtime); });
  smallest_first(subsets);
  return subsets[0].shape.log_volume < kNone ? subsets[0].rows : std::vector<int>();
}

}  // namespace cuvette
