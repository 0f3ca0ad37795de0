#include "latent/pls_fold.h"

#include <cmath>

#include "linalg/columns.h"
#include "linalg/product.h"

namespace cuvette {
namespace {

// A sum of squares that falls below this share when rows are taken out has lost too many digits.
constexpr double kCancelled = 1e-4;

// Rounding in the computation, and rounding already in the stored values, which grows with
// their distance from zero.
constexpr double kComputedNoise = 1e-11;
constexpr double kStoredNoise = 1e-14;

}  // namespace

PlsData::PlsData(const MatrixIn& x_in, const MatrixIn& y_in, bool scale_in, Runtime& runtime)
    : original(x_in),
      scale(scale_in),
      y_center(column_moments(y_in, runtime).mean),
      storage(x_in.rows(), x_in.cols()),
      x(storage.view()),
      y(y_in.rowwise() - y_center.transpose()) {
  const ColumnMoments columns = column_moments(x_in, runtime);
  center = columns.mean;
  squares = columns.sd.cwiseAbs2() * static_cast<double>(x.rows() - 1);
  standardize(x_in, center, columns.sd.cwiseSign(), x, runtime);
  covariance = product(Form::kAtB, x, y, runtime);
}

PlsFold::PlsFold(const PlsData& data, const Split& split_in)
    : split(&split_in),
      count(static_cast<double>(data.x.rows()) - static_cast<double>(split_in.excluded.size())),
      mean(data.x.cols()),
      factor(data.x.cols()),
      noise(data.x.cols()),
      y_mean(Vector::Zero(data.y.cols())) {
  std::vector<int> training;
  const double root_count = std::sqrt(count);
  for (Index j = 0; j < data.x.cols(); ++j) {
    double sum = 0;
    double squares = 0;
    for (const int row : split->excluded) {
      sum += data.x(row, j);
      squares += data.x(row, j) * data.x(row, j);
    }
    mean(j) = -sum / count;
    squares = data.squares(j) - squares - sum * sum / count;
    if (squares < kCancelled * data.squares(j)) {
      // The column may well be constant here, as a rare indicator is.
      if (training.empty()) training = split->training(data.x.rows());
      const Vector kept = take_rows(data.original.col(j), training);
      squares = std::pow(moments(kept).sd, 2) * (count - 1);
    }
    factor(j) = squares > 0 ? 1 : 0;
    if (data.scale && squares > 0) factor(j) = std::sqrt((count - 1) / squares);
    noise(j) = factor(j) * (kComputedNoise * std::sqrt(squares) +
                            kStoredNoise * std::abs(data.center(j)) * root_count);
  }
  for (const int row : split->excluded) y_mean -= data.y.row(row).transpose() / count;
}

void PlsFold::center(Eigen::Ref<Vector> values) const {
  double sum = values.sum();
  for (const int row : split->excluded) sum -= values(row);
  values.array() -= sum / count;
}

void PlsFold::zero_excluded(Eigen::Ref<Vector> values) const {
  for (const int row : split->excluded) values(row) = 0;
}

Vector PlsFold::response(const PlsData& data, Index k) const {
  Vector values = data.y.col(k).array() - y_mean(k);
  zero_excluded(values);
  return values;
}

Vector PlsFold::response_factors(const PlsData& data) const {
  if (!data.scale_y || data.y.cols() == 1) return Vector::Ones(data.y.cols());
  const Matrix kept = take_rows(data.y, split->training(data.y.rows()));
  Vector spread(kept.cols());
  for (Index k = 0; k < kept.cols(); ++k) spread(k) = moments(kept.col(k)).sd;
  return reciprocal_or_zero(spread);
}

}  // namespace cuvette
