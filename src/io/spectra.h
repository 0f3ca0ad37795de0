#pragma once

#include <cstddef>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "support/runtime.h"

// Parsers of instrument files. Each takes the bytes of a whole file and trusts none of them.
namespace cuvette {

// Spectra on one axis.
struct SpectraBlock {
  std::vector<double> x;
  std::vector<double> y;  // one spectrum after another; NaN where the file marks a gap
  std::vector<double> z;  // in a series, the time or other position of each spectrum
  std::map<std::string, std::string>
      notes;           // title, x_unit, y_unit, date, ... as the file has them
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

// Galactic SPC: the old format, and the new one in either byte order.
SpectraFile read_spc(std::string_view bytes, Runtime& runtime);

// The final result spectrum of a Bruker OPUS file.
SpectraFile read_opus(std::string_view bytes, Runtime& runtime);

inline std::vector<double> even_axis(double first, double last, std::size_t points) {
  std::vector<double> axis(points, first);
  for (std::size_t i = 1; i < points; ++i) {
    axis[i] += (last - first) * (static_cast<double>(i) / static_cast<double>(points - 1));
  }
  return axis;
}

}  // namespace cuvette
