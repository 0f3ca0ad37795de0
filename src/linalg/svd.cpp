// Singular vectors of the short side are eigenvectors of the cross-product matrix. That squares
// the condition number, so only those with large eigenvalues are kept. They are then projected
// out of Z, and the rest come from the cross products of what is left.
#include "linalg/svd.h"

#include <algorithm>
#include <utility>

#include "linalg/lanczos.h"
#include "linalg/leading_eigen.h"
#include "linalg/product.h"

namespace cuvette {
namespace {

// An eigenvector is good to about the machine precision over this share of the first eigenvalue.
constexpr double kTrusted = 1e-6;

SymmetricEigen short_side_eigen(const Standardized& z, bool wide, Index count, Runtime& runtime) {
  const Index size = wide ? z.rows() : z.cols();
  Matrix cross;
  Index columns_done = 0;
  // The cross products cost as much as products with about size / 8 columns, and make later ones
  // cheaper. They are formed at once if so many will surely be needed, or else once they were.
  const auto times = [&](const MatrixIn& block) {
    if (cross.size() == 0 && std::max(columns_done, 2 * count + 16) > size / 8) {
      cross = z.gram(wide, runtime);
    }
    columns_done += block.cols();
    if (cross.size() > 0) return product(Form::kAtB, cross, block, runtime);
    return z.times(z.times(block, wide, runtime), !wide, runtime);
  };
  if (suits_lanczos(size, count)) {
    if (auto found = lanczos(times, size, count, kTrusted, runtime)) return std::move(*found);
  }
  return leading_eigen(cross.size() > 0 ? std::move(cross) : z.gram(wide, runtime), count, runtime);
}

// A dense decomposition is wasted on vectors too small to trust. Taking a few large components out
// first costs little, and mostly leaves a range that one such decomposition covers.
Index next_count(const Standardized& z, Index count, Index done) {
  constexpr Index kFirst = 24;
  const Index size = std::min(z.rows(), z.cols());
  return done == 0 && suits_lanczos(size, kFirst) && !suits_lanczos(size, count) ? kFirst
                                                                                 : count - done;
}

// Makes the columns orthogonal to `earlier` and of length 1. Returns the lengths they had.
Vector normalize_after(const Matrix& earlier, Matrix& vectors, Runtime& runtime) {
  if (earlier.cols() > 0) project_out(earlier, vectors, runtime);
  Vector lengths(vectors.cols());
  for (Index j = 0; j < vectors.cols(); ++j) {
    lengths(j) = vectors.col(j).norm();
    if (lengths(j) > 0) vectors.col(j) *= 1 / lengths(j);
  }
  return lengths;
}

void append(Matrix& all, Matrix more, Index count) {
  if (all.cols() == 0 && count == more.cols()) {
    all = std::move(more);
    return;
  }
  all.conservativeResize(Eigen::NoChange, all.cols() + count);
  all.rightCols(count) = more.leftCols(count);
}

// From both sides, so that what is left does not hold the errors of the vectors.
void deflate(Matrix& z, const MatrixIn& u, const MatrixIn& v, Runtime& runtime) {
  multiply(Form::kABt, product(Form::kAB, z, v, runtime), v, z, runtime, Update::kSubtract);
  project_out(u, z, runtime);
}

}  // namespace

Svd leading_svd(Standardized& z, Index count, double negligible, Runtime& runtime) {
  const bool wide = z.rows() < z.cols();
  Svd svd{Matrix(z.rows(), 0), Vector(), Matrix(z.cols(), 0)};
  Matrix& short_side = wide ? svd.u : svd.v;
  Matrix& long_side = wide ? svd.v : svd.u;
  while (svd.d.size() < count) {
    SymmetricEigen eigen = short_side_eigen(z, wide, next_count(z, count, svd.d.size()), runtime);
    if (!(eigen.values(0) > negligible * negligible)) break;
    const Index trusted = (eigen.values.array() >= kTrusted * eigen.values(0)).count();
    eigen.vectors.conservativeResize(Eigen::NoChange, trusted);
    normalize_after(short_side, eigen.vectors, runtime);
    Matrix images = z.times(eigen.vectors, wide, runtime);
    const Vector d = normalize_after(long_side, images, runtime);
    const Index kept = (d.array() > negligible).count();
    append(short_side, std::move(eigen.vectors), kept);
    append(long_side, std::move(images), kept);
    svd.d.conservativeResize(svd.d.size() + kept);
    svd.d.tail(kept) = d.head(kept);
    if (kept < trusted || svd.d.size() == count) break;
    deflate(z.formed(runtime), svd.u.rightCols(kept), svd.v.rightCols(kept), runtime);
  }
  const Vector signs = fix_signs(svd.v);
  for (Index j = 0; j < signs.size(); ++j) {
    if (signs(j) < 0) svd.u.col(j) *= -1;
    // Rounding must not put equal values out of order.
    if (j > 0) svd.d(j) = std::min(svd.d(j), svd.d(j - 1));
  }
  return svd;
}

}  // namespace cuvette
