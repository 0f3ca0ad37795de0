#include "svr/columns.h"

#define CUVETTE_KERNELS "svr/columns_kernels.h"
#include "linalg/simd_levels.h"

namespace cuvette::svr {

void add_columns(const std::vector<Term>& terms, Index first, Index size, double* sum) {
  CUVETTE_DISPATCH(add_terms)(terms.data(), static_cast<Index>(terms.size()), first, size, sum);
}

}  // namespace cuvette::svr
