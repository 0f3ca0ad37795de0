#pragma once

#include "support/runtime.h"
#include "svr/active_set.h"
#include "svr/dual.h"

namespace cuvette::svr {

// Makes a start of the coefficients that were set for `rows`, such as another problem's solution:
// they then sum to zero, and all residuals are those of the response `y`.
void make_feasible(Dual& dual, const std::vector<int>& rows, const double* y);

// Solves `dual` from where it stands: by SMO while that promises to finish sooner, then by the
// active-set method. Returns whether the gap came within the tolerance.
bool solve(Dual& dual, ActiveSet& active_set, double tolerance, Runtime& runtime);

}  // namespace cuvette::svr
