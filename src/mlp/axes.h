#pragma once

#include "linalg/matrix.h"
#include "support/runtime.h"

namespace cuvette {

// Centered inputs turned onto their principal axes. A rotation changes neither the loss nor the
// decay, and the best weights lie within the span of the rows. So a network trained on `scores`
// is the same model, with at most as many inputs as rows, and with uncorrelated inputs, whose
// variances then make a good preconditioner. Spectra need that to converge.
class PrincipalAxes {
 public:
  // `x` must outlive this.
  PrincipalAxes(const Matrix& x, Runtime& runtime);

  // Whether the decomposition is quick enough to repay its cost.
  static bool pays_for(const Matrix& x) { return std::min(x.rows(), x.cols()) <= 1500; }

  const Matrix& scores() const { return scores_; }

  // Weights of the columns of x that act as these weights of the scores do.
  Matrix original_weights(const MatrixIn& weights, Runtime& runtime) const;

 private:
  const Matrix& x_;
  bool wide_;
  Matrix scores_;
  Matrix basis_;  // the axes are its columns, or for wide data those of x' basis
};

}  // namespace cuvette
