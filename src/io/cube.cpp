#include "io/cube.h"

#include <algorithm>
#include <cstring>
#include <limits>
#include <stdexcept>
#include <string>
#include <type_traits>

#include "io/spectra.h"

namespace cuvette {
namespace {

using Count = std::uint64_t;

constexpr Count kPieceValues = 1 << 17;  // a piece stays in the cache while its bands are parted

template <class Action>
void with_value_type(int type, const Action& action) {
  switch (type) {
    case 1:
      return action(std::uint8_t{});
    case 2:
      return action(std::int16_t{});
    case 3:
      return action(std::int32_t{});
    case 4:
      return action(float{});
    case 5:
      return action(double{});
    case 12:
      return action(std::uint16_t{});
    case 13:
      return action(std::uint32_t{});
    case 14:
      return action(std::int64_t{});
    case 15:
      return action(std::uint64_t{});
    default:
      return;
  }
}

bool host_is_big_endian() {
  const std::uint16_t one = 1;
  unsigned char first = 0;
  std::memcpy(&first, &one, 1);
  return first == 0;
}

template <class T>
class PieceReader {
 public:
  PieceReader(std::istream& data, const Cube& cube) : data_(data), cube_(cube) {
    // A header writes the marker with other digits than a float has.
    const bool rounds =
        std::is_same_v<T, float> && std::abs(cube.ignored) <= std::numeric_limits<float>::max();
    ignored_ = rounds ? static_cast<float>(cube.ignored) : cube.ignored;
  }

  // Loads `count` values, from the one with the index `first` in the file.
  void load(Count first, Count count) {
    piece_.resize(count);
    char* bytes = reinterpret_cast<char*>(piece_.data());
    const Count at = cube_.offset + first * sizeof(T);
    data_.seekg(static_cast<std::streamoff>(at));
    if (!data_.read(bytes, static_cast<std::streamsize>(count * sizeof(T)))) {
      throw ReadError("byte", at + data_.gcount(), "the data end here, or cannot be read");
    }
    if (cube_.big_endian == host_is_big_endian()) return;
    for (Count i = 0; i < count; ++i)
      std::reverse(bytes + i * sizeof(T), bytes + (i + 1) * sizeof(T));
  }

  void copy(Count from, Count stride, Count count, double* out) const {
    for (Count i = 0; i < count; ++i) {
      const auto value = static_cast<double>(piece_[from + i * stride]);
      out[i] = value == ignored_ || marks_no_value(value) ? NAN : value / cube_.scale;
    }
  }

 private:
  std::istream& data_;
  const Cube& cube_;
  double ignored_;
  std::vector<T> piece_;
};

// BIP: a piece holds whole pixels.
template <class T>
void read_by_pixels(PieceReader<T>& reader, const Cube& cube, const std::vector<int>& kept,
                    double* out, Runtime& runtime) {
  const Count most = std::max<Count>(1, kPieceValues / cube.bands);
  for (Count first = 0; first < cube.pixels; first += most) {
    const Count count = std::min(most, cube.pixels - first);
    reader.load(first * cube.bands, count * cube.bands);
    for (Count k = 0; k < kept.size(); ++k) {
      reader.copy(kept[k], cube.bands, count, out + k * cube.pixels + first);
    }
    runtime.advance(static_cast<std::int64_t>(count * kept.size()));
  }
}

// BSQ and BIL: a piece holds neighboring pixels of one band.
template <class T>
void read_by_runs(PieceReader<T>& reader, const Cube& cube, const std::vector<int>& kept,
                  double* out, Runtime& runtime) {
  for (Count slab = 0; slab < cube.pixels; slab += cube.run) {
    for (Count k = 0; k < kept.size(); ++k) {
      for (Count first = 0; first < cube.run; first += kPieceValues) {
        const Count count = std::min(kPieceValues, cube.run - first);
        reader.load(slab * cube.bands + kept[k] * cube.run + first, count);
        reader.copy(0, 1, count, out + k * cube.pixels + slab + first);
        runtime.advance(static_cast<std::int64_t>(count));
      }
    }
  }
}

}  // namespace

int cube_value_width(int type) {
  int width = 0;
  with_value_type(type, [&](auto value) { width = sizeof value; });
  return width;
}

void read_cube(std::istream& data, const Cube& cube, const std::vector<int>& kept, double* out,
               Runtime& runtime) {
  const auto absent = [&](int band) { return band < 0 || static_cast<Count>(band) >= cube.bands; };
  if (cube_value_width(cube.type) == 0 || cube.run == 0 || cube.pixels % cube.run != 0 ||
      kept.empty() || std::any_of(kept.begin(), kept.end(), absent)) {
    throw std::invalid_argument("read_cube: need a real type, whole runs, and bands of the cube");
  }
  runtime.expect(static_cast<std::int64_t>(cube.pixels * kept.size()));
  with_value_type(cube.type, [&](auto value) {
    PieceReader<decltype(value)> reader(data, cube);
    if (cube.run == 1) {
      read_by_pixels(reader, cube, kept, out, runtime);
    } else {
      read_by_runs(reader, cube, kept, out, runtime);
    }
  });
}

}  // namespace cuvette
