#include "svr/solver.h"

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

}  // namespace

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
