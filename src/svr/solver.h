#pragma once

#include "support/runtime.h"
#include "svr/active_set.h"
#include "svr/dual.h"

namespace cuvette::svr {

// Solves `dual` from where it stands: by SMO while that promises to finish sooner, then by the
// active-set method. Returns whether the gap came within the tolerance.
bool solve(Dual& dual, ActiveSet& active_set, double tolerance, Runtime& runtime);

}  // namespace cuvette::svr
