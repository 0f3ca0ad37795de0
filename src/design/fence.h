#pragma once

#include <vector>

#include "design/hull.h"
#include "design/optimum.h"

namespace cuvette {

// Keeps settings in the region of a search by moving the continuous factors as little as it can, in
// units of their ranges. A hull has too many sides to list, and an ellipsoid has no flat ones, so
// these are known by the planes that have touched them lately (Kelley 1960).
class Fence {
 public:
  explicit Fence(const SearchProblem& problem);

  // By the planes that are known, or if `exact`, by as many more as it takes. False if the other
  // factors leave no allowed setting; `x` then stays as it was.
  bool project(Vector& x, bool exact);

  // The sum of the distances by which x is beyond the known planes.
  double violation(const Vector& x);

 private:
  void set_plane(Index at, const Vector& normal, double limit);
  void find_excess(const Vector& x);
  bool project_on_planes(Vector& x);
  bool add_cuts(const Vector& x);
  bool add_cut(const Cut& cut);

  const SearchProblem& problem_;
  std::vector<Index> free_;
  Vector range_;
  std::vector<Hull> hulls_;
  Matrix normals_;  // a column for each plane, of unit length over the ranges
  Vector limits_;
  Matrix cone_;  // the same for ConeSolver; the last row is the excess
  Index fixed_ = 0;
  Index planes_ = 0;
  Index cuts_ = 0;
  Vector start_;
  ConeSolver solver_;
};

}  // namespace cuvette
