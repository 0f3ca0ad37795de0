#pragma once

#include "linalg/matrix.h"
#include "support/runtime.h"

namespace cuvette {

struct RowConstraints {
  bool nonnegative;
  double total;  // what each row adds up to; 0 leaves that free
};

// Least squares for each row of D ~ x A' under the constraints, from `cross` = A'A (k x k) and
// `right` = D A (n x k). The active-set method of Lawson and Hanson (1974), on cross products as
// in Bro and De Jong (1997). On entry x (n x k) is a guess: a good one leaves one step to take.
// Without a total, a column of x keeps its values if that column of A is zero.
void solve_rows(const MatrixIn& cross, const MatrixIn& right, const RowConstraints& constraints,
                MatrixOut x, Runtime& runtime);

}  // namespace cuvette
