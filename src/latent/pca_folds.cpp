#include "latent/pca_folds.h"

#include <algorithm>
#include <utility>

#include "linalg/columns.h"
#include "linalg/gram_axes.h"
#include "linalg/product.h"

namespace cuvette {
namespace {

// An eigenvalue of this share of the total still has about six digits.
constexpr double kSmallest = 1e-10;

// No columns if an eigenvalue is below `least`.
Matrix leading_vectors(Matrix cross, Index count, double least, Runtime& runtime) {
  const SymmetricEigen axes = gram_axes(std::move(cross), count, kSmallest, runtime);
  return (axes.values.array() > least).count() == count ? axes.vectors : Matrix();
}

// Z'Z loses the rows left out, and the training mean m: Z'Z - O'O - (training rows) m m'.
Matrix scores_by_variables(const MatrixIn& z, const MatrixIn& cross, const Split& split,
                           Index ncomp, Runtime& runtime) {
  const Matrix out = take_rows(z, split.excluded);
  const Vector sum = out.colwise().sum();
  Matrix own = cross - gram(Form::kAtB, out, runtime);
  own.noalias() -= sum / static_cast<double>(z.rows() - out.rows()) * sum.transpose();
  const Matrix loadings =
      leading_vectors(std::move(own), ncomp, kSmallest * cross.trace(), runtime);
  return loadings.cols() > 0 ? product(Form::kAB, z, loadings, runtime) : Matrix(z.rows(), 0);
}

// The rows of ZZ' that are trained on, centered, hold the products of every row with them.
Matrix scores_by_samples(const MatrixIn& cross, const Split& split, Index ncomp, Runtime& runtime) {
  const std::vector<int> rows = split.training(cross.rows());
  Matrix products = take_rows(cross, rows);
  products.rowwise() -= products.colwise().mean().eval();
  Matrix own(products.rows(), products.rows());
  for (Index j = 0; j < own.cols(); ++j) own.col(j) = products.col(rows[j]);
  own.colwise() -= own.rowwise().mean().eval();
  const Matrix vectors = leading_vectors(std::move(own), ncomp, kSmallest * cross.trace(), runtime);
  return vectors.cols() > 0 ? product(Form::kAtB, products, vectors, runtime)
                            : Matrix(cross.rows(), 0);
}

}  // namespace

FoldProducts fold_products(const MatrixIn& x, Runtime& runtime) {
  Matrix z = x.rowwise() - x.colwise().mean().eval();
  // The second pass takes out the rounding of a large mean.
  z.rowwise() -= z.colwise().mean().eval();
  // Scores on ZZ' are of the order of its squares, which extreme units would overflow.
  z /= std::max(z.cwiseAbs().maxCoeff(), 1e-300);
  Matrix cross = gram(z.rows() < z.cols() ? Form::kABt : Form::kAtB, z, runtime);
  return {std::move(z), std::move(cross)};
}

Matrix fold_scores(const MatrixIn& z, const MatrixIn& cross, const Split& split, Index ncomp,
                   Runtime& runtime) {
  const Index training = z.rows() - static_cast<Index>(split.excluded.size());
  if (ncomp > std::min(training - 1, z.cols())) return Matrix(z.rows(), 0);
  return z.rows() < z.cols() ? scores_by_samples(cross, split, ncomp, runtime)
                             : scores_by_variables(z, cross, split, ncomp, runtime);
}

}  // namespace cuvette
