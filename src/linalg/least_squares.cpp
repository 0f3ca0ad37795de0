#include "linalg/least_squares.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "linalg/product.h"

namespace cuvette {
namespace {

// A column depends on the earlier ones if they leave less than this share of its sum of squares.
// Coded columns are of order 1, so one that is all rounding error counts as dependent too.
constexpr double kLeastShare = 1e-11;

// W, with a column for each one kept, such that X W is orthonormal.
Matrix orthonormalizer(const MatrixIn& x, std::vector<int>& kept, Runtime& runtime) {
  const Matrix cross = gram(Form::kAtB, x, runtime);
  Matrix w = Matrix::Zero(x.cols(), std::min(x.rows(), x.cols()));
  Index m = 0;
  for (Index j = 0; j < x.cols() && m < w.cols(); ++j) {
    Vector column = Vector::Unit(j + 1, j);
    double left = cross(j, j);
    for (Index i = 0; i < m; ++i) {
      const Index length = kept[i] + 1;
      const double overlap = w.col(i).head(length).dot(cross.col(j).head(length));
      column.head(length) -= overlap * w.col(i).head(length);
      left -= overlap * overlap;
    }
    runtime.checkpoint();
    // The rounding error of `left` grows with the weights that cancel in it.
    const double size = column.cwiseAbs2().dot(cross.diagonal().head(j + 1));
    if (!(left > kLeastShare * cross(j, j) + 1e-14 * size + 1e-24)) continue;
    w.col(m++).head(j + 1) = column / std::sqrt(left);
    kept.push_back(static_cast<int>(j));
  }
  return w.leftCols(m);
}

}  // namespace

LeastSquares least_squares(const MatrixIn& x, const VectorIn& y, Runtime& runtime) {
  if (x.rows() != y.size() || x.size() == 0) {
    throw std::invalid_argument("least_squares: need a response for each row");
  }
  LeastSquares fit;
  const Matrix first = orthonormalizer(x, fit.kept, runtime);
  Matrix q = product(Form::kAB, x, first, runtime);
  std::vector<int> again;
  const Matrix second = orthonormalizer(q, again, runtime);
  q = product(Form::kAB, q, second, runtime);
  const Matrix both = product(Form::kAB, first, second, runtime);
  const Index m = both.cols();
  for (int& column : again) column = fit.kept[column];
  fit.kept = again;
  fit.root.resize(m, m);
  fit.projections.resize(m);
  fit.coefficients.resize(m);
  fit.residuals = y;
  fit.leverage = Vector::Zero(y.size());
  for (Index j = 0; j < m; ++j) {
    fit.root.row(j) = both.row(fit.kept[j]);
    fit.projections[j] = q.col(j).dot(fit.residuals);
    fit.residuals -= fit.projections[j] * q.col(j);
    fit.leverage += q.col(j).cwiseAbs2();
  }
  for (Index j = 0; j < m; ++j) fit.coefficients[j] = fit.root.row(j).dot(fit.projections);
  return fit;
}

}  // namespace cuvette
