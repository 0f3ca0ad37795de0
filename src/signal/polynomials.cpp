#include "signal/polynomials.h"

namespace cuvette {

Polynomials orthonormal_polynomials(const Vector& positions, int degree) {
  const Index terms = degree + 1;
  Polynomials result{Matrix::Ones(positions.size(), terms), Matrix::Identity(terms, terms)};
  auto& [basis, powers] = result;
  for (Index k = 0; k < terms; ++k) {
    if (k > 0) {
      basis.col(k) = basis.col(k - 1).cwiseProduct(positions);
      powers.col(k).segment(1, k) = powers.col(k - 1).head(k);
    }
    for (Index step = 0; step < 2 * k; ++step) {  // twice over, for orthogonality to rounding
      const double overlap = basis.col(step % k).dot(basis.col(k));
      basis.col(k) -= overlap * basis.col(step % k);
      powers.col(k) -= overlap * powers.col(step % k);
    }
    const double norm = basis.col(k).norm();
    basis.col(k) /= norm;
    powers.col(k) /= norm;
  }
  return result;
}

}  // namespace cuvette
