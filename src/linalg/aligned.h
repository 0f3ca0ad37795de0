#pragma once

#include <memory>

#include "linalg/matrix.h"

// Storage that starts on a cache line. A vector load that straddles two lines costs twice as much,
// which tells when an array is read many times.
namespace cuvette {

// Arrays are padded to whole cache lines, so that a vector loop needs no remainder.
constexpr Index kLine = 8;
constexpr Index padded(Index size) { return (size + kLine - 1) / kLine * kLine; }

// Uninitialized doubles, with room for the padding.
class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(Index size) { reserve(size); }

  // Growing discards the contents.
  void reserve(Index size) {
    if (size <= capacity_) return;
    *this = Buffer();
    storage_.reset(new double[padded(size) + kLine]);
    void* start = storage_.get();
    std::size_t space = kLine * sizeof(double);
    data_ = static_cast<double*>(std::align(space, sizeof(double), start, space));
    capacity_ = size;
  }

  double* data() const { return data_; }
  double& operator[](Index i) const { return data_[i]; }

 private:
  std::unique_ptr<double[]> storage_;
  double* data_ = nullptr;
  Index capacity_ = 0;
};

// An uninitialized matrix whose columns each start on a cache line.
class AlignedMatrix {
 public:
  using View = Eigen::Map<Matrix, 0, Eigen::OuterStride<>>;

  AlignedMatrix(Index rows, Index cols) : rows_(rows), cols_(cols), values_(padded(rows) * cols) {}

  View view() const { return {values_.data(), rows_, cols_, Eigen::OuterStride<>(padded(rows_))}; }

 private:
  Index rows_;
  Index cols_;
  Buffer values_;
};

}  // namespace cuvette
