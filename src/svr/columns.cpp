#include "svr/columns.h"

#define CUVETTE_KERNELS "svr/columns_kernels.h"
#include "linalg/simd_levels.h"

namespace cuvette::svr {

void rbf(const double* squared_distance, double gamma, Index size, double* kernel) {
  CUVETTE_DISPATCH(exponentiate)(squared_distance, -gamma, size, kernel);
}

void add_columns(const std::vector<Term>& terms, Index first, Index size, double* sum) {
  CUVETTE_DISPATCH(add_terms)(terms.data(), static_cast<Index>(terms.size()), first, size, sum);
}

}  // namespace cuvette::svr
