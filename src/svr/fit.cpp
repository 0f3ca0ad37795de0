#include "svr/fit.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <numeric>
#include <stdexcept>
#include <utility>
#include <vector>

#include "linalg/columns.h"
#include "linalg/product.h"
#include "linalg/radial.h"
#include "svr/cache.h"
#include "svr/kernel.h"
#include "svr/solver.h"

namespace cuvette::svr {
namespace {

constexpr Index kSolvedWhole = 1024;
constexpr Index kFirstWorkingSet = 256;
constexpr Index kLargestWorkingSet = 4096;
// Rounding can keep the gap open at an extreme cost; give up after this many passes' worth.
constexpr Index kMostPasses = 2000;
constexpr Index kProgressUnits = 1000;

class Decomposition {
 public:
  Decomposition(const MatrixIn& x, const VectorIn& y, const FitSettings& settings, Runtime& runtime)
      : x_(x),
        n_(x.rows()),
        settings_(settings),
        runtime_(runtime),
        cache_(x, settings.gamma, settings.cache_bytes),
        beta_(Vector::Zero(n_)),
        residual_(Vector::Zero(padded(n_))) {
    residual_.head(n_) = y;
  }

  Fit run() {
    Index size = n_ <= kSolvedWhole ? n_ : kFirstWorkingSet;
    Index visited = 0;
    Index next_review = 2 * n_;
    Gap gap = find_gap();
    const double first_gap = gap.width();
    double reviewed_gap = first_gap;
    runtime_.expect(kProgressUnits);
    while (gap.width() > settings_.tolerance && visited < kMostPasses * n_) {
      if (size >= n_) return solve_whole();
      improve(working_set(size), std::max(settings_.tolerance / 2, gap.width() / 10));
      gap = find_gap();
      report(std::log(first_gap / gap.width()) / std::log(first_gap / settings_.tolerance));
      visited += size;
      if (visited < next_review) continue;
      // Slow progress means that the coefficients are coupled more widely than the set reaches.
      if (gap.width() > reviewed_gap / 4) size = std::min(2 * size, kLargestWorkingSet);
      reviewed_gap = gap.width();
      next_review = visited + n_;
    }
    return result();
  }

 private:
  // The gap may widen for a while, or close altogether; the progress only ever grows.
  void report(double share) {
    const Index done = share > 0 ? static_cast<Index>(kProgressUnits * std::min(share, 1.0)) : 0;
    runtime_.advance(std::max<Index>(done - reported_, 0));
    reported_ = std::max(reported_, done);
  }

  double rise(Index i) const { return residual_[i] + settings_.loss.rise_offset(beta_[i]); }
  double fall(Index i) const { return residual_[i] + settings_.loss.fall_offset(beta_[i]); }

  Gap find_gap() const {
    Gap gap;
    for (Index i = 0; i < n_; ++i) gap = {std::max(gap.rise, rise(i)), std::min(gap.fall, fall(i))};
    return gap;
  }

  Fit result() const {
    const Gap gap = find_gap();
    return {beta_, gap.bias(), gap.width()};
  }

  // The free samples if they leave room, then those keenest to rise and to fall in equal numbers.
  std::vector<int> working_set(Index size) const {
    std::vector<char> chosen(n_);
    for (Index i = 0; i < n_; ++i) chosen[i] = static_cast<char>(settings_.loss.is_free(beta_[i]));
    Index room = size - std::count(chosen.begin(), chosen.end(), 1);
    if (room < size / 4) {
      std::fill(chosen.begin(), chosen.end(), 0);
      // Without some of the last set, two sets can undo each other's work round after round.
      room = size;
      for (auto i = recent_.rbegin(); i != recent_.rend() && room > size / 2; ++i) {
        if (chosen[*i] != 0 || !settings_.loss.is_free(beta_[*i])) continue;
        chosen[*i] = 1;
        --room;
      }
    }
    std::vector<std::pair<double, int>> ranked;
    ranked.reserve(n_);
    for (const bool rising : {true, false}) {
      ranked.clear();
      for (int i = 0; i < n_; ++i) {
        if (chosen[i] == 0) ranked.emplace_back(rising ? -rise(i) : fall(i), i);
      }
      std::nth_element(ranked.begin(), ranked.begin() + room / 2, ranked.end());
      for (Index k = 0; k < room / 2; ++k) chosen[ranked[k].second] = 1;
    }
    std::vector<int> samples;
    for (int i = 0; i < n_; ++i) {
      if (chosen[i] != 0) samples.push_back(i);
    }
    return samples;
  }

  void solve_for(const std::vector<int>& samples, const MatrixIn& rows, double tolerance) {
    const Index size = rows.rows();
    if (settings_.gamma == kLinear) {
      linear_kernel(rows, kernel_, runtime_);
    } else {
      pairwise_distances(rows, kernel_, runtime_);
      rbf(kernel_.data(), settings_.gamma, padded(size) * size, kernel_.data());
    }
    dual_.reset(kernel_.data(), size, settings_.loss);
    for (Index k = 0; k < size; ++k) {
      dual_.set(k, beta_[samples[k]]);
      dual_.residual[k] = residual_[samples[k]];
    }
    solve(dual_, active_set_, tolerance, runtime_);
  }

  Fit solve_whole() {
    std::vector<int> samples(n_);
    std::iota(samples.begin(), samples.end(), 0);
    solve_for(samples, x_, settings_.tolerance);
    std::copy_n(dual_.beta.data(), n_, beta_.data());
    std::copy_n(dual_.residual.data(), n_, residual_.data());
    return result();
  }

  void improve(const std::vector<int>& samples, double tolerance) {
    solve_for(samples, take_rows(x_, samples), tolerance);
    std::vector<int> changed;
    std::vector<double> decrease;
    for (Index k = 0; k < dual_.size; ++k) {
      const double old = std::exchange(beta_[samples[k]], dual_.beta[k]);
      if (old == dual_.beta[k]) continue;
      changed.push_back(samples[k]);
      decrease.push_back(old - dual_.beta[k]);
    }
    recent_.insert(recent_.end(), changed.begin(), changed.end());
    while (static_cast<Index>(recent_.size()) > 2 * dual_.size) recent_.pop_front();
    if (settings_.gamma == kLinear) {
      const Eigen::Map<const Vector> weights(decrease.data(), static_cast<Index>(decrease.size()));
      const Matrix slopes = product(Form::kAtB, take_rows(x_, changed), weights, runtime_);
      multiply(Form::kAB, x_, slopes, residual_.head(n_), runtime_, Update::kAdd);
    } else {
      cache_.add(changed, decrease, residual_.data(), runtime_);
    }
  }

  const MatrixIn& x_;
  Index n_;
  FitSettings settings_;
  Runtime& runtime_;
  KernelCache cache_;
  Vector beta_;
  Vector residual_;         // y - K beta, padded
  Buffer kernel_;           // of the working set
  std::deque<int> recent_;  // the samples changed last
  Dual dual_;
  ActiveSet active_set_;
  Index reported_ = 0;
};

}  // namespace

Fit fit(const MatrixIn& x, const VectorIn& y, const FitSettings& settings, Runtime& runtime) {
  if (x.rows() < 1 || x.rows() != y.size() || !(settings.loss.cost > 0)) {
    throw std::invalid_argument("svr::fit: need rows, a response for each, and a positive cost");
  }
  return Decomposition(x, y, settings, runtime).run();
}

Vector predict(const MatrixIn& x, const MatrixIn& support, const VectorIn& beta, double bias,
               double gamma, Runtime& runtime) {
  if (x.cols() != support.cols() || support.rows() != beta.size()) {
    throw std::invalid_argument("svr::predict: the dimensions do not agree");
  }
  Vector sum = Vector::Constant(padded(x.rows()), bias);
  add_expansion(x, support, beta.data(), gamma, sum.data(), runtime);
  return sum.head(x.rows());
}

}  // namespace cuvette::svr
