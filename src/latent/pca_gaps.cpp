// Expected values of the missing cells m of a row, given its observed cells. Unlike least squares,
// they stay finite when the observed cells say little about a component. Below, P holds the
// loadings, L the variances, and `along` is P' z with zeros in the gaps.
#include <algorithm>
#include <cmath>
#include <vector>

#include "latent/pca.h"
#include "linalg/columns.h"
#include "linalg/product.h"
#include "support/parallel.h"

namespace cuvette {
namespace {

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

// P_m (I - P_m' P_m + noise / L)^-1 along (Tipping and Bishop 1999). The floors keep the matrix
// clear of its rounding.
Vector expect_with_noise(const Matrix& lost, const Vector& along, const VectorIn& variance,
                         double noise, Runtime& runtime) {
  noise = std::max(noise, 1e-9 * variance.minCoeff());
  Matrix normal = -gram(Form::kAtB, lost, runtime);
  normal.diagonal().array() += 1 + (noise / variance.array()).max(1e-13);
  return product(Form::kAB, lost, solve_positive(normal, along, runtime), runtime);
}

// When the components span all that varies: -(P_m L^-1 P_m')^-1 P_m L^-1 along.
Vector expect_without_noise(const Matrix& lost, const Vector& along, const VectorIn& variance,
                            Runtime& runtime) {
  const Matrix weighted = lost * variance.cwiseInverse().asDiagonal();
  Matrix precision = product(Form::kABt, weighted, lost, runtime);
  for (Index g = 0; g < lost.rows(); ++g) {
    // A constant column has no loadings.
    if (lost.row(g).squaredNorm() < 0.5) precision(g, g) = 1 / variance.minCoeff();
  }
  return -solve_positive(precision, product(Form::kAB, weighted, along, runtime), runtime);
}

}  // namespace

void fill_gaps(MatrixOut z, const MatrixIn& loadings, const VectorIn& variance,
               const VectorIn& column_variance, Runtime& runtime) {
  std::vector<std::vector<int>> gaps(z.rows());
  for (Index j = 0; j < z.cols(); ++j) {
    for (Index i = 0; i < z.rows(); ++i) {
      if (!std::isnan(z(i, j))) continue;
      gaps[i].push_back(static_cast<int>(j));
      z(i, j) = 0;
    }
  }
  const Index ncomp = loadings.cols();
  const Index left = (column_variance.array() > 0).count() - ncomp;
  const double rest = column_variance.sum() - variance.sum();
  const Matrix projections = product(Form::kAB, z, loadings, runtime);
  parallel_for(runtime, z.rows(), work_of(z.size(), ncomp, ncomp) / 32, [&](Index i) {
    if (gaps[i].empty()) return;
    const Matrix lost = take_rows(loadings, gaps[i]);
    const Vector along = projections.row(i).transpose();
    const Vector expected =
        left > 0 ? expect_with_noise(lost, along, variance, rest / double(left), runtime)
                 : expect_without_noise(lost, along, variance, runtime);
    for (Index g = 0; g < lost.rows(); ++g) z(i, gaps[i][g]) = expected(g);
  });
}

}  // namespace cuvette
