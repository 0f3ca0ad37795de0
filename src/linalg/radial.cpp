#include "linalg/radial.h"

#define CUVETTE_KERNELS "linalg/radial_kernels.h"
#include "linalg/simd_levels.h"

namespace cuvette {

void rbf(const double* squared_distance, double gamma, Index size, double* kernel) {
  CUVETTE_DISPATCH(exponentiate)(squared_distance, -gamma, size, kernel);
}

void matern(const double* squared_distance, double amplitude, Index size, double* kernel) {
  const Eigen::ArrayXd r = Eigen::Map<const Eigen::ArrayXd>(squared_distance, size).sqrt();
  Eigen::Map<Eigen::ArrayXd>(kernel, size) =
      amplitude * (1 + r + r.square() * (1.0 / 3)) * (-r).exp();
}

}  // namespace cuvette
