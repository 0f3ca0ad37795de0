#include "svr/solver.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace cuvette::svr {
namespace {

constexpr int kAttempts = 4;
// Even on a well-conditioned kernel, SMO takes about this many steps for each free coefficient.
constexpr double kFewestStepsEach = 5;

// About what the active-set method costs with this many free coefficients, in SMO steps.
double direct_cost(double free, double size) { return free * (2 + 0.03 * free * free / size); }

// Runs SMO in bursts, for as long as the gap falls fast enough.
void run_smo_while_it_pays(Dual& dual, double tolerance, Runtime& runtime) {
  const auto size = static_cast<double>(dual.size);
  double gap = dual.gap().width();
  double spent = 0;
  while (gap > tolerance) {
    const auto free = static_cast<double>(dual.free_samples().size());
    const double budget = direct_cost(free, size);
    if (budget < kFewestStepsEach * free) return;
    const double steps = 16 + (free > 0 ? free / 2 : size / 4);
    runtime.checkpoint();
    dual.run_smo(tolerance, static_cast<Index>(steps));
    spent += steps;
    const double before = std::exchange(gap, dual.gap().width());
    if (gap <= tolerance || (free == 0 && spent < 4 * size)) continue;
    const bool slow = steps * std::log(gap / tolerance) > budget * std::log(before / gap);
    // The first bursts say little about the rate.
    if (slow && spent > budget / 10) return;
  }
}

// Makes the coefficients of these rows sum to zero, through the free ones if they have the room.
void balance(Dual& dual, const std::vector<int>& rows) {
  double excess = 0;
  for (const int i : rows) excess += dual.beta[i];
  const Loss& loss = dual.loss;
  const auto room = [&](double beta) {
    if (!loss.is_free(beta)) return 0.0;
    return (excess > 0 ? loss.floor(beta) : loss.ceiling(beta)) - beta;
  };
  double total = 0;
  for (const int i : rows) total += room(dual.beta[i]);
  if (std::abs(total) > std::abs(excess)) {
    const double share = -excess / total;
    for (const int i : rows) dual.set(i, dual.beta[i] + share * room(dual.beta[i]));
    return;
  }
  for (const int i : rows) {
    if (dual.beta[i] * excess <= 0) continue;
    const double cut = std::clamp(dual.beta[i], -std::abs(excess), std::abs(excess));
    dual.set(i, dual.beta[i] - cut);
    excess -= cut;
  }
}

}  // namespace

void make_feasible(Dual& dual, const std::vector<int>& rows, const double* y) {
  balance(dual, rows);
  std::vector<Term> terms;
  terms.reserve(rows.size());
  for (const int i : rows) {
    if (dual.beta[i] != 0) terms.push_back({dual.column(i), -dual.beta[i]});
  }
  std::copy_n(y, dual.size, dual.residual.data());
  dual.add_to_residual(terms);
}

bool solve(Dual& dual, ActiveSet& active_set, double tolerance, Runtime& runtime) {
  run_smo_while_it_pays(dual, tolerance, runtime);
  for (int attempt = 0; attempt < kAttempts && dual.gap().width() > tolerance; ++attempt) {
    // SMO always makes progress, and so frees an active-set method that rounding has stalled.
    if (attempt > 0) dual.run_smo(tolerance, dual.size);
    active_set.run(dual, tolerance, runtime);
  }
  return dual.gap().width() <= tolerance;
}

}  // namespace cuvette::svr
