#include "svr/active_set.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace cuvette::svr {
namespace {

// The ridge lets identical samples be free together. It bends the steps but not the solution,
// since the residuals come from the kernel itself.
double ridge_for(double cost, double tolerance) {
  return std::clamp(0.01 * tolerance / cost, 1e-12, 1e-6);
}

}  // namespace

void ActiveSet::run(Dual& dual, double tolerance, Runtime& runtime) {
  ridge_ = ridge_for(dual.loss.cost, tolerance);
  refactor(dual, runtime);
  bias_ = dual.gap().bias();
  for (Index round = 0; round < 50 + dual.size; ++round) {
    descend(dual, runtime);

    if (dual.gap().width() <= tolerance) return;
    if (count_ == 0) {
      // Only a pair can move, and nothing fixes the bias.
      dual.run_smo(tolerance, kLine);
      refactor(dual, runtime);
    } else {
      admit_violators(dual, tolerance, runtime);
    }
  }
}

void ActiveSet::refactor(const Dual& dual, Runtime& runtime) {
  const std::vector<int> samples = dual.free_samples();
  count_ = static_cast<Index>(samples.size());

  factor_.reset(dual.kernel, padded(dual.size), ridge_, samples, 64 + count_ / 2, runtime);
  members_.clear();
  for (const int i : samples) {
    members_.push_back(
        {dual.beta[i], dual.loss.floor(dual.beta[i]), dual.loss.ceiling(dual.beta[i])});
  }
}

// Frees the coefficients at a bound or at zero that most want to move.
void ActiveSet::admit_violators(const Dual& dual, double tolerance, Runtime& runtime) {
  const Index most = kLine + count_ / 10;
  if (factor_.spare() < most) refactor(dual, runtime);
  std::vector<char> inside(dual.size, 0);
  double total = 0;
  for (Index slot = 0; slot < factor_.slots(); ++slot) {
    const int i = factor_.samples()[slot];
    if (i == Factor::kEmpty) continue;
    inside[i] = 1;
    total += slope(dual, slot);
  }
  if (count_ > 0) bias_ = total / static_cast<double>(count_);
  const auto rise = [&](int i) { return dual.residual[i] + dual.rise_offset[i] - bias_; };
  const auto fall = [&](int i) { return bias_ - dual.residual[i] - dual.fall_offset[i]; };
  std::vector<std::pair<double, int>> violators;
  for (int i = 0; i < dual.size; ++i) {
    const double violation = std::max(rise(i), fall(i));
    if (violation > 0.4 * tolerance && inside[i] == 0) violators.emplace_back(-violation, i);
  }
  std::sort(violators.begin(), violators.end());
  violators.resize(std::min<std::size_t>(violators.size(), most));
  std::vector<int> admitted;
  for (const auto& [order, i] : violators) {
    const double beta = dual.beta[i];
    members_.push_back(rise(i) > 0 ? Member{beta, beta, dual.loss.ceiling(beta)}
                                   : Member{beta, dual.loss.floor(beta), beta});
    admitted.push_back(i);
  }
  const auto count = static_cast<Index>(admitted.size());
  for (Index first = 0; first < count; first += Factor::kBatch) {
    runtime.checkpoint();
    factor_.add(admitted.data() + first, std::min(Factor::kBatch, count - first));
  }
  count_ += count;
}

double ActiveSet::slope(const Dual& dual, Index slot) const {
  const double epsilon = dual.loss.epsilon;
  return dual.residual[factor_.samples()[slot]] + (members_[slot].high > 0 ? -epsilon : epsilon);
}

// Goes to the minimum over the members, dropping each that meets a limit on the way.
void ActiveSet::descend(Dual& dual, Runtime& runtime) {
  target_.assign(factor_.slots(), 0.0);
  for (Index slot = 0; slot < factor_.slots(); ++slot) {
    if (factor_.samples()[slot] != Factor::kEmpty) target_[slot] = slope(dual, slot) - bias_;
  }
  factor_.set_target(target_);
  changes_.clear();
  runtime.checkpoint();
  while (count_ > 1 && !step(dual)) {
    if (count_ >= 256) runtime.checkpoint();
  }
  for (Index slot = 0; slot < factor_.slots(); ++slot) {
    if (factor_.samples()[slot] != Factor::kEmpty) commit(dual, slot);
  }
  dual.add_to_residual(changes_);
}

// Returns whether the whole Newton step was possible.
bool ActiveSet::step(Dual& dual) {
  const std::vector<int>& samples = factor_.samples();
  const Index slots = factor_.slots();
  double* const direction = factor_.direction();
  // Rounding in an ill-conditioned solve must not change the sum of the coefficients.
  const double drift =
      std::accumulate(direction, direction + slots, 0.0) / static_cast<double>(count_);
  double share = 1;
  Index blocker = -1;
  for (Index slot = 0; slot < slots; ++slot) {
    const Member& member = members_[slot];
    const double move = direction[slot] -= samples[slot] == Factor::kEmpty ? 0 : drift;
    const double end = member.value + share * move;
    if (end > member.high || end < member.low) {
      share = ((move > 0 ? member.high : member.low) - member.value) / move;
      blocker = slot;
    }
  }
  for (Index slot = 0; slot < slots; ++slot) {
    Member& member = members_[slot];
    member.value =
        std::min(std::max(member.value + share * direction[slot], member.low), member.high);
  }
  if (blocker < 0) return true;
  factor_.advance(share);
  drop_blocked(dual, direction, blocker);
  return false;
}

// Besides the blocker, several newcomers may be pressed against the limits that they came from.
void ActiveSet::drop_blocked(Dual& dual, const double* direction, Index blocker) {
  const auto limit = [&](Index slot) {
    return direction[slot] > 0 ? members_[slot].high : members_[slot].low;
  };
  members_[blocker].value = limit(blocker);
  leaving_.clear();
  for (Index slot = factor_.slots() - 1; slot >= 0; --slot) {
    if (direction[slot] != 0 && members_[slot].value == limit(slot)) leaving_.push_back(slot);
  }
  for (const Index slot : leaving_) {
    commit(dual, slot);
    factor_.remove(slot);
    --count_;
  }
}

void ActiveSet::commit(Dual& dual, Index slot) {
  const int i = factor_.samples()[slot];
  const double value = members_[slot].value;
  if (value == dual.beta[i]) return;
  changes_.push_back({dual.column(i), dual.beta[i] - value});
  dual.set(i, value);
}

}  // namespace cuvette::svr
