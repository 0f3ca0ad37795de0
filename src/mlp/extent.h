#pragma once

#include "linalg/matrix.h"

namespace cuvette {

// How far z = (x - center) * factor reaches.
struct Extent {
  Vector squares;  // summed over each row
  Vector low;      // of each column
  Vector high;
};

inline Extent extent_of(const MatrixIn& x, const VectorIn& center, const VectorIn& factor) {
  Extent extent{Vector::Zero(x.rows()), Vector(x.cols()), Vector(x.cols())};
  Vector z(x.rows());
  for (Index j = 0; j < x.cols(); ++j) {
    z = (x.col(j).array() - center(j)) * factor(j);
    extent.squares += z.cwiseAbs2();
    extent.low(j) = z.minCoeff();
    extent.high(j) = z.maxCoeff();
  }
  return extent;
}

}  // namespace cuvette
