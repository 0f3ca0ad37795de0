#pragma once

#include "linalg/matrix.h"
#include "support/runtime.h"

namespace cuvette {

// Z = (x - center) * factor, by columns. A copy of x costs as much as several products with it,
// so Z is formed only when it has to be. x must outlive this object.
class Standardized {
 public:
  Standardized(const MatrixIn& x, Vector center, Vector factor);

  Index rows() const { return x_.rows(); }
  Index cols() const { return x_.cols(); }

  // out = Z b, or Z' b.
  void times(const MatrixIn& b, bool transposed, MatrixOut out, Runtime& runtime) const;

  // Z' Z b, or Z Z' b. The second reads x from memory once, and not twice.
  Matrix gram_times(const MatrixIn& b, bool transposed, Runtime& runtime) const;

  // Every `step`-th column of Z, as a view that this object must outlive.
  Standardized thinned(Index step) const;

  // Z' Z, or Z Z'.
  Matrix gram(bool transposed, Runtime& runtime) const;

  // The sum of squares of each row; NaN if it has a missing cell.
  Vector row_squares(Runtime& runtime) const;

  // Z itself. From the first call on, the products are those of this matrix, changes included.
  Matrix& formed(Runtime& runtime);

 private:
  using View = Eigen::Map<const Matrix, 0, Eigen::OuterStride<>>;

  void add_slice(Index first, bool transposed, MatrixOut storage, Matrix& sum,
                 Runtime& runtime) const;

  View x_;
  Vector center_;
  Vector factor_;
  Matrix formed_;
};

}  // namespace cuvette
