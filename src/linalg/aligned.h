#pragma once

#include <memory>

#include "linalg/matrix.h"

namespace cuvette {

// Uninitialized storage whose columns each start on a cache line. A vector load that straddles
// two lines costs twice as much, which tells when a matrix is read many times.
class AlignedMatrix {
 public:
  using View = Eigen::Map<Matrix, 0, Eigen::OuterStride<>>;

  AlignedMatrix(Index rows, Index cols)
      : rows_(rows), cols_(cols), stride_((rows + kLine - 1) / kLine * kLine) {
    std::size_t space = (stride_ * cols + kLine) * sizeof(double);
    storage_.resize(stride_ * cols + kLine);
    void* start = storage_.data();
    data_ = static_cast<double*>(std::align(kLine * sizeof(double), 1, start, space));
  }
  AlignedMatrix(AlignedMatrix&&) = default;

  View view() const { return {data_, rows_, cols_, Eigen::OuterStride<>(stride_)}; }

 private:
  static constexpr Index kLine = 8;

  Index rows_;
  Index cols_;
  Index stride_;
  Vector storage_;
  double* data_;
};

}  // namespace cuvette
