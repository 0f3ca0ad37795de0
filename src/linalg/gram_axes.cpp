#include "linalg/gram_axes.h"

#include <optional>
#include <utility>

#include "linalg/lanczos.h"
#include "linalg/leading_eigen.h"
#include "linalg/product.h"

namespace cuvette {

SymmetricEigen gram_axes(Matrix cross, Index count, double floor, Runtime& runtime) {
  const auto times = [&](const MatrixIn& block) {
    return product(Form::kAtB, cross, block, runtime);
  };
  const Index size = cross.rows();
  std::optional<SymmetricEigen> found;
  if (suits_lanczos(size, count)) found = lanczos(times, size, count, floor, size, runtime);
  if (!found) found = leading_eigen(std::move(cross), count, runtime);
  return axes_above(std::move(*found), floor);
}

SymmetricEigen axes_above(SymmetricEigen axes, double floor) {
  const Index rank = (axes.values.array() > floor * axes.values(0)).count();
  axes.values.conservativeResize(rank);
  axes.vectors.conservativeResize(Eigen::NoChange, rank);
  return axes;
}

Matrix whitened_axes(const SymmetricEigen& axes) {
  return axes.vectors * axes.values.cwiseSqrt().cwiseInverse().asDiagonal();
}

}  // namespace cuvette
