#pragma once

#include <functional>
#include <vector>

#include "linalg/matrix.h"

// Searches that refine a point without derivatives, for a loss that may have kinks.
namespace cuvette {

struct SearchBox {
  Vector lower;
  Vector upper;
  std::vector<bool> whole;  // coordinates that take whole numbers only
};

struct Candidate {
  Vector position;
  double value;
};

inline bool is_better(const Candidate& a, const Candidate& b) { return a.value < b.value; }

// Must accept points outside the box.
using Loss = std::function<double(const Vector&)>;

// Moves one coordinate at a time, by steps that halve down to `finest` of its range.
void search_by_coordinates(const Loss& loss, const SearchBox& box, double finest, Candidate& best);

// Nelder and Mead's simplex over the continuous coordinates, which can follow an oblique ridge.
// It starts with edges of `size` times each range, and takes up to `steps` for each coordinate.
void search_by_simplex(const Loss& loss, const SearchBox& box, double size, int steps,
                       Candidate& best);

}  // namespace cuvette
