#pragma once

#include "linalg/matrix.h"
#include "support/runtime.h"

namespace cuvette {

// Replaces each spike of at most `width` points by the line between its neighbors. A spike stands
// `threshold` times the noise of its row above that line, and rises from it abruptly, where a true
// peak has flanks. Missing cells are skipped.
void despike(const MatrixIn& x, int width, double threshold, MatrixOut out, Runtime& runtime);

}  // namespace cuvette
