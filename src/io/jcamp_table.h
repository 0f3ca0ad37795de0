#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "support/runtime.h"

// The numbers in the data tables of JCAMP-DX. Faults are thrown as ReadError.
namespace cuvette {

struct TextLine {
  std::string_view text;  // without its comment
  std::size_t number;     // from 1
};

struct WrittenNumber {
  double value;
  double last_digit;  // the value of 1 in its last place
};

// The number at the start of a labeled value, with either decimal mark.
std::optional<WrittenNumber> leading_number(std::string_view text);

// Unscaled values. An (X++(Y..Y)) table has one x for each line, at the y of index `starts`.
struct JcampTable {
  std::vector<double> x;
  std::vector<double> y;
  std::vector<std::size_t> starts;
  std::vector<std::size_t> lines;
};

// (X++(Y..Y)), plain (AFFN, PAC) or compressed (SQZ, DIF, DUP). Stops at more than `most` values.
JcampTable decode_ordinates(const std::vector<TextLine>& lines, char decimal, std::size_t most,
                            Runtime& runtime);

// (XY..XY), with `extra` further values in each group, such as a width.
JcampTable decode_pairs(const std::vector<TextLine>& lines, char decimal, std::size_t extra,
                        Runtime& runtime);

}  // namespace cuvette
