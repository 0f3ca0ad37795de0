#include "linalg/nonnegative.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>
#include <vector>

#include "support/parallel.h"

namespace cuvette {
namespace {

// Keeps the pivots of dependent columns clear of their rounding.
constexpr double kSmallestPivot = 1e-13;

// Minimizes x'Gx / 2 - b'x. The `free` entries of x are those not held at zero.
class ActiveSet {
 public:
  ActiveSet(Matrix cross, const RowConstraints& constraints)
      : g_(std::move(cross)),
        constraints_(constraints),
        size_(g_.rows()),
        factor_(size_, size_),
        inverse_pivots_(size_),
        ones_(size_),
        z_(size_) {}

  void solve(const Vector& b, Vector& x) {
    make_feasible(x);
    Index added = -1;
    for (Index step = 0; step < 10 * size_ + 20; ++step) {
      free_.clear();
      for (Index j = 0; j < size_; ++j) {
        if (g_(j, j) > 0 && (x(j) > 0 || j == added || !constraints_.nonnegative)) {
          free_.push_back(j);
        }
      }
      const double multiplier = solve_free(b);
      const Index blocked = move_toward_solution(x);
      // An entry that is freed and at once held again was freed by rounding.
      if (blocked >= 0 && blocked == added) return;
      added = blocked >= 0 ? -1 : most_promising(b, x, multiplier);
      if (blocked < 0 && added < 0) return;
    }
  }

 private:
  Index count() const { return static_cast<Index>(free_.size()); }

  void make_feasible(Vector& x) const {
    if (constraints_.nonnegative) x = x.cwiseMax(0);
    if (constraints_.total == 0) return;
    const double sum = x.sum();
    if (sum > 0) {
      x *= constraints_.total / sum;
    } else {
      x.setConstant(constraints_.total / static_cast<double>(size_));
    }
  }

  // G = L D L' for the free entries, with D on the diagonal of `factor_`.
  void factorize() {
    for (Index j = 0; j < count(); ++j) {
      for (Index i = j; i < count(); ++i) {
        double value = g_(free_[i], free_[j]);
        for (Index m = 0; m < j; ++m) value -= factor_(i, m) * factor_(j, m) * factor_(m, m);
        if (i == j) {
          factor_(j, j) = std::max(value, kSmallestPivot * g_(free_[j], free_[j]));
          inverse_pivots_(j) = 1 / factor_(j, j);
        } else {
          factor_(i, j) = value * inverse_pivots_(j);
        }
      }
    }
    factored_ = free_;
    if (constraints_.total == 0) return;
    ones_.setOnes();
    substitute(ones_);
  }

  void substitute(Vector& v) const {
    for (Index i = 0; i < count(); ++i) {
      for (Index m = 0; m < i; ++m) v(i) -= factor_(i, m) * v(m);
    }
    for (Index i = count() - 1; i >= 0; --i) {
      v(i) *= inverse_pivots_(i);
      for (Index m = i + 1; m < count(); ++m) v(i) -= factor_(m, i) * v(m);
    }
  }

  // Leaves the minimum over the free entries in `z_`. Returns the multiplier of the total.
  double solve_free(const Vector& b) {
    // Neighboring rows mostly have the same entries free.
    if (free_ != factored_) factorize();
    for (Index i = 0; i < count(); ++i) z_(i) = b(free_[i]);
    substitute(z_);
    if (constraints_.total == 0 || count() == 0) return 0;
    const double multiplier =
        (constraints_.total - z_.head(count()).sum()) / ones_.head(count()).sum();
    z_.head(count()) += multiplier * ones_.head(count());
    return multiplier;
  }

  // Goes as far as the bounds allow. Returns the entry that reached zero on the way, or -1.
  Index move_toward_solution(Vector& x) const {
    double share = 1;
    Index blocked = -1;
    for (Index i = 0; constraints_.nonnegative && i < count(); ++i) {
      const double from = x(free_[i]);
      if (z_(i) < 0 && from <= share * (from - z_(i))) {
        share = from / (from - z_(i));
        blocked = free_[i];
      }
    }
    for (Index i = 0; i < count(); ++i) {
      double& entry = x(free_[i]);
      entry = blocked < 0 ? z_(i) : std::max(0.0, entry + share * (z_(i) - entry));
    }
    if (blocked >= 0) x(blocked) = 0;
    return blocked;
  }

  // The entry at zero whose rise would lower the objective most, or -1.
  Index most_promising(const Vector& b, const Vector& x, double multiplier) const {
    Index best = -1;
    double largest = 0;
    for (Index j = 0; count() < size_ && j < size_; ++j) {
      if (x(j) != 0 || !(g_(j, j) > 0)) continue;
      const double slope = b(j) + multiplier - g_.col(j).dot(x);
      if (slope > 1e-13 * std::abs(b(j)) && slope * (slope / g_(j, j)) > largest) {
        largest = slope * (slope / g_(j, j));
        best = j;
      }
    }
    return best;
  }

  Matrix g_;
  RowConstraints constraints_;
  Index size_;
  Matrix factor_;
  Vector inverse_pivots_;
  Vector ones_;  // the inverse of G times a column of ones
  Vector z_;
  std::vector<Index> free_;
  std::vector<Index> factored_;
};

}  // namespace

void solve_rows(const MatrixIn& cross, const MatrixIn& right, const RowConstraints& constraints,
                MatrixOut x, Runtime& runtime) {
  const Index k = cross.rows();
  if (cross.cols() != k || right.cols() != k || x.cols() != k || x.rows() != right.rows()) {
    throw std::invalid_argument("solve_rows: the dimensions do not agree");
  }
  if (k == 0) return;
  // A penalty on missing the total changes no solution, and fixes the entry of a zero column.
  const double penalty = constraints.total == 0 ? 0 : cross.diagonal().mean();
  parallel_blocks(runtime, x.rows(), 1024, 4 * work_of(x.size(), k, k), [&](Index top, Index rows) {
    ActiveSet solver(cross.array() + penalty, constraints);
    Vector b(k);
    Vector row(k);
    for (Index i = top; i < top + rows; ++i) {
      if (k > 20 || i == top) runtime.checkpoint();
      b = right.row(i).array() + penalty * constraints.total;
      row = x.row(i);
      solver.solve(b, row);
      x.row(i) = row;
    }
  });
}

}  // namespace cuvette
