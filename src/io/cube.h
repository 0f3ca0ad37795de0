#pragma once

#include <cmath>
#include <cstdint>
#include <istream>
#include <vector>

#include "support/runtime.h"

// The bare numbers of an ENVI file. They are read piece by piece, straight into the result, since
// a cube may take most of the memory.
namespace cuvette {

struct Cube {
  // Each interleave is a run of slabs, in which one band follows another with `run` pixels each:
  // all the pixels for BSQ, a line of them for BIL, and one for BIP.
  std::uint64_t pixels = 0;
  std::uint64_t bands = 0;
  std::uint64_t run = 0;
  std::uint64_t offset = 0;  // bytes before the values
  int type = 0;              // ENVI's code
  bool big_endian = false;
  double ignored = NAN;  // the stored value that marks a gap
  double scale = 1;      // divides the values
};

// What libraries and programs write for no value: -1.23e34, or the end of the range of floats.
inline bool marks_no_value(double value) { return value <= -1e30 || value >= 3.4e38; }

// The bytes of one value; 0 for a type that cannot be read.
int cube_value_width(int type);

// Fills `out`, a matrix of pixels x `kept` bands (from 0), stored by columns. Throws ReadError if
// the data end early.
void read_cube(std::istream& data, const Cube& cube, const std::vector<int>& kept, double* out,
               Runtime& runtime);

}  // namespace cuvette
