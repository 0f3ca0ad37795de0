#pragma once

#include <vector>

#include "linalg/matrix.h"

// The runs of designs, one row each, in standard order and coded units.
namespace cuvette {

// Every combination of the level numbers 1, ..., levels[j]. The first factor changes fastest.
Matrix full_factorial(const std::vector<int>& levels);

// A regular two-level design of 2^base runs. Column j is the product of the base factors whose
// bits are set in columns[j].
Matrix regular_fraction(int base, const std::vector<int>& columns);

// runs x (runs - 1), for a multiple of 4 up to 48. The first run has every factor low.
Matrix plackett_burman(int runs);

struct BoxBehnken {
  Matrix runs;             // without center points
  std::vector<int> block;  // from 0: the orthogonal blocks, or all 0 if there are none
};

// Box and Behnken (1960), for 3 to 7, 9 to 12 and 16 factors.
BoxBehnken box_behnken(int factors);

}  // namespace cuvette
