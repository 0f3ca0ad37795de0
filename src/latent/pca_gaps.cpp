// With W = loadings diag(sqrt(variance)) and o the observed cells of a row, the expected row is
// W (W_o' W_o + noise I)^-1 W_o' z_o (Tipping and Bishop 1999). Unlike least squares, this stays
// finite when the observed cells say little about a component.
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
Vector solve_positive(Matrix a, Vector b) {
  const Index n = b.size();
  for (Index k = 0; k < n; ++k) {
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

}  // namespace

void fill_gaps(MatrixOut z, const MatrixIn& loadings, const VectorIn& variance, double noise,
               Runtime& runtime) {
  std::vector<std::vector<int>> gaps(z.rows());
  for (Index j = 0; j < z.cols(); ++j) {
    for (Index i = 0; i < z.rows(); ++i) {
      if (!std::isnan(z(i, j))) continue;
      gaps[i].push_back(static_cast<int>(j));
      z(i, j) = 0;
    }
  }
  const Index ncomp = loadings.cols();
  const Matrix along = product(Form::kAB, z, loadings, runtime);
  // The floor is above the rounding of I - P_m' P_m, and keeps the weights of the components.
  const Vector ridge = std::max(noise, 1e-10 * variance.minCoeff()) * variance.cwiseInverse();
  parallel_for(runtime, z.rows(), work_of(z.size(), ncomp, ncomp) / 32, [&](Index i) {
    if (gaps[i].empty()) return;
    runtime.checkpoint();
    const Matrix lost = take_rows(loadings, gaps[i]);
    Matrix normal = -gram(Form::kAtB, lost, runtime);
    normal.diagonal().array() += 1 + ridge.array().max(1e-13);
    const Vector scores = solve_positive(normal, along.row(i).transpose());
    for (Index g = 0; g < lost.rows(); ++g) z(i, gaps[i][g]) = lost.row(g).dot(scores);
  });
}

}  // namespace cuvette
