#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "support/runtime.h"

// Parsers of instrument files. Each takes the bytes of a whole file and trusts none of them.
namespace cuvette {

// A number for each spectrum of a block, such as a time, a coordinate or a reference value.
struct Column {
  std::string name;
  std::vector<double> values;
};

// Spectra on one axis. Text is left in the file's encoding.
struct SpectraBlock {
  std::vector<double> x;
  std::vector<double> y;             // one spectrum after another; NaN where the file marks a gap
  std::vector<std::string> samples;  // a name for each spectrum, or none
  std::vector<Column> columns;
  // title, x_unit, y_unit, date, ... If a file has several channels, such as "processed" and
  // "reference", each block names its `channel`, and the one to return comes first.
  std::map<std::string, std::string> notes;
  bool peaks = false;  // a list of peaks, and not a curve
};

struct SpectraFile {
  std::vector<SpectraBlock> blocks;  // at least one
  std::vector<std::string> warnings;
};

// A fault of the file. what() completes "Cannot read <file>, ", as in "line 3: ...".
class ReadError : public std::runtime_error {
 public:
  ReadError(const char* unit, std::size_t position, const std::string& problem)
      : std::runtime_error(unit + (" " + std::to_string(position)) + ": " + problem) {}
};

// JCAMP-DX 4.24 and 5 (McDonald and Wilks 1988), without NTUPLES.
SpectraFile read_jcamp(std::string_view text, Runtime& runtime);

struct BinaryFormat {
  const char* encoding;                     // of its text fields
  bool (*matches)(std::string_view start);  // given the first kilobyte, or all that there is
  SpectraFile (*read)(std::string_view bytes, Runtime& runtime);
};

// The format of a file that starts with these bytes, or nullptr.
const BinaryFormat* find_binary_format(std::string_view start);

inline bool starts_with(std::string_view text, std::string_view start) {
  return text.substr(0, start.size()) == start;
}

// The name of a code in a header; "" if it has none.
inline std::string code_name(const std::map<std::uint32_t, const char*>& names,
                             std::uint32_t code) {
  const auto name = names.find(code);
  return name == names.end() ? "" : name->second;
}

inline std::vector<double> even_axis(double first, double last, std::size_t points) {
  std::vector<double> axis(points, first);
  for (std::size_t i = 1; i < points; ++i) {
    axis[i] += (last - first) * (static_cast<double>(i) / static_cast<double>(points - 1));
  }
  return axis;
}

}  // namespace cuvette
