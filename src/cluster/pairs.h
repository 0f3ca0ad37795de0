#pragma once

#include <functional>

#include "linalg/matrix.h"
#include "support/runtime.h"

namespace cuvette {

// kCorrelation is 1 - r, for rows that have mean 0 and standard deviation 1.
enum class Metric { kEuclidean, kManhattan, kCorrelation };

// Rows of a block of distances that stays in the second-level cache, and its most columns.
constexpr Index kPairRows = 576;
constexpr Index kPairCols = 96;

// out(i, j) = the sum of squared (for Manhattan, absolute) differences between row i of `a` and
// row j of `b`, which rises with their distance.
void difference_sums(const MatrixIn& a, const MatrixIn& b, Metric metric, MatrixOut out,
                     Runtime& runtime);

// Turns `count` such sums over `variables` columns into distances. `out` may be `sums`.
void to_distances(const double* sums, Index count, Metric metric, Index variables, double* out);

// The distances between n objects, read from storage or computed from points when wanted. They are
// laid out as in R's `dist`: column j holds those from object j to the objects after it.
class Pairs {
 public:
  using Points = Eigen::Map<const Matrix>;

  Pairs(const Points& points, Metric metric);
  Pairs(const double* stored, Index size);

  Index size() const { return size_; }
  Index count() const { return column_start(size_ - 1); }
  Index column_start(Index j) const { return j * (2 * size_ - j - 1) / 2; }
  bool has_points() const { return stored_ == nullptr; }
  const Points& points() const { return points_; }
  Metric metric() const { return metric_; }

  // Writes all count() distances, or their squares, to memory that is not yet used.
  void write(double* out, bool squared, Runtime& runtime) const;

  // Calls visit(j, column j) for j = n - 2 down to 0, holding only a few columns at a time.
  void for_each_column(Runtime& runtime,
                       const std::function<void(Index, const VectorIn&)>& visit) const;

  // The distances from one object to all, itself included.
  Vector from(Index object, Runtime& runtime) const;

 private:
  Index blocks() const;
  Index block_start(Index block) const;
  void compute_block(Index block, double* out, Runtime& runtime) const;

  Points points_;
  Metric metric_ = Metric::kEuclidean;
  const double* stored_ = nullptr;
  Index size_;
};

}  // namespace cuvette
