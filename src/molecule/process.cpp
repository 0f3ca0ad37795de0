#include "molecule/process.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "linalg/product.h"
#include "linalg/radial.h"
#include "support/parallel.h"

namespace cuvette {
namespace {

constexpr Index kBlock = 96;

// The squared row norms of covariance x whitener, by panels that skip the zeros of the triangle.
Vector explained_variance(const Matrix& covariance, const MatrixIn& whitener, Runtime& runtime) {
  Vector sums = Vector::Zero(covariance.rows());
  for (Index begin = 0; begin < whitener.cols(); begin += kBlock) {
    const Index end = std::min(begin + kBlock, whitener.cols());
    const Matrix panel = product(Form::kAB, covariance.leftCols(end),
                                 whitener.block(0, begin, end, end - begin), runtime);
    for (Index j = 0; j < panel.cols(); ++j) sums += panel.col(j).cwiseAbs2();
  }
  return sums;
}

}  // namespace

Matrix process_covariance(const Places& a, const Places& b, double amplitude, Runtime& runtime) {
  Matrix covariance(a.shape.rows(), b.shape.rows());
  squared_distances(a.shape, b.shape, covariance, runtime);
  for (Index j = 0; j < covariance.cols(); ++j) {
    double* const column = covariance.col(j).data();
    matern(column, amplitude, covariance.rows(), column);
  }
  multiply(Form::kABt, a.trend, b.trend, covariance, runtime, Update::kAdd);
  return covariance;
}

Posterior process_posterior(const Places& wanted, const Places& known, double amplitude,
                            const MatrixIn& whitener, const VectorIn& weights, Runtime& runtime) {
  const Index n = known.shape.rows();
  if (whitener.rows() != n || whitener.cols() != n || weights.size() != n) {
    throw std::invalid_argument("process_posterior: need a weight for each known molecule");
  }
  const Index rows = wanted.shape.rows();
  Posterior posterior{Vector(rows), Vector(rows)};
  runtime.expect(rows);
  parallel_blocks(runtime, rows, kBlock, work_of(rows, n, n), [&](Index begin, Index size) {
    const Places block{wanted.trend.middleRows(begin, size), wanted.shape.middleRows(begin, size)};
    const Matrix covariance = process_covariance(block, known, amplitude, runtime);
    multiply(Form::kAB, covariance, weights, posterior.mean.segment(begin, size), runtime);
    const Vector explained = explained_variance(covariance, whitener, runtime);
    for (Index i = 0; i < size; ++i) {
      const double prior = amplitude + block.trend.row(i).squaredNorm();
      posterior.variance[begin + i] = std::max(0.0, prior - explained[i]);
    }
    runtime.advance(size);
  });
  return posterior;
}

}  // namespace cuvette
