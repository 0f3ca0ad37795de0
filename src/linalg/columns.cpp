#include "linalg/columns.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>

#include "support/parallel.h"

namespace cuvette {
namespace {

struct Sums {
  double sum;
  double squares;
  double low;
  double high;

  void cover(double from, double to) {
    low = std::min(low, from);
    high = std::max(high, to);
  }
};

}  // namespace
}  // namespace cuvette

#define CUVETTE_KERNELS "linalg/column_kernels.h"
#include "linalg/simd_levels.h"

namespace cuvette {
namespace {

// Values this close, for their size, are one value after a few roundings.
constexpr double kRounding = 16 * std::numeric_limits<double>::epsilon();

Moments complete_moments(const double* values, Index size) {
  if (size == 0) return {0, 0, 0};
  const auto n = static_cast<double>(size);
  const double mean = values[0] + CUVETTE_DISPATCH(shifted_sums)(values, size, values[0]).sum / n;
  const Sums sums = CUVETTE_DISPATCH(shifted_sums)(values, size, mean);
  const double range = sums.high - sums.low;
  if (range <= kRounding * std::abs(mean)) return {mean, 0, 0};
  return {mean + sums.sum / n, std::sqrt((sums.squares - sums.sum * sums.sum / n) / (n - 1)),
          range};
}

template <class Body>
void for_columns(const MatrixIn& x, Runtime& runtime, const Body& body) {
  const Index block = 1 + 65536 / (x.rows() + 1);
  parallel_blocks(runtime, x.cols(), block, work_of(x.rows(), x.cols()), [&](Index j, Index size) {
    for (const Index end = j + size; j < end; ++j) body(j);
  });
}

}  // namespace

Moments moments(const VectorIn& values) {
  const Moments all = complete_moments(values.data(), values.size());
  if (!std::isnan(all.mean)) return all;
  std::vector<double> observed;
  std::copy_if(values.data(), values.data() + values.size(), std::back_inserter(observed),
               [](double value) { return !std::isnan(value); });
  return complete_moments(observed.data(), static_cast<Index>(observed.size()));
}

ColumnMoments column_moments(const MatrixIn& x, Runtime& runtime) {
  ColumnMoments result{Vector(x.cols()), Vector(x.cols()), Vector(x.cols())};
  for_columns(x, runtime, [&](Index j) {
    const Moments column = moments(x.col(j));
    result.mean(j) = column.mean;
    result.sd(j) = column.sd;
    result.range(j) = column.range;
  });
  return result;
}

double median(Vector values) {
  if (values.size() == 0) return std::nan("");
  const Index half = values.size() / 2;
  std::nth_element(values.data(), values.data() + half, values.data() + values.size());
  return values.size() % 2 == 1 ? values(half) : (values(half) + values.head(half).maxCoeff()) / 2;
}

Vector observed_values(const VectorIn& values) {
  Vector kept(values.size());
  const double* end = std::copy_if(values.data(), values.data() + values.size(), kept.data(),
                                   [](double value) { return !std::isnan(value); });
  return kept.head(end - kept.data());
}

Vector reciprocal_or_zero(const VectorIn& spread) {
  return spread.unaryExpr([](double value) { return value > 0 ? 1 / value : 0.0; });
}

void standardize(const MatrixIn& x, const VectorIn& center, const VectorIn& factor, MatrixOut out,
                 Runtime& runtime) {
  if (center.size() != x.cols() || factor.size() != x.cols()) {
    throw std::invalid_argument("standardize: need a center and a factor for each column");
  }
  const auto kernel = CUVETTE_DISPATCH(shift_and_scale);
  for_columns(x, runtime, [&](Index j) {
    kernel(x.col(j).data(), x.rows(), center(j), factor(j), out.col(j).data());
  });
}

ObservedCells observed_cells(const MatrixIn& x) {
  ObservedCells cells{Vector::Constant(x.rows(), static_cast<double>(x.cols())),
                      Vector::Constant(x.cols(), static_cast<double>(x.rows())), 0};
  for (Index j = 0; j < x.cols(); ++j) {
    for (Index i = 0; i < x.rows(); ++i) {
      const double size = std::abs(x(i, j));
      if (size <= cells.largest) continue;
      if (std::isnan(size)) {
        --cells.by_row(i);
        --cells.by_column(j);
      } else {
        cells.largest = size;
      }
    }
  }
  return cells;
}

bool all_finite(const double* values, Index size) {
  return CUVETTE_DISPATCH(finite_values)(values, size);
}

bool all_between(const double* values, Index count, double low, double high) {
  return CUVETTE_DISPATCH(none_outside)(values, count, low, high);
}

void copy_rows(const MatrixIn& x, const std::vector<int>& rows, MatrixOut out) {
  for (Index j = 0; j < x.cols(); ++j) {
    const double* from = x.col(j).data();
    std::transform(rows.begin(), rows.end(), out.col(j).data(),
                   [from](int row) { return from[row]; });
  }
}

Matrix take_rows(const MatrixIn& x, const std::vector<int>& rows) {
  Matrix taken(static_cast<Index>(rows.size()), x.cols());
  copy_rows(x, rows, taken);
  return taken;
}

}  // namespace cuvette
