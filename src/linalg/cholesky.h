#pragma once

#include "linalg/matrix.h"
#include "support/runtime.h"

// Positive definite systems. The work is cut in halves until nearly all of it is in matrix
// products. A `root` is lower triangular, and what lies above its diagonal is never read.
namespace cuvette {

// Replaces the lower triangle of `a` by the root L, with L L' = a. False if a pivot is not
// positive.
bool cholesky(MatrixOut a, Runtime& runtime);

// Replaces each row r of `rows` by r L^-T, whose squared length is r (L L')^-1 r'.
void whiten_rows(const MatrixIn& root, MatrixOut rows, Runtime& runtime);

// Replace b, which has few columns, by L^-T b and by (L L')^-1 b.
void substitute_back(const MatrixIn& root, MatrixOut b);
void cholesky_solve(const MatrixIn& root, MatrixOut b);

// Replaces the root by the lower triangle of (L L')^-1.
void cholesky_invert(MatrixOut root, Runtime& runtime);

}  // namespace cuvette
