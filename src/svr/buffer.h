#pragma once

#include <cstddef>
#include <memory>

namespace cuvette::svr {

using Index = std::ptrdiff_t;

// Arrays are padded to whole cache lines, so that no vector loop has a remainder.
constexpr Index kLine = 8;
constexpr Index padded(Index size) { return (size + kLine - 1) / kLine * kLine; }

// Uninitialized doubles that start on a cache line.
class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(Index size) { reserve(size); }

  // Growing discards the contents.
  void reserve(Index size) {
    if (size <= capacity_) return;
    storage_.reset();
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

}  // namespace cuvette::svr
