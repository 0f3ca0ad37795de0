#pragma once

#include "linalg/matrix.h"
#include "support/runtime.h"

namespace cuvette {

struct SavgolSettings {
  int window;      // odd, at most the number of points
  int degree;      // below window
  int derivative;  // at most degree
};

// Savitzky and Golay (1964) along each row of x. The polynomial is fitted against the axis
// itself, so a falling or uneven axis needs no special case, and derivatives are per unit of it.
// Near the ends the window stops moving and the polynomial is read off center.
void savgol(const MatrixIn& x, const VectorIn& axis, SavgolSettings settings, MatrixOut out,
            Runtime& runtime);

}  // namespace cuvette
