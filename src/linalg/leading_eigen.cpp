// Householder reduction to tridiagonal form (Golub and Van Loan 2013, section 8.3). The cubic
// steps use the package's kernels, so their speed does not depend on R's BLAS; LAPACK solves only
// the tridiagonal problem.
#include "linalg/leading_eigen.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <stdexcept>
#include <utility>
#include <vector>

#include "linalg/columns.h"
#include "linalg/product.h"

// The last two arguments are the lengths that Fortran passes with its strings.
extern "C" void dstevr_(const char* job, const char* range, const int* size, double* diagonal,
                        double* below, const double* from, const double* to, const int* first,
                        const int* last, const double* tolerance, int* found, double* values,
                        double* vectors, const int* stride, int* support, double* work,
                        const int* work_size, int* integers, const int* integers_size, int* info,
                        std::size_t, std::size_t);
extern "C" void dsterf_(const int* size, double* diagonal, double* below, int* info);

namespace cuvette {
namespace {

struct Sweep {
  double* a;
  Index size;
  const double* v;
  const double* w;
  const double* u;
  double* y;
};

}  // namespace
}  // namespace cuvette

#define CUVETTE_KERNELS "linalg/leading_eigen_kernels.h"
#include "linalg/simd_levels.h"

namespace cuvette {
namespace {

struct Tridiagonal {
  Vector diagonal;
  Vector below;
};

// Turns x into the u for which (I - u u') x is a multiple of the first axis, and returns that.
double make_reflector(Eigen::Ref<Vector> x) {
  const double norm = x.norm();
  if (norm < 1e-100) {
    x.setZero();
    return 0;
  }
  const double image = x(0) < 0 ? norm : -norm;
  x(0) -= image;
  x /= std::sqrt(norm * std::abs(x(0)));
  return image;
}

// Leaves reflector k in column k of `a`. Each reflection is applied during the product that the
// next one needs, which halves the passes over memory.
Tridiagonal reduce(Matrix& a, Runtime& runtime) {
  const Index n = a.rows();
  Tridiagonal result{Vector(n), Vector::Zero(n)};
  Vector v = Vector::Zero(n);
  Vector w = Vector::Zero(n);
  Vector y(n);
  for (Index k = 0; k < n; ++k) {
    runtime.checkpoint();
    a.col(k).tail(n - k) -= w(k) * v.tail(n - k) + v(k) * w.tail(n - k);
    result.diagonal(k) = a(k, k);
    a.col(k).head(k + 1).setZero();
    if (k + 1 == n) break;
    result.below(k) = make_reflector(a.col(k).tail(n - k - 1));
    y.setZero();
    const Sweep sweep{a.data(), n, v.data(), w.data(), a.col(k).data(), y.data()};
    CUVETTE_DISPATCH(update_triangle)(sweep, k + 1);
    v = a.col(k);
    w = y - v.dot(y) / 2 * v;
  }
  return result;
}

// The last `count` of the eigenvalues from number `first` on; nothing if LAPACK fails.
std::optional<SymmetricEigen> solve_from(Tridiagonal t, int first, Index count) {
  const int n = static_cast<int>(t.diagonal.size());
  const int work_size = 20 * n;
  const double unused = 0;
  Vector values(n);
  Matrix vectors(n, n - first + 1);
  std::vector<double> work(work_size);
  std::vector<int> integers(work_size);
  std::vector<int> support(work_size);
  int found = 0;
  int info = 0;
  dstevr_("V", "I", &n, t.diagonal.data(), t.below.data(), &unused, &unused, &first, &n, &unused,
          &found, values.data(), vectors.data(), &n, support.data(), work.data(), &work_size,
          integers.data(), &work_size, &info, 1, 1);
  if (info != 0 || found < count) return std::nullopt;
  return SymmetricEigen{values.segment(found - count, count).reverse(),
                        vectors.middleCols(found - count, count).rowwise().reverse()};
}

// Bisection and inverse iteration, which find a part, are the slower way to find many. They can
// also lose count among equal eigenvalues, for which LAPACK's remedy is to find them all.
SymmetricEigen solve_tridiagonal(const Tridiagonal& t, Index count) {
  const Index n = t.diagonal.size();
  std::optional<SymmetricEigen> result;
  if (count <= n / 6) result = solve_from(t, static_cast<int>(n - count + 1), count);
  if (!result) result = solve_from(t, 1, count);
  if (!result) throw std::runtime_error("leading_eigen: no convergence");
  return std::move(*result);
}

// A block of reflections is I - U S^-1 U', where S is the upper triangle of U'U with a diagonal
// of ones (Joffrain and others 2006).
void reflect_back(const Matrix& reflectors, Matrix& vectors, Runtime& runtime) {
  constexpr Index kBlock = 64;
  const Index n = reflectors.rows();
  for (Index first = (n - 1) / kBlock * kBlock; first >= 0; first -= kBlock) {
    const Index size = std::min(kBlock, n - first);
    const MatrixIn u = reflectors.block(first, first, n - first, size);
    const Matrix s = gram(Form::kAtB, u, runtime);
    Matrix inverse = Matrix::Identity(size, size);
    for (Index j = 1; j < size; ++j) {
      for (Index i = 0; i < j; ++i) inverse.col(j) -= s(i, j) * inverse.col(i);
    }
    const Matrix along = product(Form::kAtB, u, vectors.bottomRows(n - first), runtime);
    multiply(Form::kAB, u, product(Form::kAB, inverse, along, runtime),
             vectors.bottomRows(n - first), runtime, Update::kSubtract);
  }
}

// Clears the upper triangle and divides by the largest cell, which it returns.
double prepare(Matrix& a, Index count) {
  a.triangularView<Eigen::StrictlyUpper>().setZero();
  if (a.rows() != a.cols() || count < 1 || count > a.rows() || !all_finite(a.data(), a.size())) {
    throw std::invalid_argument("leading_eigen: need a finite matrix of at least `count` rows");
  }
  const double size = a.cwiseAbs().maxCoeff();
  if (size > 0) a /= size;
  return size;
}

}  // namespace

Vector eigenvalues(Matrix a, Runtime& runtime) {
  const double size = prepare(a, 1);
  Tridiagonal t = reduce(a, runtime);
  const int n = static_cast<int>(a.rows());
  int info = 0;
  dsterf_(&n, t.diagonal.data(), t.below.data(), &info);
  if (info != 0) throw std::runtime_error("eigenvalues: no convergence");
  return size * t.diagonal.reverse();
}

SymmetricEigen leading_eigen(Matrix a, Index count, Runtime& runtime) {
  const double size = prepare(a, count);
  // LAPACK's set-up outweighs the work on a small matrix.
  if (a.rows() <= 48) {
    const SymmetricEigen all = symmetric_eigen(a);
    return {size * all.values.head(count), all.vectors.leftCols(count)};
  }
  SymmetricEigen result = solve_tridiagonal(reduce(a, runtime), count);
  result.values *= size;
  reflect_back(a, result.vectors, runtime);
  fix_signs(result.vectors);
  return result;
}

}  // namespace cuvette
