#include "signal/scatter.h"

#include <cmath>
#include <limits>
#include <stdexcept>

#include "support/parallel.h"

#define CUVETTE_KERNELS "signal/scatter_kernels.h"
#include "linalg/simd_levels.h"

namespace cuvette {
namespace {

constexpr double kRounding = 16 * std::numeric_limits<double>::epsilon();

// A spectrum and the reference over the spectrum's observed points. Sums are about the means.
struct RowFit {
  double count;
  double mean;
  double squares;
  double reference_mean;
  double reference_squares;
  double products;

  bool flat() const { return !(std::sqrt(squares / count) > kRounding * std::abs(mean)); }
};

// The spectrum becomes (x - offset) / divisor.
struct Correction {
  double offset;
  double divisor;
};

RowFit fit_with_gaps(const Vector& row, const VectorIn& reference) {
  RowFit fit{};
  for (Index j = 0; j < row.size(); ++j) {
    if (std::isnan(row(j))) continue;
    const double step = row(j) - fit.mean;
    const double reference_step = reference(j) - fit.reference_mean;
    fit.mean += step / ++fit.count;
    fit.reference_mean += reference_step / fit.count;
    fit.squares += step * (row(j) - fit.mean);
    fit.reference_squares += reference_step * (reference(j) - fit.reference_mean);
    fit.products += reference_step * (row(j) - fit.mean);
  }
  return fit;
}

// Sums are taken about each row's first value, which keeps the digits under a large offset.
std::vector<RowFit> fit_rows(const MatrixIn& x, const VectorIn& reference) {
  const auto count = static_cast<double>(x.cols());
  const double reference_mean = reference.mean();
  const Vector centered = reference.array() - reference_mean;
  Matrix sums = Matrix::Zero(x.rows(), 3);
  const auto kernel = CUVETTE_DISPATCH(accumulate);
  kernel(x.data(), x.outerStride(), x.rows(), x.cols(), centered.data(), sums.data());
  const double reference_squares = centered.squaredNorm();
  std::vector<RowFit> fits(x.rows());
  for (Index i = 0; i < x.rows(); ++i) {
    const double shift = sums(i, 0) / count;
    fits[i] = std::isnan(shift)
                  ? fit_with_gaps(x.row(i).transpose(), reference)
                  : RowFit{count,          x(i, 0) + shift,   sums(i, 1) - shift * sums(i, 0),
                           reference_mean, reference_squares, sums(i, 2)};
  }
  return fits;
}

template <class Rule>
std::vector<int> correct_rows(const MatrixIn& x, const VectorIn& reference, MatrixOut& out,
                              Runtime& runtime, const Rule& rule) {
  if (reference.size() != x.cols() || x.cols() == 0) {
    throw std::invalid_argument("correct_rows: the reference does not fit the spectra");
  }
  Vector offset(x.rows());
  Vector factor(x.rows());
  const double work = work_of(x.rows(), x.cols());
  parallel_blocks(runtime, x.rows(), 2048, work, [&](Index i, Index rows) {
    for (const RowFit& fit : fit_rows(x.middleRows(i, rows), reference)) {
      const Correction correction = rule(fit);
      offset(i) = correction.offset;
      factor(i++) = fit.flat() ? NAN : 1 / correction.divisor;
    }
  });
  const auto kernel = CUVETTE_DISPATCH(correct);
  parallel_blocks(runtime, x.cols(), 64, work, [&](Index j, Index cols) {
    for (const Index end = j + cols; j < end; ++j) {
      kernel(x.col(j).data(), offset.data(), factor.data(), out.col(j).data(), x.rows());
    }
  });
  std::vector<int> failed;
  for (int i = 0; i < x.rows(); ++i) {
    if (std::isnan(factor(i))) failed.push_back(i);
  }
  return failed;
}

}  // namespace

std::vector<int> snv(const MatrixIn& x, MatrixOut out, Runtime& runtime) {
  return correct_rows(x, Vector::Zero(x.cols()), out, runtime, [](const RowFit& fit) {
    return Correction{fit.mean, std::sqrt(fit.squares / (fit.count - 1))};
  });
}

std::vector<int> msc(const MatrixIn& x, const VectorIn& reference, double least, MatrixOut out,
                     Runtime& runtime) {
  return correct_rows(x, reference, out, runtime, [least](const RowFit& fit) {
    const double correlation = fit.products / std::sqrt(fit.squares * fit.reference_squares);
    double slope = std::abs(correlation) > 1e-12 ? fit.products / fit.reference_squares : NAN;
    if (correlation < least) slope = std::sqrt(fit.squares / fit.reference_squares);
    return Correction{fit.mean - slope * fit.reference_mean, slope};
  });
}

}  // namespace cuvette
