#include "linalg/cholesky.h"

#include <algorithm>
#include <cmath>

#include "linalg/product.h"
#include "support/parallel.h"

namespace cuvette {
namespace {

constexpr Index kLeaf = 24;
constexpr Index kPanel = 4 * kLeaf;

// About half, in whole leaves.
Index first_half(Index size) { return (size + 2 * kLeaf - 1) / (2 * kLeaf) * kLeaf; }

bool factor_leaf(MatrixOut a) {
  const Index n = a.rows();
  for (Index j = 0; j < n; ++j) {
    if (!(a(j, j) > 0)) return false;
    a.col(j).tail(n - j) *= 1 / std::sqrt(a(j, j));
    for (Index k = j + 1; k < n; ++k) a.col(k).tail(n - k) -= a(k, j) * a.col(j).tail(n - k);
  }
  return true;
}

// Replaces b by L^-1 b. Its first `zeros` elements are zero, and stay so.
void substitute_forward(const MatrixIn& root, Eigen::Ref<Vector> b, Index zeros = 0) {
  const Index n = root.rows();
  for (Index j = zeros; j < n; ++j) {
    b(j) /= root(j, j);
    b.tail(n - j - 1) -= b(j) * root.col(j).tail(n - j - 1);
  }
}

// The lower triangle of c - a a'.
void subtract_gram(MatrixOut c, const MatrixIn& a, Runtime& runtime) {
  const Index n = c.rows();
  if (n <= 2 * kLeaf) {
    multiply(Form::kABt, a, a, c, runtime, Update::kSubtract);
    return;
  }
  const Index h = first_half(n);
  subtract_gram(c.topLeftCorner(h, h), a.topRows(h), runtime);
  multiply(Form::kABt, a.bottomRows(n - h), a.topRows(h), c.bottomLeftCorner(n - h, h), runtime,
           Update::kSubtract);
  subtract_gram(c.bottomRightCorner(n - h, n - h), a.bottomRows(n - h), runtime);
}

}  // namespace

bool cholesky(MatrixOut a, Runtime& runtime) {
  const Index n = a.rows();
  if (n <= kLeaf) return factor_leaf(a);
  const Index h = first_half(n);
  if (!cholesky(a.topLeftCorner(h, h), runtime)) return false;
  whiten_rows(a.topLeftCorner(h, h), a.bottomLeftCorner(n - h, h), runtime);
  subtract_gram(a.bottomRightCorner(n - h, n - h), a.bottomLeftCorner(n - h, h), runtime);
  return cholesky(a.bottomRightCorner(n - h, n - h), runtime);
}

void whiten_rows(const MatrixIn& root, MatrixOut rows, Runtime& runtime) {
  const Index n = root.rows();
  if (n <= kLeaf) {
    Matrix inverse = Matrix::Identity(n, n);
    for (Index j = 0; j < n; ++j) substitute_forward(root, inverse.col(j), j);
    multiply(Form::kABt, Matrix(rows), inverse, rows, runtime);
    return;
  }
  const Index h = first_half(n);
  whiten_rows(root.topLeftCorner(h, h), rows.leftCols(h), runtime);
  multiply(Form::kABt, rows.leftCols(h), root.bottomLeftCorner(n - h, h), rows.rightCols(n - h),
           runtime, Update::kSubtract);
  whiten_rows(root.bottomRightCorner(n - h, n - h), rows.rightCols(n - h), runtime);
}

void substitute_back(const MatrixIn& root, MatrixOut b) {
  const Index n = root.rows();
  for (Index k = 0; k < b.cols(); ++k) {
    for (Index j = n - 1; j >= 0; --j) {
      b(j, k) = (b(j, k) - root.col(j).tail(n - j - 1).dot(b.col(k).tail(n - j - 1))) / root(j, j);
    }
  }
}

void cholesky_solve(const MatrixIn& root, MatrixOut b) {
  for (Index k = 0; k < b.cols(); ++k) substitute_forward(root, b.col(k));
  substitute_back(root, b);
}

// With U = L^-T, the inverse is U U'. Both steps go by panels of rows, to skip the zeros of U.
void cholesky_invert(MatrixOut root, Runtime& runtime) {
  const Index n = root.rows();
  Matrix upper = Matrix::Identity(n, n);
  const double work = work_of(n, n, n) / 24;
  parallel_blocks(runtime, n, kPanel, work, [&](Index i, Index rows) {
    whiten_rows(root.bottomRightCorner(n - i, n - i), upper.block(i, i, rows, n - i), runtime);
  });
  parallel_blocks(runtime, n, kPanel, work, [&](Index i, Index rows) {
    multiply(Form::kABt, upper.block(i, i, rows, n - i), upper.block(0, i, i + rows, n - i),
             root.block(i, 0, rows, i + rows), runtime);
  });
}

}  // namespace cuvette
