#pragma once

#include <vector>

#include "design/polynomial.h"
#include "optim/local_search.h"
#include "support/runtime.h"

// The best settings of one or more response surfaces. Positions are in natural units, and a
// categorical factor is a whole coordinate that holds its level number.
namespace cuvette {

struct Surface {
  Monomials monomials;
  Vector coefficients;
  Vector center;     // coded = (position - center) * scale
  Vector scale;      // 0 for a factor that this surface lacks
  double power = 1;  // the polynomial is of this power of the response; 0 is its logarithm
};

// The positions x with |axes (x - center)| <= 1.
struct Ellipsoid {
  Vector center;
  Matrix axes;
};

// The search keeps to the part of the box that lies in every ellipsoid.
struct SearchProblem {
  std::vector<Surface> surfaces;
  SearchBox box;
  std::vector<Ellipsoid> ellipsoids;
};

// Derringer and Suich (1980). Desirability rises from 0 at `low` to 1 at `target`, and falls to 0
// at `high`. It stays at 1 on a side whose limit is infinite.
struct Goal {
  double low;
  double target;
  double high;
  double weight_below;  // exponents
  double weight_above;
  double importance;

  // 0 at the limits and 1 at the target, continued in straight lines beyond them.
  double progress(double response) const;
  double desirability(double response) const;
};

// Where a polynomial is highest (`sign` 1) or lowest (-1).
Vector find_extreme(const SearchProblem& problem, int which, double sign, Runtime& runtime);

// Maximizes the weighted geometric mean of the desirabilities. Where that is 0 the search follows
// the distance to the limits, and where it is 1 the margin beyond the targets.
Vector find_most_desirable(const SearchProblem& problem, const std::vector<Goal>& goals,
                           Runtime& runtime);

}  // namespace cuvette
