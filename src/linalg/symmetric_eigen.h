#pragma once

#include "linalg/matrix.h"

namespace cuvette {

// a = vectors diag(values) vectors'.
struct SymmetricEigen {
  Vector values;   // decreasing
  Matrix vectors;  // orthonormal columns, each with its largest entry positive
};

// Reads the lower triangle of `a`.
SymmetricEigen symmetric_eigen(const MatrixIn& a);

// Gives each column the sign that makes its largest entry positive, so that results agree
// across platforms. Returns the signs applied.
Vector fix_signs(MatrixOut vectors);

}  // namespace cuvette
