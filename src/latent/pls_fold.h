#pragma once

#include "linalg/aligned.h"
#include "support/runtime.h"
#include "support/split.h"

namespace cuvette {

// x and y about the means of all rows. Folds share it and correct for their own means and
// scales in vectors, so that no fold copies the data.
struct PlsData {
  PlsData(const MatrixIn& x_in, const MatrixIn& y_in, bool scale_in, Runtime& runtime);

  MatrixIn original;
  bool scale;
  bool scale_y = false;
  Vector center;    // p
  Vector squares;   // p, sums of squares about `center`
  Vector y_center;  // m
  AlignedMatrix storage;
  AlignedMatrix::View x;
  Matrix y;
  Matrix covariance;  // x'y, which a missing cell turns to NaN
};

// The training rows of one split.
struct PlsFold {
  PlsFold(const PlsData& data, const Split& split_in);

  // Subtracts the mean of the training rows from all n values.
  void center(Eigen::Ref<Vector> values) const;
  void zero_excluded(Eigen::Ref<Vector> values) const;
  // Column k of y about its training mean, and 0 in the excluded rows.
  Vector response(const PlsData& data, Index k) const;
  // What each response is multiplied by when a direction is chosen.
  Vector response_factors(const PlsData& data) const;

  const Split* split;
  double count;   // training rows
  Vector mean;    // p, of data.x
  Vector factor;  // p, as in PlsFit
  Vector noise;   // p: scores below |weights|' noise are rounding error
  Vector y_mean;  // m, of data.y
};

}  // namespace cuvette
