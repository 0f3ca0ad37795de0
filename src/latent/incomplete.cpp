#include "latent/incomplete.h"

#include <cmath>
#include <utility>

#include "linalg/product.h"

namespace cuvette {
namespace {

using Gaps = std::vector<std::vector<int>>;

// The sum of `squares` outside the `gaps`, given the `total` with them.
double observed_sum(const Vector& squares, double total, const std::vector<int>& gaps) {
  // Two sums, since each addition waits for the one before.
  double lost = gaps.size() % 2 == 1 ? squares(gaps.back()) : 0;
  double second = 0;
  for (std::size_t g = 1; g < gaps.size(); g += 2) {
    lost += squares(gaps[g - 1]);
    second += squares(gaps[g]);
  }
  lost += second;
  if (lost < 0.999 * total) return total - lost;
  // The difference would have lost its digits.
  Vector kept = squares;
  for (const int gap : gaps) kept(gap) = 0;
  return kept.sum();
}

Vector regress(Form form, const Matrix& values, const Gaps& gaps, const VectorIn& on,
               Runtime& runtime) {
  Vector slopes(static_cast<Index>(gaps.size()));
  multiply(form, values, on, slopes, runtime);
  const Vector squares = on.cwiseAbs2();
  const double total = squares.sum();
  for (Index i = 0; i < slopes.size(); ++i) {
    const double weight = observed_sum(squares, total, gaps[i]);
    slopes(i) = weight > 1e-20 * total ? slopes(i) / weight : 0;
  }
  return slopes;
}

}  // namespace

IncompleteMatrix::IncompleteMatrix(Matrix values)
    : values_(std::move(values)), row_gaps_(values_.rows()), column_gaps_(values_.cols()) {
  for (Index j = 0; j < values_.cols(); ++j) {
    for (Index i = 0; i < values_.rows(); ++i) {
      if (!std::isnan(values_(i, j))) continue;
      values_(i, j) = 0;
      row_gaps_[i].push_back(static_cast<int>(j));
      column_gaps_[j].push_back(static_cast<int>(i));
    }
  }
}

Vector IncompleteMatrix::regress_rows(const VectorIn& weights, Runtime& runtime) const {
  return regress(Form::kAB, values_, row_gaps_, weights, runtime);
}

Vector IncompleteMatrix::regress_columns(const VectorIn& scores, Runtime& runtime) const {
  return regress(Form::kAtB, values_, column_gaps_, scores, runtime);
}

double IncompleteMatrix::deflate(const VectorIn& scores, const VectorIn& loadings) {
  const Vector squares = scores.cwiseAbs2();
  const double total = squares.sum();
  double removed = 0;
  for (Index j = 0; j < values_.cols(); ++j) {
    values_.col(j) -= loadings(j) * scores;
    for (const int gap : column_gaps_[j]) values_(gap, j) = 0;
    removed += loadings(j) * loadings(j) * observed_sum(squares, total, column_gaps_[j]);
  }
  return removed;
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
