#include "linalg/positive_solve.h"

namespace cuvette {

// Gaussian elimination, which needs no pivoting on a positive definite matrix.
Vector solve_positive(Matrix a, Vector b, Runtime& runtime) {
  const Index n = b.size();
  for (Index k = 0; k < n; ++k) {
    if (k % 16 == 0) runtime.checkpoint();
    for (Index j = k + 1; j < n; ++j) {
      const double ratio = a(j, k) / a(k, k);
      a.col(j).tail(n - j) -= ratio * a.col(k).tail(n - j);
      b(j) -= ratio * b(k);
    }
  }
  for (Index k = n - 1; k >= 0; --k) {
    b(k) = (b(k) - a.col(k).tail(n - k - 1).dot(b.tail(n - k - 1))) / a(k, k);
  }
  return b;
}

}  // namespace cuvette
