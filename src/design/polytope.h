#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "linalg/matrix.h"
#include "support/runtime.h"

namespace cuvette {

// The points z with a z <= b. The rows of `a` have unit length, so that one tolerance suits all.
struct Polytope {
  Matrix a;
  Vector b;

  // The steps t for which a point stays inside when it moves by t times a direction, given the
  // point's `slack` b - a z and the direction's `rate` a d.
  static std::pair<double, double> chord(const VectorIn& slack, const VectorIn& rate);
};

constexpr double kOnFace = 1e-10;

// Cuts a polytope down by one inequality after another (the double description method of Motzkin
// and others 1953). `start` has a row for each vertex of the first `applied` inequalities, within a
// plane of that `dimension`. Gives no rows if there would be more than `most`.
Matrix polytope_vertices(const Polytope& polytope, const MatrixIn& start, Index applied,
                         Index dimension, Index most, Runtime& runtime);

// A row for the middle of each edge.
Matrix edge_centers(const Polytope& polytope, const MatrixIn& vertices, Index dimension,
                    Runtime& runtime);

// `count` rows spread uniformly, by hit-and-run steps from `start` along the columns of `axes`
// (Smith 1984). A coordinate that has `levels` is drawn from those that are feasible.
Matrix sample_polytope(const Polytope& polytope, const VectorIn& start, const MatrixIn& axes,
                       const std::vector<Vector>& levels, Index count, std::uint64_t seed,
                       Runtime& runtime);

}  // namespace cuvette
