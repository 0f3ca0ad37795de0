#include "svr/pair.h"

#include <algorithm>
#include <cmath>

#include "linalg/columns.h"

namespace cuvette::svr {
namespace {

// The half width of the tube. The far wall lies at a decision value of twice this.
constexpr double kTube = 8192;

}  // namespace

PairMachine::PairMachine(const Classes& classes, std::pair<int, int> pair,
                         const FitSettings& settings)
    : settings_(settings), rivals_(classes.count - 1), place_(classes.of_row.size(), -1) {
  settings_.loss.epsilon = kTube;
  for (const int own : {pair.first, pair.second}) {
    for (std::size_t i = 0; i < place_.size(); ++i) {
      if (classes.of_row[i] != own) continue;
      place_[i] = static_cast<int>(rows_.size());
      rows_.push_back(static_cast<int>(i));
    }
  }
  start_ = targets_ = Vector::Zero(static_cast<Index>(rows_.size()));
  for (Index k = 0; k < targets_.size(); ++k) {
    targets_[k] = classes.of_row[rows_[k]] == pair.first ? 1 + kTube : -1 - kTube;
  }
}

MatrixOut PairMachine::own_kernel() {
  const Index size = targets_.size();
  kernel_.reserve(padded(size) * size);
  Eigen::Map<Matrix> all(kernel_.data(), padded(size), size);
  all.bottomRows(padded(size) - size).setZero();
  return all.topRows(size);
}

void PairMachine::use_kernel(const Matrix& kernel) {
  MatrixOut own = own_kernel();
  for (Index j = 0; j < own.cols(); ++j) {
    for (Index i = 0; i < own.rows(); ++i) own(i, j) = kernel(rows_[i], rows_[j]);
  }
}

std::vector<int> PairMachine::included(const std::vector<int>& excluded) const {
  Split own;
  for (const int row : excluded) {
    if (place_[row] >= 0) own.excluded.push_back(place_[row]);
  }
  return own.training(targets_.size());
}

// NaN if both classes are there.
double PairMachine::lone_bias(const std::vector<int>& included) const {
  const auto first = [&](int k) { return is_first(k); };
  if (included.empty()) return 0;
  if (std::all_of(included.begin(), included.end(), first)) return INFINITY;
  return std::none_of(included.begin(), included.end(), first) ? -INFINITY : NAN;
}

Fit PairMachine::solve_in_memory(const std::vector<int>& excluded, Runtime& runtime) {
  const std::vector<int> own = included(excluded);
  const Index size = targets_.size();
  if (const double bias = lone_bias(own); !std::isnan(bias)) return {Vector::Zero(size), bias, 0};
  dual_.reset(kernel_.data(), size, settings_.loss);
  for (const int k : own) dual_.set(k, start_[k]);
  make_feasible(dual_, own, targets_.data());
  solve(dual_, active_set_, settings_.tolerance, runtime);
  // A row that was left out will start where it last stood.
  for (const int k : own) start_[k] = dual_.beta[k];
  const Gap gap = dual_.gap();
  return {Eigen::Map<const Vector>(dual_.beta.data(), size), gap.bias(), gap.width()};
}

Fit PairMachine::solve_from_rows(const MatrixIn& x, const std::vector<int>& excluded,
                                 Runtime& runtime) const {
  const std::vector<int> own = included(excluded);
  Vector beta = Vector::Zero(targets_.size());
  if (const double bias = lone_bias(own); !std::isnan(bias)) return {beta, bias, 0};
  std::vector<int> rows;
  rows.reserve(own.size());
  for (const int k : own) rows.push_back(rows_[k]);
  const Vector y = take_rows(targets_, own);
  const Fit found = fit(take_rows(x, rows), y, settings_, runtime);
  for (Index k = 0; k < y.size(); ++k) beta[own[k]] = found.beta[k];
  return {beta, found.bias, found.gap};
}

void PairMachine::note(int row, double value) {
  if (place_[row] < 0 || !std::isfinite(value)) return;
  (is_first(place_[row]) ? first_values_ : second_values_).push_back(value);
}

void PairMachine::note_solved(const std::vector<int>& test, double bias) {
  if (!std::isfinite(bias) || dual_.size == 0) return;
  for (const int row : test) {
    const int k = place_[row];
    if (k >= 0) note(row, targets_[k] - dual_.residual[k] + bias);
  }
}

}  // namespace cuvette::svr
