#include "latent/incomplete.h"

#include <cmath>
#include <utility>

#include "linalg/columns.h"
#include "linalg/product.h"

namespace cuvette {
namespace {

Vector regress(Form form, const Matrix& values, const Matrix& observed, const VectorIn& on,
               Runtime& runtime) {
  const Vector products = product(form, values, on, runtime);
  const Vector squares = product(form, observed, on.cwiseAbs2(), runtime);
  return products.cwiseProduct(reciprocal_or_zero(squares));
}

}  // namespace

IncompleteMatrix::IncompleteMatrix(Matrix values)
    : values_(std::move(values)),
      observed_(values_.unaryExpr([](double value) { return std::isnan(value) ? 0.0 : 1.0; })) {
  values_ = values_.unaryExpr([](double value) { return std::isnan(value) ? 0.0 : value; });
}

Vector IncompleteMatrix::regress_rows(const VectorIn& weights, Runtime& runtime) const {
  return regress(Form::kAB, values_, observed_, weights, runtime);
}

Vector IncompleteMatrix::regress_columns(const VectorIn& scores, Runtime& runtime) const {
  return regress(Form::kAtB, values_, observed_, scores, runtime);
}

void IncompleteMatrix::deflate(const VectorIn& scores, const VectorIn& loadings) {
  for (Index j = 0; j < values_.cols(); ++j) {
    values_.col(j) -= loadings(j) * scores.cwiseProduct(observed_.col(j));
  }
}

Matrix project_incomplete(Matrix x, const MatrixIn& weights, const MatrixIn& loadings,
                          Runtime& runtime) {
  Matrix scores(x.rows(), weights.cols());
  IncompleteMatrix residual(std::move(x));
  for (Index a = 0; a < weights.cols(); ++a) {
    scores.col(a) = residual.regress_rows(weights.col(a), runtime);
    residual.deflate(scores.col(a), loadings.col(a));
  }
  return scores;
}

}  // namespace cuvette
