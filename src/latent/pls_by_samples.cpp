#include <cmath>

#include "latent/pls_batch.h"
#include "linalg/product.h"

// For one response the next scores are Z Z' u, with u the residual of y, made orthogonal to the
// earlier scores (Rannar, Lindgren, Geladi and Wold 1994). Rows outside the training set have no
// part in any inner product but are carried along, and so receive their own scores.
namespace cuvette {
namespace {

// X X' u is wrong by about 1e-16 of trace(X X') |u|.
constexpr double kGramFloor = 1e-10;

class SamplePath {
 public:
  SamplePath(const PlsFold& fold, Index rows, int ncomp)
      : fold_(fold), scores_(rows, ncomp), training_(rows) {}

  // Takes Z Z' u, but for its mean, and returns the length of the new scores.
  double orthogonalize(const VectorIn& candidate, Runtime& runtime) {
    scores_.col(size_) = candidate;
    fold_.center(scores_.col(size_));
    double length = training_length();
    // A second pass is needed when the first cancels most of the vector.
    for (int pass = 0; pass < 2 && size_ > 0; ++pass) {
      const Matrix overlap = product(Form::kAtB, scores_.leftCols(size_), training_, runtime);
      multiply(Form::kAB, scores_.leftCols(size_), overlap, scores_.col(size_), runtime,
               Update::kSubtract);
      const double before = length;
      length = training_length();
      if (length > 0.05 * before) break;
    }
    return length;
  }

  // Keeps the new scores, takes them out of `residual`, and returns their y loading.
  double accept(double length, Eigen::Ref<Vector> residual) {
    scores_.col(size_++) *= 1 / length;
    const double loading = training_.dot(residual) / length;
    residual -= (loading / length) * training_;
    return loading;
  }

  VectorIn last() const { return scores_.col(size_ - 1); }
  Index size() const { return size_; }

 private:
  double training_length() {
    training_ = scores_.col(size_);
    fold_.zero_excluded(training_);
    return training_.norm();
  }

  const PlsFold& fold_;
  Matrix scores_;    // of length 1 over the training rows
  Vector training_;  // the newest scores, 0 outside the training rows
  Index size_ = 0;
};

// candidates = X diag(factor)^2 X' residuals. Returns the length below which each is rounding.
Vector through_data(const PlsBatch& batch, const MatrixIn& residuals, Matrix& weights,
                    Matrix& candidates, Runtime& runtime) {
  weights.resize(batch.data.x.cols(), batch.size());
  multiply(Form::kAtB, batch.data.x, residuals, weights, runtime);
  Vector floors(batch.size());
  for (Index f = 0; f < batch.size(); ++f) {
    const PlsFold& fold = batch.folds[f];
    floors(f) = weights.col(f).cwiseAbs().cwiseProduct(fold.factor).dot(fold.noise);
    weights.col(f).array() *= fold.factor.array().square();
  }
  multiply(Form::kAB, batch.data.x, weights, candidates, runtime);
  return floors;
}

}  // namespace

bool advance_by_samples(PlsBatch& batch, const MatrixIn& gram, Runtime& runtime) {
  batch.restart();
  const Index n = batch.data.x.rows();
  std::vector<SamplePath> paths;
  const AlignedMatrix storage(n, batch.size());
  AlignedMatrix::View residuals = storage.view();
  for (Index f = 0; f < batch.size(); ++f) {
    paths.emplace_back(batch.folds[f], n, batch.ncomp);
    residuals.col(f) = batch.folds[f].response(batch.data, 0);
  }
  const bool direct = gram.size() == 0;
  Matrix weights;
  Matrix candidates(n, batch.size());
  Vector floors;
  for (Index a = 0; a < batch.ncomp; ++a) {
    runtime.checkpoint();
    if (direct) {
      floors = through_data(batch, residuals, weights, candidates, runtime);
    } else {
      multiply(Form::kAtB, gram, residuals, candidates, runtime);
      floors = kGramFloor * batch.data.squares.sum() * residuals.colwise().norm();
    }
    for (Index f = 0; f < batch.size(); ++f) {
      if (paths[f].size() < a) continue;
      const double length = paths[f].orthogonalize(candidates.col(f), runtime);
      if (length > floors(f)) {
        const Vector loading = Vector::Constant(1, paths[f].accept(length, residuals.col(f)));
        batch.folds[f].center(residuals.col(f));
        batch.folds[f].zero_excluded(residuals.col(f));
        batch.add(f, paths[f].last(), loading);
      } else if (!direct) {
        return false;
      }
    }
    batch.record(a);
  }
  return true;
}

}  // namespace cuvette
