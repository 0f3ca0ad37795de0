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

// The convex hull of some runs.
struct Cover {
  Matrix points;             // runs x some factors
  std::vector<int> factors;  // which
};

// The search keeps to the part of the box that lies in every ellipsoid and cover, and that has
// normals x <= limits. For a factor with `levels`, the box is of their numbers, from 1.
struct SearchProblem {
  std::vector<Surface> surfaces;
  SearchBox box;
  std::vector<Ellipsoid> ellipsoids;
  std::vector<Cover> covers;
  Matrix normals;
  Vector limits;
  std::vector<Vector> levels;  // for each factor; empty unless it is numeric and discrete
};

// Derringer and Suich (1980). Desirability rises from 0 at `low` to 1 at `target`, and falls to 0
// at `high`. It stays at 1 on a side whose limit is infinite. A goal without importance is a
// range: anything between its limits will do.
struct Goal {
  double low;
  double target;
  double high;
  double weight_below;  // exponents
  double weight_above;
  double importance;

  bool is_range() const { return importance == 0; }

  // 0 at the limits and 1 at the target, continued in straight lines beyond them.
  double progress(double response) const;
  double desirability(double response) const;
};

// The searches return no settings if none are allowed.

// Where a polynomial is highest (`sign` 1) or lowest (-1).
Vector find_extreme(const SearchProblem& problem, int which, double sign, Runtime& runtime);

// Maximizes the weighted geometric mean of the desirabilities. Where that is 0 the search follows
// the distance to the limits, and where it is 1 the margin beyond the targets.
Vector find_most_desirable(const SearchProblem& problem, const std::vector<Goal>& goals,
                           Runtime& runtime);

}  // namespace cuvette
