#pragma once

#include "linalg/standardized.h"

namespace cuvette {

// Z ~ u diag(d) v'.
struct Svd {
  Matrix u;  // rows x k, orthonormal columns
  Vector d;  // k, decreasing
  Matrix v;  // columns x k, orthonormal columns, each with its largest entry positive
};

// The `count` leading singular triplets, or as many as are above `negligible`. Small ones are as
// accurate as from a full SVD. Changes `z`.
Svd leading_svd(Standardized& z, Index count, double negligible, Runtime& runtime);

}  // namespace cuvette
