#include "latent/local_pls.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

#include "latent/pls_path.h"
#include "linalg/aligned.h"
#include "linalg/columns.h"
#include "linalg/product.h"
#include "support/parallel.h"

namespace cuvette {
namespace {
constexpr int kTogether = 4;
}  // namespace
}  // namespace cuvette

#define CUVETTE_KERNELS "latent/local_pls_kernels.h"
#include "linalg/simd_levels.h"

namespace cuvette {
namespace {

constexpr double kLeastWeight = 1e-5;

// The training rows about their mean, each contiguous.
struct Library {
  Library(const MatrixIn& x, const MatrixIn& y_in, Runtime& runtime)
      : size(padded(x.cols())), y(y_in), rows(size * x.rows()), noise(Vector::Zero(size)) {
    const ColumnMoments columns = column_moments(x, runtime);
    center = columns.mean;
    noise.head(x.cols()) = 1e-13 * (columns.mean.cwiseAbs() + columns.range);
    Eigen::Map<Matrix> to(rows.data(), size, x.rows());
    parallel_blocks(runtime, x.rows(), 16, work_of(x.size(), 2), [&](Index first, Index count) {
      to.block(0, first, x.cols(), count) =
          x.middleRows(first, count).transpose().colwise() - center;
      to.block(x.cols(), first, size - x.cols(), count).setZero();
    });
  }

  Index size;
  MatrixIn y;
  Buffer rows;
  Vector center;
  Vector noise;  // scores below |weights|' noise are rounding error
};

// For rising distances; they add up to 1. Distances without spread give equal weights.
Vector neighbor_weights(const VectorIn& distances, double reach) {
  const double middle = median(distances);
  const double spread = kMadToSd * median((distances.array() - middle).abs());
  Vector weights(distances.size());
  for (Index i = 0; i < distances.size(); ++i) {
    const double near = spread > 0 ? std::exp((distances(0) - distances(i)) / (reach * spread)) : 1;
    weights(i) = std::max(kLeastWeight, distances(i) > middle + 4 * spread ? 0 : near);
  }
  return weights / weights.sum();
}

// Its rows are filled up to a multiple of kTogether with rows of no weight.
class Neighborhood {
 public:
  Neighborhood(const Library& library, const int* nearest, const Vector& weights)
      : library_(library),
        count_((weights.size() + kTogether - 1) / kTogether * kTogether),
        rows_(count_),
        weights_(Vector::Zero(count_)),
        y_(count_, library.y.cols()) {
    weights_.head(weights.size()) = weights;
    for (Index i = 0; i < count_; ++i) {
      const int row = nearest[i < weights.size() ? i : 0];
      rows_[i] = library.rows.data() + row * library.size;
      y_.row(i) = library.y.row(row);
    }
  }

  // Fills `curve`, responses by components.
  void predict(const Vector& query, MatrixOut curve, Runtime& runtime) const {
    const Vector center = combined(weights_);
    const Vector away = query - center;
    Vector prediction(y_.cols());
    Matrix covariance(library_.size, y_.cols());
    for (Index k = 0; k < y_.cols(); ++k) {
      prediction(k) = y_(0, k) + weights_.dot((y_.col(k).array() - y_(0, k)).matrix());
      covariance.col(k) = combined(weights_.array() * (y_.col(k).array() - prediction(k)));
    }
    PlsPath path(covariance, Vector::Ones(y_.cols()), static_cast<int>(curve.cols()));
    for (Index a = 0; a < curve.cols(); ++a) {
      if (!path.stopped() && add_component(path, center, runtime)) {
        prediction += away.dot(path.projection.col(a)) * path.y_loadings.col(a);
      }
      curve.col(a) = prediction;
    }
  }

 private:
  Vector combined(const Vector& factors) const {
    Vector sum = Vector::Zero(library_.size);
    CUVETTE_DISPATCH(combine_rows)(rows_.data(), factors.data(), count_, library_.size, sum.data());
    return sum;
  }

  bool add_component(PlsPath& path, const Vector& center, Runtime& runtime) const {
    const VectorIn direction = path.propose(runtime);
    Vector scores(count_);
    Vector sum = Vector::Zero(library_.size);
    CUVETTE_DISPATCH(score_and_combine)
    (rows_.data(), weights_.data(), count_, library_.size, direction.data(), center.dot(direction),
     scores.data(), sum.data());
    sum -= weights_.dot(scores) * center;
    return path.accept(weights_.dot(scores.cwiseAbs2()), sum, library_.noise);
  }

  const Library& library_;
  Index count_;
  std::vector<const double*> rows_;
  Vector weights_;
  Matrix y_;
};

// The `count` rows with the least values, least first.
std::vector<int> least_rows(const VectorIn& values, int count) {
  std::vector<int> rows(values.size());
  std::iota(rows.begin(), rows.end(), 0);
  const auto before = [&](int a, int b) {
    return values(a) < values(b) || (values(a) == values(b) && a < b);
  };
  std::nth_element(rows.begin(), rows.begin() + count - 1, rows.end(), before);
  rows.resize(count);
  std::sort(rows.begin(), rows.end(), before);
  return rows;
}

}  // namespace

Matrix predict_local_pls(const PlacedRows& training, const MatrixIn& y, const PlacedRows& queries,
                         const std::vector<int>& neighbors, int ncomp, double reach,
                         Runtime& runtime) {
  const Index n = training.x.rows();
  const Index p = training.x.cols();
  const auto [fewest, most] = std::minmax_element(neighbors.begin(), neighbors.end());
  if (neighbors.empty() || *fewest < 1 || *most > n || ncomp < 1 || y.rows() != n ||
      training.places.rows() != n || queries.x.cols() != p ||
      queries.places.rows() != queries.x.rows()) {
    throw std::invalid_argument("predict_local_pls: the dimensions do not agree");
  }
  const int count = *most;
  const Library library(training.x, y, runtime);
  const Index width = y.cols() * ncomp;
  Matrix curves(width * static_cast<Index>(neighbors.size()), queries.x.rows());
  runtime.expect(queries.x.rows());
  const double work = work_of(queries.x.rows(), count, p * ncomp);
  parallel_blocks(runtime, queries.x.rows(), 8, work, [&](Index first, Index size) {
    Matrix squares = Matrix::Zero(n, size);
    squared_distances(training.places, queries.places.middleRows(first, size), squares, runtime);
    squares = squares.array().isNaN().select(HUGE_VAL, squares);
    for (Index i = 0; i < size; ++i) {
      const std::vector<int> nearest = least_rows(squares.col(i), count);
      const Vector distances = take_rows(squares.col(i), nearest).cwiseSqrt();
      Vector query = Vector::Zero(library.size);
      query.head(p) = queries.x.row(first + i).transpose() - library.center;
      double* to = curves.col(first + i).data();
      for (const int k : neighbors) {
        Neighborhood(library, nearest.data(), neighbor_weights(distances.head(k), reach))
            .predict(query, Eigen::Map<Matrix>(to, y.cols(), ncomp), runtime);
        to += width;
      }
      runtime.advance();
    }
  });
  return curves.transpose();
}

}  // namespace cuvette
