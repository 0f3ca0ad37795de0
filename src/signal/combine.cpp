#include "signal/combine.h"

#include <algorithm>
#include <stdexcept>

#include "support/parallel.h"

namespace cuvette {

void combine_columns(const MatrixIn& x, const ColumnTerms& terms, MatrixOut out, Runtime& runtime) {
  const std::vector<int>& to = terms.to;
  const Index count = terms.weight.size();
  if (static_cast<Index>(to.size()) != count || terms.from.size() != to.size() ||
      !std::is_sorted(to.begin(), to.end())) {
    throw std::invalid_argument("combine_columns: the terms do not fit together");
  }
  parallel_blocks(runtime, out.cols(), 64, work_of(x.rows(), count), [&](Index first, Index size) {
    Index k = std::lower_bound(to.begin(), to.end(), first) - to.begin();
    for (Index j = first; j < first + size; ++j) {
      out.col(j).setZero();
      for (; k < count && to[k] == j; ++k) out.col(j) += terms.weight(k) * x.col(terms.from[k]);
    }
  });
}

}  // namespace cuvette
