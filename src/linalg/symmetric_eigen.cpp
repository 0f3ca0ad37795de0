#include "linalg/symmetric_eigen.h"

#include <Eigen/Eigenvalues>
#include <cmath>
#include <stdexcept>

namespace cuvette {

SymmetricEigen symmetric_eigen(const MatrixIn& a) {
  const Eigen::SelfAdjointEigenSolver<Matrix> solver{Matrix(a)};
  if (solver.info() != Eigen::Success) {
    throw std::runtime_error("symmetric_eigen: no convergence; are the values finite?");
  }
  SymmetricEigen result{solver.eigenvalues().reverse(), solver.eigenvectors().rowwise().reverse()};
  fix_signs(result.vectors);
  return result;
}

Vector fix_signs(MatrixOut vectors) {
  Vector signs(vectors.cols());
  for (Index j = 0; j < vectors.cols(); ++j) {
    // The first of entries that tie but for rounding.
    const double largest = vectors.col(j).cwiseAbs().maxCoeff() * (1 - 1e-9);
    Index i = 0;
    while (i + 1 < vectors.rows() && std::abs(vectors(i, j)) < largest) ++i;
    signs(j) = vectors(i, j) < 0 ? -1 : 1;
    vectors.col(j) *= signs(j);
  }
  return signs;
}

}  // namespace cuvette
