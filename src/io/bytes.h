#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include "io/spectra.h"

namespace cuvette {

// A binary file, read at offsets from 0 that are checked against its size.
class Bytes {
 public:
  using Offset = std::uint64_t;  // holds the product of any two counts in a header

  explicit Bytes(std::string_view data, bool big_endian = false)
      : data_(data), big_endian_(big_endian) {}

  Offset size() const { return data_.size(); }

  [[noreturn]] static void fail(Offset at, const std::string& problem) {
    throw ReadError("byte", at, problem);
  }

  // Call it before allocating for a count that the file gave.
  void require(Offset at, Offset length, const char* what) const {
    if (at > size() || length > size() - at) {
      fail(size(), std::string("the file ends here, but needs ") + std::to_string(at + length) +
                       " bytes for " + what + ". It is cut short or damaged");
    }
  }

  std::uint8_t u8(Offset at) const { return get<std::uint8_t, std::uint8_t>(at); }
  std::int8_t i8(Offset at) const { return get<std::int8_t, std::uint8_t>(at); }
  std::uint16_t u16(Offset at) const { return get<std::uint16_t, std::uint16_t>(at); }
  std::int16_t i16(Offset at) const { return get<std::int16_t, std::uint16_t>(at); }
  std::uint32_t u32(Offset at) const { return get<std::uint32_t, std::uint32_t>(at); }
  std::int32_t i32(Offset at) const { return get<std::int32_t, std::uint32_t>(at); }
  std::uint64_t u64(Offset at) const { return get<std::uint64_t, std::uint64_t>(at); }
  double f32(Offset at) const { return get<float, std::uint32_t>(at); }
  double f64(Offset at) const { return get<double, std::uint64_t>(at); }

  // Appends `count` floats of `width` 4 or 8.
  void append_floats(Offset at, Offset count, Offset width, const char* what,
                     std::vector<double>& values) const {
    require(at, count * width, what);
    for (const Offset end = at + count * width; at < end; at += width) {
      values.push_back(width == 4 ? f32(at) : f64(at));
    }
  }

  // An axis that is stored as floats of 4 bytes.
  std::vector<double> stored_axis(Offset at, Offset points) const {
    std::vector<double> x;
    append_floats(at, points, 4, "the axis", x);
    for (Offset i = 0; i < points; ++i) {
      if (!std::isfinite(x[i])) fail(at + 4 * i, "a position on the axis is not a number");
    }
    return x;
  }

  // An even axis whose ends were read at `at`.
  static std::vector<double> axis_between(Offset at, double first, double last, Offset points) {
    if (!std::isfinite(last - first) || (first == last && points > 1)) {
      fail(at, "the ends of the axis are not two different numbers");
    }
    return even_axis(first, last, points);
  }

  // Up to the first zero byte of a field.
  std::string text(Offset at, Offset length) const {
    require(at, length, "a text field");
    const std::string_view field = data_.substr(at, length);
    return std::string(field.substr(0, field.find('\0')));
  }

 private:
  template <class T, class Bits>
  T get(Offset at) const {
    require(at, sizeof(T), "a number");
    Bits bits = 0;
    for (std::size_t i = 0; i < sizeof(T); ++i) {
      const Bits byte = static_cast<unsigned char>(data_[at + i]);
      bits |= byte << (8 * (big_endian_ ? sizeof(T) - 1 - i : i));
    }
    T value;
    std::memcpy(&value, &bits, sizeof value);
    return value;
  }

  std::string_view data_;
  bool big_endian_;
};

}  // namespace cuvette
