#pragma once

#include "linalg/matrix.h"
#include "support/runtime.h"

namespace cuvette {

// The components of one fold by the first algorithm of Dayal and MacGregor (1997), which
// deflates Z'Y and never Z. The caller supplies the products with the data, so that it can do
// those of many folds at once.
class PlsPath {
 public:
  // `covariance` is Z'Y (p x m). The directions are those of Y diag(y_factor), and the y
  // loadings those of Y.
  PlsPath(Matrix covariance, Vector y_factor, int ncomp);

  // Finds the next column r of the projection; the next scores are t = Z r.
  VectorIn propose(Runtime& runtime);

  // Takes t't and Z't. Returns false, and stops the path, if t is only rounding error.
  bool accept(double score_squares, const VectorIn& z_scores, const VectorIn& noise);

  bool stopped() const { return stopped_; }
  Index size() const { return size_; }

  Matrix weights;
  Matrix loadings;
  Matrix projection;
  Matrix y_loadings;

 private:
  Matrix covariance_;
  Vector y_factor_;
  Index size_ = 0;
  bool stopped_ = false;
};

}  // namespace cuvette
