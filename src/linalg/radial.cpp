#include "linalg/radial.h"

#include <algorithm>

#define CUVETTE_KERNELS "linalg/radial_kernels.h"
#include "linalg/simd_levels.h"

namespace cuvette {

void rbf(const double* squared_distance, double gamma, Index size, double* kernel) {
  CUVETTE_DISPATCH(exponentiate)(squared_distance, -gamma, size, kernel);
}

void matern(const double* squared_distance, double amplitude, Index size, double* kernel,
            double* slope) {
  Eigen::Map<Eigen::ArrayXd>(kernel, size) =
      Eigen::Map<const Eigen::ArrayXd>(squared_distance, size).sqrt();
  CUVETTE_DISPATCH(matern_of_distances)(amplitude, size, kernel, slope);
}

}  // namespace cuvette
